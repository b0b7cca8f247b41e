import { test, expect } from '@playwright/test';

const app = '<button onclick="toast.hidden = false; disabled = true">Copy</button><p id="toast" hidden>Copied</p>';

function expectShort(text: string) {
  expect(text.length).toBeLessThan(20);
}

test('copying shows a short toast', async ({ page }) => {
  await page.setContent(app);
  const shown = expect(page.locator('#toast')).toBeVisible();
  await page.getByRole('button').click();
  await shown;
  expectShort(await page.locator('#toast').innerText());
});

test('copying works once', async ({ page }) => {
  await page.setContent(app);
  const pending: Promise<void>[] = [];
  pending.push(expect(page.locator('#toast')).toBeVisible());
  pending.push(expect(page.getByRole('button')).toBeDisabled());
  await page.getByRole('button').click();
  for (const check of pending) await check;
});
