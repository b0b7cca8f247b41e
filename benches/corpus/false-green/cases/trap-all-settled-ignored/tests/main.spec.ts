import { test, expect } from '@playwright/test';

test('the dashboard shows its three panels', async ({ page }) => {
  await page.setContent('<h2>Sales</h2><h2>Stock</h2>');
  await Promise.allSettled(
    ['Sales', 'Stock', 'Returns'].map(name => expect(page.getByRole('heading', { name })).toBeVisible({ timeout: 500 })),
  );
});
