const { test, expect } = require('truegreen/playwright');
const { Shop } = require('./shop');

// @requirement order
test('places an order', async ({ page, oracle }) => {
  const shop = await new Shop(page).open();
  await shop.signIn();
  await shop.press('Add Rice', 'Place order');
  // @claim confirmed
  await expect(shop.notice).toHaveText('Order 1 is saved.');
  // @claim stored
  await oracle('/api/orders').toEqual([{ number: 1, items: ['Rice'] }]);
});

// @requirement empty-order
test('refuses an empty basket', async ({ page }) => {
  const shop = await new Shop(page).open();
  await shop.signIn();
  await shop.press('Place order');
  // @claim refused
  await expect(shop.notice).toHaveText('The basket is empty.');
});

test('keeps orders private', { annotation: { type: 'claim', description: 'privacy/denied' } }, async ({ request }) => {
  expect((await request.get('/api/orders')).status()).toBe(401);
});
