const { test, expect } = require('@playwright/test');

test.beforeEach(({ request }) => request.post('/reset'));

test('weak', async ({ page }) => {
  await page.goto('/cart');
  await page.getByRole('button', { name: 'Add honey' }).click();
  await expect(page.getByRole('status')).toHaveText(/€[1-9]/);
});

test('strong', async ({ page }) => {
  await page.goto('/cart');
  await page.getByRole('button', { name: 'Add honey' }).click();
  await expect(page.getByRole('status')).toHaveText('Total: €9.75');
});
