// A project with each kind of ending, whose titles and page are as hostile as text can be.
import { config, project, spec } from './project.ts';

export const MARKUP = '</script><img src=x onerror="window.hit=1"> & ]]> <!-- `|` [a](b) שלום';
export const HOSTILE = `${MARKUP} \u0007\u202e\uffff`;

export const mixed = () =>
  project({
    'playwright.config.ts': config('retries: 1,'),
    'a b.spec.ts': spec(`const text = ${JSON.stringify(HOSTILE)};
test('fails ' + text, async ({ page }) => {
  await page.setContent('<h1></h1>');
  await page.locator('h1').evaluate((it, text) => console.error((document.title = it.textContent = text)), text);
  await expect(page.locator('h1')).toHaveText('Paid', { timeout: 300 });
});
test('passes', () => expect(process.pid).toBeGreaterThan(0));
test('proves nothing', () => {});
test('races', ({}, { retry }) => expect(retry).toBe(1));
test.fixme('waits', { annotation: { type: 'issue', description: 'Not built yet' } }, () => {});`),
  });
