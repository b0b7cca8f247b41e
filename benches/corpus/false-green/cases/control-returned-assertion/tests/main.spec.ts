import { test } from '@playwright/test';
import { basket, headed } from '~checks';

test.beforeEach(({ page }) => page.setContent('<h1>Basket</h1><ul><li onclick="this.remove()">Tea</li><li>Jam</li></ul>'));

test('has a heading', ({ page }) => headed(page, 'Basket'));

test('an item can be taken out', async ({ page }) => {
  await basket.holds(page, 2);
  await page.getByText('Tea').click();
  return basket.holds(page, 1);
});
