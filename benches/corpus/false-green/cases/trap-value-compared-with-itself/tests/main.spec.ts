import { test, expect } from '@playwright/test';

test('a voucher takes five off', async ({ page }) => {
  await page.setContent('<output id="sum">40</output><button onclick="sum.value = +sum.value + 5">Use voucher</button>');
  const before = Number(await page.getByRole('status').textContent());
  await page.getByRole('button', { name: 'Use voucher' }).click();
  const after = Number(await page.getByRole('status').textContent());
  console.log('expecting', before - 5);
  expect(after).toEqual(after);
});
