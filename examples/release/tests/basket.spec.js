const { test, expect } = require('truegreen/playwright');
const { Shop } = require('./shop');

// @requirement catalogue, search
test('lists and finds the goods', async ({ page }) => {
  const shop = await new Shop(page).open();
  // @claim priced
  await expect(shop.rows('Goods')).toHaveText(['€4 Add Tea', '€6 Add Rice', '€9 Add Honey']);
  await page.getByRole('searchbox').fill('hon');
  // @claim narrowed
  await expect(shop.rows('Goods')).toHaveText(['€9 Add Honey']);
});

// @requirement basket, total, removal
test('charges for what is in the basket', async ({ page }) => {
  const shop = await new Shop(page).open();
  await shop.press('Add Tea', 'Add Honey');
  // @claim listed
  await expect(shop.rows('Basket')).toHaveText(['Tea Remove', 'Honey Remove']);
  // @claim summed
  await shop.expectTotal(13);
  await shop.rows('Basket').filter({ hasText: 'Tea' }).getByRole('button').click();
  // @claim removed
  await shop.expectTotal(9);
});
