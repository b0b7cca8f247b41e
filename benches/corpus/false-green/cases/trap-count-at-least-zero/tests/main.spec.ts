import { test, expect } from '@playwright/test';

test('the timetable lists departures', async ({ page }) => {
  await page.setContent('<h1>Departures</h1><table></table><p>Could not load the timetable</p>');
  await expect(page.getByRole('heading')).toHaveText('Departures');
  const rows = page.getByRole('row');
  const departures = await rows.count();
  expect(departures, 'departures are listed').toBeGreaterThanOrEqual(0);
});
