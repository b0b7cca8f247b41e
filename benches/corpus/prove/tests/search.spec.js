const { test, expect } = require('@playwright/test');

test.beforeEach(({ request }) => request.post('/reset'));

test('weak', async ({ page }) => {
  await page.goto('/search');
  await page.getByLabel('Search').fill('rice');
  await page.getByRole('button', { name: 'Go' }).click();
  await expect(page.getByRole('heading', { name: 'Results' })).toBeVisible();
});

test('strong', async ({ page }) => {
  await page.goto('/search');
  await page.getByLabel('Search').fill('rice');
  await page.getByRole('button', { name: 'Go' }).click();
  await expect(page.getByRole('listitem')).toHaveText(['Basmati rice']);
});
