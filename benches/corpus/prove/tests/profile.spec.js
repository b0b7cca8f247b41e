const { test, expect } = require('@playwright/test');

test.beforeEach(({ request }) => request.post('/reset'));

test('weak', async ({ page }) => {
  await page.goto('/profile');
  await expect(page.getByRole('status')).toContainText('Signed in as');
});

test('strong', async ({ page }) => {
  await page.goto('/profile');
  await expect(page.getByRole('status')).toHaveText('Signed in as Ada Lovelace (Premium)');
});
