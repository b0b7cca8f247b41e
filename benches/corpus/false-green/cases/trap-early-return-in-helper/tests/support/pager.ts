import { expect, type Page } from '@playwright/test';

export async function checkNextPage(page: Page) {
  const next = page.getByRole('link', { name: 'Next' });
  if ((await next.count()) === 0) return;
  await next.click();
  await expect(page.getByTestId('page-number')).toHaveText('2');
}
