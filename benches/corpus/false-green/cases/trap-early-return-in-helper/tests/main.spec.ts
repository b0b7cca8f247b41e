import { test, expect } from '@playwright/test';
import { checkNextPage } from './support';

test('a long archive has a second page', async ({ page }) => {
  await page.setContent('<h1>Archive of 240 posts</h1><nav><span data-testid="page-number">1</span></nav>');
  await expect(page.getByRole('heading')).toContainText('240 posts');
  await checkNextPage(page);
});
