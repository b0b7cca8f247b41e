import { test } from '@playwright/test';
import AccountPage from './account-page';

test('saving is confirmed', async ({ page }) => {
  const account = new AccountPage(page);
  await account.open();
  await account.save();
  await account.expectSaved();
});
