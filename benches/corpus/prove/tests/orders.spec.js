const { test, expect } = require('@playwright/test');

test.beforeEach(({ request }) => request.post('/reset'));

test('weak', async ({ page }) => {
  await page.goto('/orders');
  await page.getByRole('button', { name: 'Order tea' }).click();
  await expect(page.getByRole('status')).toHaveText('Saved');
});

test('strong', async ({ page }) => {
  await page.goto('/orders');
  await page.getByRole('button', { name: 'Order tea' }).click();
  await expect(page.getByRole('status')).toHaveText('Saved');
  await page.reload();
  await expect(page.getByRole('listitem')).toHaveText(['Green tea']);
});
