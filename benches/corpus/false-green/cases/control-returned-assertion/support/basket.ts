import { expect, test, type Page } from '@playwright/test';

export function holds(page: Page, count: number) {
  return test.step(`holds ${count}`, () => expect(page.getByRole('listitem')).toHaveCount(count));
}
