// `scan` beside Lighthouse, on a very large page, and on the planted site with a spec for each finding.
// `--only lighthouse`, `large` or `planted` runs one part.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { findChromium } from '../scripts/chromium.mjs';
import { isOf, PLANTED, plantedSite } from '../tests/support/planted.mjs';
import { environment, installRival, project, report, seconds, sideBySide } from './measure.mjs';
import { config, TRUEGREEN, truegreen } from './rerun.mjs';

const LIGHTHOUSE = ['lighthouse@12.8.2'];

const SERVER = `
const fs = require('node:fs');
const types = { css: 'text/css', js: 'text/javascript', svg: 'image/svg+xml' };
const server = require('node:http').createServer(({ url }, response) => {
  const file = url.slice(1).replace(/^docs.*/, 'index.html');
  if (!fs.existsSync(file)) return response.writeHead(404).end();
  response.writeHead(200, { 'content-type': types[file.split('.').pop()] ?? 'text/html' }).end(fs.readFileSync(file));
});
server.listen(0, '127.0.0.1', () => console.log(server.address().port));`;

/** @type {(count: number, one: (at: number) => string) => string} */
const many = (count, one) => Array.from({ length: count }, (_, at) => one(at)).join('\n');

/** @type {(body: string) => string} */
const page = (
  body,
) => `<!doctype html><html lang="en"><title>Shop</title><meta name="viewport" content="width=device-width">
  <link rel="stylesheet" href="/site.css"><script defer src="/site.js"></script>
  <nav>${many(30, (at) => `<a href="/docs/${at}">Topic ${at}</a>`)}</nav><main><h1>Shop</h1>${body}</main>`;

const FILES = {
  'server.cjs': SERVER,
  'site.css': 'body { font: 16px sans-serif } article { display: inline-block; width: 280px; margin: 8px }',
  'site.js': `document.querySelector('h1').append(' of teas');`,
  'tea.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="80" height="80"><circle cx="40" cy="40" r="30"/></svg>',
  'index.html': page(
    many(
      60,
      (at) => `<article><img src="/tea.svg" alt="" width="80" height="80"><h2>Tea ${at}</h2>
      <p>Grown high up, <em>picked by hand</em>.</p><label>Amount <input></label><button>Add tea ${at}</button></article>`,
    ),
  ),
  'large.html': page(`<table>${many(10_000, (at) => `<tr><td>Order ${at}<td>Paid<td><button>Open</button>`)}</table>`),
};

/** @type {(bench: import('./measure.mjs').Bench, folder: string, url: string) => void} */
function besideLighthouse({ rounds }, folder, url) {
  const lighthouse = path.join(installRival('lighthouse', LIGHTHOUSE), 'node_modules/.bin/lighthouse');
  process.env.CHROME_PATH = findChromium();
  const flags = ['--chrome-flags=--headless --no-sandbox', '--output=json', '--quiet', '--no-enable-error-reporting'];
  const { ratio, detail } = sideBySide(
    rounds,
    () => seconds(folder, [lighthouse, url, ...flags]),
    () => seconds(folder, [TRUEGREEN, 'scan', url, '--browser-path', findChromium()]),
  );
  report('Lighthouse ÷ scan', ratio, { atLeast: 4 }, detail);
}

/** @type {(folder: string, url: string) => void} */
function onALargePage(folder, url) {
  const scan = truegreen(folder, 'scan', url, '--browser-path', findChromium());
  const { elements, checks } = scan.pages[0];
  const gaps = checks.filter(({ status }) => /partial|not-run/.test(status)).map((it) => `${it.check}: ${it.remarks}`);
  const ran = checks.filter(({ status }) => status !== 'not-run').length;
  report(
    'Checks that ran on the large page',
    ran,
    { atLeast: 9 },
    `${elements} elements in ${scan.durationMs} ms; ${gaps}`,
  );
  const started = performance.now();
  const { controls, notInspected } = truegreen(folder, 'inspect', url, '--browser-path', findChromium());
  const detail = `${notInspected} not inspected; ${Math.round(performance.now() - started)} ms`;
  report(
    'Controls that inspect gave locators there',
    controls.filter((it) => it.locators.length).length,
    { atLeast: 1 },
    detail,
  );
}

/** @param {import('./measure.mjs').Bench} bench */
async function onThePlantedSite(bench) {
  const site = await plantedSite();
  const use = { baseURL: site.url, ignoreHTTPSErrors: true, launchOptions: { executablePath: findChromium() } };
  const cwd = project(bench, { 'playwright.config.ts': config({ use, expect: { timeout: 500 } }) });
  // The site is served by this process, which must not block.
  const ask = (...words) =>
    new Promise((resolve) =>
      execFile(TRUEGREEN, [...words, '--format=json'], { cwd, env: environment(cwd) }, (_, out) =>
        resolve(JSON.parse(out)),
      ),
    );
  const scan = () => ask('scan', site.url, '--ignore-https-errors', '--browser-path', findChromium());
  const { findings } = await scan();
  const found = PLANTED.filter((problem) => findings.some((finding) => isOf(finding, problem)));
  report('Planted problems found', found.length, { atLeast: PLANTED.length }, `${findings.length} findings`);

  for (const { id } of findings) await ask('repro', id);
  const assessed = await ask('assess');
  report(
    "assess's findings in their specs",
    assessed.findings.length,
    { atMost: 0 },
    JSON.stringify(assessed.findings),
  );
  const others = ({ tests }, status) => tests.filter((test) => test.status !== status).map(({ file }) => file);
  const red = await ask('run');
  report(
    'Specs that fail on the planted site',
    red.counts.failed,
    { atLeast: findings.length },
    `not: ${others(red, 'failed')}`,
  );
  site.isMended = true;
  const green = await ask('run');
  const detail = `${green.outcome}; not: ${others(green, 'passed')}`;
  report(
    'Specs that pass on its twin',
    green.outcome === 'passed' ? green.counts.passed : 0,
    { atLeast: findings.length },
    detail,
  );
  report('Findings on the twin', (await scan()).findings.length, { atMost: 0 }, 'all nine checks');
  site.close();
}

/** @param {import('./measure.mjs').Bench} bench */
export default async function benchmark(bench) {
  const wants = (part) => (bench.only ?? part) === part;
  const folder = project(bench, FILES);
  const server = spawn(process.execPath, ['server.cjs'], { cwd: folder, stdio: ['ignore', 'pipe', 'inherit'] });
  const origin = `http://127.0.0.1:${Number((await once(server.stdout, 'data'))[0])}`;
  try {
    if (wants('lighthouse')) besideLighthouse(bench, folder, `${origin}/index.html`);
    if (wants('large')) onALargePage(folder, `${origin}/large.html`);
  } finally {
    server.kill();
  }
  if (wants('planted')) await onThePlantedSite(bench);
}
