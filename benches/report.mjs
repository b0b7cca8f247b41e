// The report's size and speed for 10,000 tests. `--only picture` makes the README's picture from the sample shop.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from '@playwright/test';
import { findChromium } from '../scripts/chromium.mjs';
import { root } from '../scripts/commands.mjs';
import { median, project, report, seconds } from './measure.mjs';

/** @typedef {import('./measure.mjs').Bench} Bench */
/** @typedef {import('@playwright/test').Browser} Browser */

const TRUEGREEN = [process.execPath, 'node_modules/truegreen/dist/bin.js'];
const FAILING = 100;

/** @type {(folder: string) => string} */
const reportIn = (folder) => path.join(folder, '.truegreen/exports/report.html');

/** @type {(bench: Bench, browser: Browser) => Promise<void>} */
async function large(bench, browser) {
  const spec = (file) => `const { test, expect } = require('@playwright/test');
for (let row = 1; row < 100; row++)
  test('the report of area ${file} adds up row ' + row + ' in each currency', () => expect(process.pid).toBeGreaterThan(0));
test('shows area ${file}', async ({ page }) => {
  await page.setContent('<h1>Area ${file}</h1>' + '<p>A line of the report of area ${file}, with its sum of 1,234.56'.repeat(30));
  await expect(page.getByRole('heading')).toHaveText('Region', { timeout: 200 });
});`;
  const specs = Array.from({ length: FAILING }, (_, file) => [`area-${file}.spec.js`, spec(file)]);
  const config = `module.exports = { workers: 2, reporter: 'null', use: { launchOptions: { executablePath: process.env.CHROMIUM_PATH } } };`;
  const folder = project(bench, { 'playwright.config.js': config, ...Object.fromEntries(specs) });
  seconds(folder, [...TRUEGREEN, 'run'], 1);
  const made = `10,000 tests, ${FAILING} of which fail with a screenshot; made in ${seconds(folder, [...TRUEGREEN, 'report']).toFixed(1)} s`;
  report('report, MB', fs.statSync(reportIn(folder)).size / 1e6, { atMost: 10 }, made);

  const times = [];
  for (let round = 0; round < bench.rounds; round++) {
    const [page, started] = [await browser.newPage(), performance.now()];
    await page.goto(pathToFileURL(reportIn(folder)).href);
    await page.getByRole('searchbox').fill('area-73 currency');
    await page.getByText('25 of 99 tests').waitFor();
    times.push((performance.now() - started) / 1000);
    await page.close();
  }
  report(
    'report, seconds from opening to the result of a search',
    median(times),
    { atMost: 2 },
    `slowest ${Math.max(...times).toFixed(2)} s`,
  );
}

/** @type {(bench: Bench, browser: Browser) => Promise<void>} */
async function picture(bench, browser) {
  const folder = path.join(bench.scratch, 'corner-shop');
  fs.renameSync(project(bench, {}), folder);
  fs.cpSync(path.join(import.meta.dirname, 'corpus/report'), folder, { recursive: true });
  const change = (file, before, after) =>
    fs.writeFileSync(path.join(folder, file), fs.readFileSync(path.join(folder, file), 'utf8').replace(before, after));
  seconds(folder, [...TRUEGREEN, 'run']);
  change('app/server.js', '{ number: 1042 }, 201', '{}, 500');
  change('app/shop.html', 'Empty basket', 'Empty the basket');
  change('tests/basket.spec.js', "toHaveText('Corner shop')", "toHaveText('Corner store').catch(() => {})");
  seconds(folder, [...TRUEGREEN, 'run'], 1);
  for (const command of ['triage', 'report']) seconds(folder, [...TRUEGREEN, command]);
  const page = await browser.newPage({ viewport: { width: 1240, height: 1240 } });
  await page.goto(pathToFileURL(reportIn(folder)).href);
  await page.screenshot({ path: path.join(root, 'docs/report.png') });
}

/** @param {Bench} bench */
export default async function (bench) {
  process.env.CHROMIUM_PATH ??= findChromium();
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM_PATH });
  await (bench.only === 'picture' ? picture : large)(bench, browser).finally(() => browser.close());
}
