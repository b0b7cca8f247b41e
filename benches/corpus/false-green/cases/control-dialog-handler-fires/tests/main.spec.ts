import { test, expect } from '@playwright/test';

const app = `<ul id="bin"><li>Draft</li></ul>
<button onclick="confirm('Delete 1 item for good?') && bin.replaceChildren()">Empty bin</button>`;

test('emptying the bin asks first', async ({ page }) => {
  const errors: Error[] = [];
  let asked = 0;
  page.on('pageerror', error => errors.push(error));
  page.on('dialog', async dialog => {
    asked++;
    expect(dialog.message()).toBe('Delete 1 item for good?');
    await dialog.accept();
  });
  await page.setContent(app);
  await page.getByRole('button', { name: 'Empty bin' }).click();
  await expect(page.getByRole('listitem')).toHaveCount(0);
  expect(asked).toBe(1);
  expect(errors).toEqual([]);
});
