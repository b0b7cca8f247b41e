// The limits of what a run learns of locators, and of what a goal shows a model.
import fs from 'node:fs';
import path from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import { isRed, one, run, times } from './projects.mjs';

/** @type {(folder: string) => number} */
function locatorsLearnedIn(folder) {
  const file = path.join(folder, '.truegreen', 'state.db');
  if (!fs.existsSync(file)) return 0;
  const state = new sqlite.Database(file, { readOnly: true });
  const { count } = state.get('SELECT count(*) AS count FROM memory');
  state.close();
  return Number(count);
}

/** The scripted provider can pick only what the prompt lists, and the goal's words favour no control. */
const reaching = (body) => ({
  ...one(
    `await page.route('**', (route) => route.fulfill({ contentType: 'text/html', body: ${JSON.stringify(body)} }), { times: 1 });
await page.route('**/last', (route) => route.fulfill({ contentType: 'text/html', body: ${JSON.stringify(LAST)} }));
await page.route('**/empty', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
await page.goto('http://127.0.0.1:47613/');
await goal('Finish');
await expect(page).toHaveTitle('1');`,
    'page, goal',
  ),
  'script.json': JSON.stringify({ goals: { Finish: [{ action: 'click', control: 'Onward' }] } }),
});
const LABEL = 'Onward, with a label that fills as much of a line as any other';
const LAST = `<button onclick="top.document.title = 1">${LABEL}</button>`;
const scripted = () => 'run --provider script --model script.json';

export default [
  {
    name: 'selectors learned at one place',
    limit: 100,
    files: (size) =>
      one(
        `await page.setContent('${times(size, (at) => `<button id=b${at}>Go</button>`).join('')}');
// Learning may take only a share of the time.
for (let at = 0; at < ${size}; at++) { await expect(page.locator('#b' + at)).toBeVisible(); await new Promise((go) => setTimeout(go, 150)); }`,
        'page',
      ),
    words: run,
    isPast: (_, { cwd, size }) => locatorsLearnedIn(cwd) < size,
  },
  {
    name: 'milliseconds to read a page, when learning',
    limit: 500,
    margin: 300,
    files: (size) =>
      one(
        `await page.setContent(\`<button id=b>Go</button><script>
  const { getAttribute } = Element.prototype;
  Element.prototype.getAttribute = function (name) {
    for (const until = performance.now() + ${size}; performance.now() < until; );
    Element.prototype.getAttribute = getAttribute;
    return this.getAttribute(name);
  };
</script>\`);
await expect(page.locator('#b')).toBeVisible();`,
        'page',
      ),
    words: run,
    isPast: (_, { cwd }) => locatorsLearnedIn(cwd) === 0,
  },
  {
    name: "a goal's prompt, in lines of 135 bytes",
    limit: 86,
    margin: 6,
    files: (size) =>
      reaching(
        `<ul>${times(size, (at) => `<li>Row ${at} of a list in which each row has a long text ${at === size - 1 ? LAST : `<button>${LABEL.replace('Onward', 'Beside')}</button>`}`).join('')}</ul>`,
      ),
    words: scripted,
    isPast: isRed,
  },
  {
    name: "a goal's frames",
    limit: 10,
    files: (size) => reaching(`${'<iframe src="/empty"></iframe>'.repeat(size - 2)}<iframe src="/last"></iframe>`),
    words: scripted,
    isPast: isRed,
  },
];
