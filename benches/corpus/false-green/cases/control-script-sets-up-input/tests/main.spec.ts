import { test, expect } from '@playwright/test';

const app = `<input type="range" id="guests" min="1" max="9" value="1"><p id="price">15 euros</p>
<script>guests.oninput = () => (price.textContent = guests.value * 15 + ' euros')</script>`;

test('the price follows the slider', async ({ page }) => {
  await page.setContent(app);
  await page.getByRole('slider').evaluate((slider: HTMLInputElement) => {
    slider.value = '4';
    slider.dispatchEvent(new Event('input'));
  });
  await expect(page.locator('#price')).toHaveText('60 euros');
});

test('the price starts at one guest', async ({ page }) => {
  await page.setContent(app);
  const starts = await page.evaluate(wanted => document.querySelector('#price')!.textContent === wanted, '15 euros');
  expect(starts).toBe(true);
  await expect(page.locator('#price')).toHaveText('15 euros');
});
