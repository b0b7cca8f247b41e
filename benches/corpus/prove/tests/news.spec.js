const { test, expect } = require('@playwright/test');

test.beforeEach(({ request }) => request.post('/reset'));

test('weak', async ({ page }) => {
  await page.goto('/news');
  await page.getByRole('button', { name: 'More' }).click();
  await expect(page.getByRole('listitem')).not.toHaveCount(0);
});

test('strong', async ({ page }) => {
  await page.goto('/news');
  await page.getByRole('button', { name: 'More' }).click();
  await expect(page.getByRole('listitem')).toHaveText(['Spring sale', 'New branch']);
});
