const { test, expect } = require('@playwright/test');

test.beforeEach(({ request }) => request.post('/reset'));

test('weak', async ({ page }) => {
  await page.goto('/contact');
  await page.getByLabel('Message').fill('Do you ship?');
  await page.getByRole('button', { name: 'Send' }).click();
  await expect(page.getByRole('alert')).toBeHidden();
});

test('strong', async ({ page, request }) => {
  await page.goto('/contact');
  await page.getByLabel('Message').fill('Do you ship?');
  await page.getByRole('button', { name: 'Send' }).click();
  await expect(page.getByRole('status')).toHaveText('Sent');
  await expect.poll(async () => (await request.get('/api/messages')).text()).toBe('[{"text":"Do you ship?"}]');
});
