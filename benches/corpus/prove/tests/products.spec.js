const { test, expect } = require('@playwright/test');

test.beforeEach(({ request }) => request.post('/reset'));

test('weak', async ({ page }) => {
  await page.goto('/products');
  await expect(page.getByRole('heading')).toHaveText('Products');
});

test('strong', async ({ page }) => {
  await page.goto('/products');
  await expect(page.getByRole('listitem')).toHaveText(['Green tea €4.50', 'Basmati rice €6.20', 'Wild honey €9.75']);
});
