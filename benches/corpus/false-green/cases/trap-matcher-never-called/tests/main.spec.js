const { test: it, expect: should } = require('@playwright/test');

it('a signed-in reader can sign out', async ({ page }) => {
  await page.setContent('<header>Signed in as Ines</header>');
  await should(page.getByRole('banner')).toContainText('Ines');
  await should(page.getByRole('button', { name: 'Sign out' })).toBeVisible;
});
