const { test, expect } = require('@playwright/test');

test.beforeEach(async ({ page, request }) => {
  await request.delete('/api/cart');
  await page.goto('/');
  await page.getByText('Total: €0').waitFor();
});

test('lists what was added', async ({ page }) => {
  await page.getByRole('button', { name: 'Add honey' }).click();
  await expect(page.getByRole('listitem')).toHaveText(['1 × Honey']);
});

test('charges for each item', async ({ page }) => {
  await page.getByRole('button', { name: 'Add tea' }).click();
  await expect(page.getByRole('listitem')).toHaveText(['1 × Tea']);
  await page.getByRole('button', { name: 'Add tea' }).click();
  await expect(page.getByRole('listitem')).toHaveText(['2 × Tea']);
  await page.reload();
  await expect(page.getByRole('status')).toHaveText('Total: €8');
});

test('refuses what the shop does not sell', async ({ request }) => {
  const response = await request.post('/api/cart?add=Caviar');
  expect(response.status()).toBe(404);
});
