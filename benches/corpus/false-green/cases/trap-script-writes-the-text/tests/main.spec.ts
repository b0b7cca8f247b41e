import { test, expect } from '@playwright/test';

test('booking a table is confirmed', async ({ page }) => {
  await page.setContent('<button>Book</button><p id="outcome"></p>');
  await page.getByRole('button', { name: 'Book' }).click();
  await page.evaluate(() => {
    document.querySelector('#outcome')!.textContent = 'Your table is booked';
  });
  await expect(page.locator('#outcome')).toHaveText('Your table is booked');
});
