const { test, expect } = require('@playwright/test');

test.beforeEach(({ request }) => request.post('/reset'));

test('weak', async ({ page }) => {
  await page.goto('/todos');
  await expect(page.getByRole('listitem')).toHaveCount(2);
  await page.getByRole('button', { name: 'Finish the first' }).click();
  await expect(page.getByRole('listitem')).toHaveCount(1);
});

test('strong', async ({ page }) => {
  await page.goto('/todos');
  await expect(page.getByRole('listitem')).toHaveText(['Pay rent', 'Water plants']);
  await page.getByRole('button', { name: 'Finish the first' }).click();
  await expect(page.getByRole('status')).toHaveText('Synced');
  await page.reload();
  await expect(page.getByRole('listitem')).toHaveText(['Water plants']);
});
