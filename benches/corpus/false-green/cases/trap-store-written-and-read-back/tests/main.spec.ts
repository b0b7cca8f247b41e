import { test, expect } from '@playwright/test';
import { chooseTheme } from './store';

test('the theme can be changed', async ({ page }) => {
  await page.setContent('<button disabled>Midnight</button><script>window.store = { theme: "paper" }</script>');
  await chooseTheme(page, 'midnight');
  expect(await page.evaluate(() => (window as any).store.theme)).toBe('midnight');
});
