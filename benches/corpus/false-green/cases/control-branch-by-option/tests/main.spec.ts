import { expect } from '@playwright/test';
import { SHARED, test } from './fixtures';

test('the editor takes text', async ({ page, richText }, testInfo) => {
  const toolbar = richText ? '<div role="toolbar">Bold</div>' : '';
  await page.setContent(`${toolbar}<textarea oninput="size.value = value.length"></textarea><output id="size">0</output>`);
  await page.getByRole('textbox').fill('Dear Ines');
  await expect(page.getByRole('status')).toHaveText('9');
  if (richText) await expect(page.getByRole('toolbar')).toBeVisible();
  if (SHARED) {
    await expect(page.getByText('1 person is editing')).toBeVisible();
  }
  if (testInfo.project.name === 'phone') await expect(page.getByRole('textbox')).toBeInViewport();
});
