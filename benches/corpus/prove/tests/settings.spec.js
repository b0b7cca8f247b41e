const { test, expect } = require('@playwright/test');

test.beforeEach(({ request }) => request.post('/reset'));

test('weak', async ({ page }) => {
  const sent = page.waitForRequest((it) => it.method() === 'PUT');
  await page.route('**/api/settings', (route) => route.continue());
  await page.goto('/settings');
  await page.getByLabel('Newsletter').check();
  expect((await sent).postDataJSON()).toEqual({ newsletter: true });
});

test('strong', async ({ page }) => {
  await page.route('**/api/settings', (route) => route.continue());
  await page.goto('/settings');
  await page.getByLabel('Newsletter').check();
  await expect(page.getByRole('status')).toHaveText('Saved');
  await page.reload();
  await expect(page.getByLabel('Newsletter')).toBeChecked();
});
