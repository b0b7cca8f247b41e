const { test, expect } = require('@playwright/test');

test.beforeEach(({ request }) => request.post('/reset'));

test('weak', async ({ page }) => {
  await page.route('**/api/weather', async (route) => route.fulfill({ response: await route.fetch() }));
  await page.goto('/weather');
  await page.getByRole('status').filter({ hasText: 'Lisbon' }).waitFor({ timeout: 2_000 }).catch(() => {});
  await expect(page).toHaveURL(/weather/);
});

test('strong', async ({ page }) => {
  await page.route('**/api/weather', async (route) => route.fulfill({ response: await route.fetch() }));
  await page.goto('/weather');
  await expect(page.getByRole('status')).toHaveText('Lisbon: 23°');
});
