const { test, expect } = require('@playwright/test');
const { GOODS, add } = require('./shop');

test.beforeEach(({ page }) => page.goto('/'));

for (const [name, price] of Object.entries(GOODS)) {
  for (const times of [1, 2, 3, 4]) {
    test(`charges for ${times} × ${name.toLowerCase()}`, async ({ page }) => {
      for (let done = 0; done < times; done++) await add(page, name);
      await expect(page.locator('#total')).toHaveText(`Total: €${price * times}`);
    });
  }
}

test('empties the basket', async ({ page }) => {
  await add(page, 'Wild rice');
  await page.getByRole('button', { name: 'Empty basket' }).click();
  await expect(page.locator('#total')).toHaveText('Total: €0');
});

test('names the shop', async ({ page }) => {
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Corner shop');
});
