// The limits of what is read of a page.
import { one, times } from './projects.mjs';

const html = (body) => `<!doctype html><html lang="en"><title>Page</title><main>${body}</main>`;
const repeated = (count, make) => times(count, make).join('');
const frames = (count) => repeated(count - 1, (at) => `<iframe title="f${at}" src="/frame?${at}"></iframe>`);

/** `/` is this page, `/gone` is missing, and all else is a button. */
const visiting = (command, body) => ({
  files: () => ({}),
  serves: (size, { pathname }) =>
    pathname === '/gone' ? null : html(pathname === '/' ? body(size) : '<button>Go</button>'),
  words: (_, url) => `${command} ${url} --browser-path "$CHROMIUM_PATH"`,
});
const isPartial = ({ pages }) => pages[0].checks.find(({ check }) => check === 'accessibility').status === 'partial';

export default [
  {
    name: 'console messages of a scanned page',
    limit: 1_000,
    ...visiting(
      'scan --checks console',
      (size) =>
        `<script>for (let at = 1; at < ${size}; at++) console.error('again'); console.error('at last')</script>`,
    ),
    isPast: (_, { printed }) => !printed.includes('at last'),
  },
  {
    name: 'requests of a scanned page',
    limit: 5_000,
    margin: 5,
    ...visiting('scan --checks console', (size) => repeated(size - 1, (at) => `<img alt="" src="/i?${at}">`)),
    isPast: ({ pages }, { size }) => pages[0].requests < size,
  },
  {
    name: 'links of a scanned page',
    limit: 5_000,
    ...visiting(
      'scan --checks links --max-links 10000',
      (size) => `${repeated(size - 1, (at) => `<a href="/to/${at}">To</a>`)}<a href="/gone">Last</a>`,
    ),
    isPast: (_, { printed }) => !printed.includes('/gone'),
  },
  {
    name: 'frames of a scanned page',
    limit: 20,
    ...visiting('scan --checks accessibility', frames),
    isPast: isPartial,
  },
  {
    name: 'violations of one rule',
    limit: 200,
    ...visiting('scan --checks accessibility', (size) => repeated(size, (at) => `<button id="b${at}"></button>`)),
    isPast: ({ findings }, { size }) =>
      findings.reduce((sum, { code, count }) => sum + (code === 'button-name' ? count : 0), 0) < size,
  },
  {
    name: 'elements, for contrast',
    limit: 10_000,
    margin: 10,
    ...visiting('scan --checks accessibility', (size) => '<i></i>'.repeat(size)),
    isPast: isPartial,
  },
  {
    name: 'frames of an inspected page',
    limit: 10,
    ...visiting('inspect', frames),
    isPast: ({ controls }, { size }) => controls.length < size - 1,
  },
  {
    name: 'elements of a page, when healing',
    limit: 100_000,
    margin: 20,
    files: (size) =>
      one(
        `test.setTimeout(60_000);
const { existsSync, writeFileSync } = require('fs');
const id = existsSync('drifted') ? 'new' : 'old';
await page.setContent('<h1>Shop</h1>' + '<i></i>'.repeat(id === 'new' ? ${size} : 0) + '<button id=' + id + ' onclick="document.title = 1">Order</button>');
await page.locator('#old').click({ timeout: 10_000 });
await expect(page).toHaveTitle('1');
writeFileSync('drifted', '');`,
        'page',
      ),
    words: () => 'run; heal',
    isPast: ({ edits }) => edits.length === 0,
  },
];
