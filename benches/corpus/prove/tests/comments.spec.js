const { test, expect } = require('@playwright/test');

test.beforeEach(({ request }) => request.post('/reset'));

test('weak', async ({ page }) => {
  await page.goto('/comments');
  const text = `Nice ${Date.now()}`;
  await page.getByLabel('Comment').fill(text);
  await page.getByRole('button', { name: 'Post' }).click();
  await expect(page.getByRole('listitem').last()).toHaveText(text);
});

test('strong', async ({ page }) => {
  await page.goto('/comments');
  const text = `Nice ${Date.now()}`;
  await page.getByLabel('Comment').fill(text);
  await page.getByRole('button', { name: 'Post' }).click();
  await expect(page.getByRole('listitem').last()).toHaveText(text);
  await page.reload();
  await expect(page.getByRole('listitem')).toHaveText([text]);
});
