import { test, expect } from '@playwright/test';

test.beforeEach(async ({ page }) => {
  await page.setContent('<ul><li>green tea</li><li class="offer">black tea, half price</li><li>mint tea</li></ul>');
});

test('every result is a tea', async ({ page }) => {
  const results = page.getByRole('listitem');
  await results.first().waitFor();
  for (const result of await results.all()) await expect(result).toContainText('tea');
});

test('no result is blank', async ({ page }) => {
  const names = await page.getByRole('listitem').allTextContents();
  names.forEach(name => expect(name.trim()).not.toBe(''));
});

test('offers name their discount', async ({ page }) => {
  const results = page.getByRole('listitem');
  for (let index = 0; index < 3; index++) {
    if ((await results.nth(index).getAttribute('class')) !== 'offer') continue;
    await expect(results.nth(index)).toContainText('half price');
  }
});
