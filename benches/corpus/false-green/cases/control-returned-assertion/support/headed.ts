import { expect, type Page } from '@playwright/test';

export default (page: Page, text: string) => expect(page.getByRole('heading')).toHaveText(text);
