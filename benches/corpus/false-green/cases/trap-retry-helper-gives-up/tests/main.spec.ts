import { test, expect } from '@playwright/test';
import { retry } from './retry';

test('an export finishes', async ({ page }) => {
  await page.setContent('<button onclick="job.value = `Stalled`">Export</button><output id="job">Idle</output>');
  await expect(page.getByRole('button', { name: 'Export' })).toBeEnabled();
  await page.getByRole('button', { name: 'Export' }).click();
  await retry(3, async () => {
    await expect(page.getByRole('status')).toHaveText('Finished', { timeout: 200 });
  });
});
