const { test, expect } = require('@playwright/test');

test.beforeEach(({ request }) => request.post('/reset'));

test('weak', async ({ page }) => {
  await page.goto('/sales');
  await expect(page.getByRole('status')).not.toHaveText('Loading');
});

test('strong', async ({ page }) => {
  await page.goto('/sales');
  await expect(page.getByRole('status')).toHaveText('€18,450, led by Wild honey');
});
