import { test, expect } from '@playwright/test';

test('emptying the bin asks first', async ({ page }) => {
  await page.setContent('<ul id="bin"><li>Draft</li></ul><button onclick="bin.replaceChildren()">Empty bin</button>');
  page.once('dialog', async dialog => {
    expect(dialog.message()).toBe('Delete 1 item for good?');
    await dialog.accept();
  });
  await page.getByRole('button', { name: 'Empty bin' }).click();
  await expect(page.getByRole('listitem')).toHaveCount(0);
});
