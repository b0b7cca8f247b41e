import { test, expect } from '@playwright/test';

const app = '<nav><a href="#help">Help</a></nav><p data-testid="stock" data-level="low">Only 2 left</p>';

test('help is offered in either layout', async ({ page }) => {
  await page.setContent(app);
  const menu = page.getByRole('button', { name: 'Menu' });
  if (await menu.isVisible()) {
    await menu.click();
    await expect(page.getByRole('menuitem', { name: 'Help' })).toBeVisible();
  } else {
    await expect(page.getByRole('link', { name: 'Help' })).toBeVisible();
  }
});

test('the stock note matches its level', async ({ page }) => {
  await page.setContent(app);
  const note = page.getByTestId('stock');
  switch (await note.getAttribute('data-level')) {
    case 'none':
      await expect(note).toHaveText('Sold out');
      break;
    case 'low':
      await expect(note).toHaveText(/^Only \d left$/);
      break;
    default:
      await expect(note).toHaveText('In stock');
  }
});
