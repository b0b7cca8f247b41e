const { test, expect } = require('@playwright/test');
const { GOODS, add } = require('./shop');

test.beforeEach(({ page }) => page.goto('/'));

for (const name of Object.keys(GOODS)) {
  test(`orders ${name.toLowerCase()}`, async ({ page }) => {
    await add(page, name);
    await page.getByRole('button', { name: 'Place order' }).click();
    await expect(page.getByRole('status')).toContainText('on its way');
  });
}

test.skip('pays by voucher', { annotation: { type: 'skip', description: 'Vouchers start in spring' } }, () => {});
