import { test, expect } from '@playwright/test';

test.beforeEach(async ({ page }) => {
  await page.setContent('<a href="#terms">Terms</a><ul><li>Tea</li><li>Jam</li></ul>');
});

test('the terms are linked', async ({ page }) => {
  const link = page.getByRole('link');
  expect(await page.$('a')).not.toBeNull();
  expect(await link.getAttribute('href')).toBeTruthy();
  expect((await link.isVisible()) || (await page.getByRole('button').isVisible())).toBeTruthy();
  await expect(link.isEnabled()).resolves.toBeTruthy();
});

test('jam is listed, on the screen', async ({ page }) => {
  const names = await page.getByRole('listitem').allTextContents();
  expect(names.indexOf('Jam')).toBeGreaterThanOrEqual(0);
  expect((await page.getByText('Jam').boundingBox())!.x).toBeGreaterThanOrEqual(0);
});

test('hovering changes no text', async ({ page }) => {
  const before = await page.getByRole('list').innerText();
  await page.getByText('Tea').hover();
  const after = await page.getByRole('list').innerText();
  expect(after).toBe(before);
});
