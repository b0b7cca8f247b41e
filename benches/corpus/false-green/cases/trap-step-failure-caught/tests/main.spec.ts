import { test, expect } from '@playwright/test';
import { stage } from './steps';

test('the receipt is complete', async ({ page }) => {
  await page.setContent('<p data-testid="tax">NaN</p><footer>Thank you</footer>');
  await stage('tax', async () => {
    await expect(page.getByTestId('tax')).toHaveText('4.20', { timeout: 300 });
  });
  await stage('footer', async () => {
    await expect(page.getByRole('contentinfo')).toHaveText('Thank you');
  });
});
