const { test, expect } = require('truegreen/playwright');

test('keeps what it says was added', async ({ page, request, oracle }) => {
  await request.delete('/api/cart');
  await page.goto('/');
  await page.getByText('Total: €0').waitFor();
  await page.getByRole('button', { name: 'Add honey' }).click();
  await expect(page.getByRole('listitem')).toHaveText(['1 × Honey']);
  await oracle('/api/cart', { pointer: '/total' }).toBe(9);
});
