import { test, expect } from '@playwright/test';
import { NewsPage } from './news-page';

test('a story can be opened', async ({ page }) => {
  await new NewsPage(page).open();
  await page.getByRole('button', { name: 'Read on' }).click();
  await expect(page.getByRole('article')).toBeVisible();
});
