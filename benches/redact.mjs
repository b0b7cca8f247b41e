// How fast the redactor is, what the guard costs, and whether `cleanup` leaves anything after a crash.
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import path from 'node:path';
import { promisify } from 'node:util';
import { findChromium } from '../scripts/chromium.mjs';
import { root } from '../scripts/commands.mjs';
import { ADMIN_TOKEN, BUSY_SPEC, hookFiles, killAndClean, shopWithDatabase } from '../tests/support/crashes.mjs';
import { compare, environment, median, project, report } from './measure.mjs';

const TRUEGREEN = 'node_modules/.bin/truegreen';
const PICTURES_A_PAGE = 10;

/** @type {(mode: string, megabytes: number) => { megabytesASecond: number, peakMegabytes: number }} */
function redact(mode, megabytes) {
  const words = `run --quiet --release --locked -p truegreen-evidence --example redact ${mode} ${megabytes}`;
  return JSON.parse(execFileSync('cargo', words.split(' '), { cwd: root, encoding: 'utf8' }));
}

/** @param {import('./measure.mjs').Bench} bench */
function speed({ rounds }) {
  for (const mode of ['stream', 'stored']) {
    const runs = Array.from({ length: rounds }, () => redact(mode, 1000));
    const speeds = runs.map(({ megabytesASecond }) => megabytesASecond);
    const range = `${Math.min(...speeds).toFixed(0)} to ${Math.max(...speeds).toFixed(0)}`;
    report(`${mode} text with 100 secrets, in MB/s`, median(speeds), { atLeast: 200 }, range);
    const [small, large] = [redact(mode, 10), runs[0]].map(({ peakMegabytes }) => peakMegabytes);
    report('  its memory, 1,000 ÷ 10 MB', large / small, { atMost: 1.1 }, `${large.toFixed(1)} MB`);
  }
}

const PAGE = `<link rel="stylesheet" href="/a.css"><button>Load</button><output></output>
  ${Array.from({ length: PICTURES_A_PAGE }, (_, number) => `<img src="/${number}.svg">`).join('')}
  <script>document.querySelector('button').onclick = async () =>
    (document.querySelector('output').value = await (await fetch('/graphql', { method: 'POST', body: '{"query":"{ me }"}' })).text())</script>`;

const SPEC = `import { test, expect } from '@playwright/test';
for (let number = 0; number < 10; number++) test('loads ' + number, async ({ page, request }) => {
  await page.goto('/');
  await page.getByRole('button', { name: 'Load' }).click();
  await expect(page.getByRole('status')).toHaveText('Loaded');
  await expect(await request.get('/health')).toBeOK();
});`;

/** @param {import('./measure.mjs').Bench} bench */
async function enforcement(bench) {
  const server = http.createServer(({ url }, response) =>
    url === '/' ? response.setHeader('content-type', 'text/html').end(PAGE) : response.end('Loaded'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseURL = `http://127.0.0.1:${server.address().port}`;
  const use = { baseURL, launchOptions: { executablePath: findChromium() } };
  const files = {
    'playwright.config.ts': `export default ${JSON.stringify({ workers: 2, reporter: 'dot', use })};`,
    ...Object.fromEntries(Array.from({ length: 20 }, (_, file) => [`t${file}.spec.ts`, SPEC])),
  };
  const timed = (config) => {
    const cwd = project(bench, { ...files, '.env.local': 'GATE=gate-0042-open', 'truegreen.config.yaml': config });
    return async () => {
      const started = performance.now();
      await promisify(execFile)(TRUEGREEN, ['run'], { cwd, env: environment(cwd) });
      return (performance.now() - started) / 1000;
    };
  };
  const guarded = timed(`secrets: [GATE]
profiles:
  default:
    baseUrl: ${baseURL}
    readOnly: true
    harmless: [GraphQL /graphql]
    headers: { X-Gate: '\${ENV:GATE}' }`);
  const [plain, pairs] = [timed('version: 1'), []];
  for (let round = 0; round <= bench.rounds; round++)
    pairs.push(round % 2 ? [await guarded(), await plain()] : [await plain(), await guarded()].reverse());
  server.close();
  const { ratio, detail } = compare(pairs.slice(1));
  report('200 browser tests, with enforcement ÷ without', ratio, { atMost: 1.1 }, detail);
}

/** @param {import('./measure.mjs').Bench} bench */
async function crashes(bench) {
  const shop = await shopWithDatabase(path.join(bench.scratch, 'shop.db'), 40);
  const cwd = project(bench, {
    ...hookFiles(shop.url),
    'playwright.config.ts': 'export default {}',
    'a.spec.ts': BUSY_SPEC,
  });
  const env = { ...environment(cwd), ADMIN_TOKEN };
  const kills = await killAndClean({ shop, bin: TRUEGREEN, cwd, env, kills: 50 });
  shop.close();
  const left = kills.filter(({ after, exit, keptTheirs }) => after > 0 || exit !== 0 || !keptTheirs).length;
  const detail = `${kills.filter(({ before }) => before > 0).length} of them had left rows to remove`;
  report('kills of 50 after which cleanup left or took a wrong row', left, { atMost: 0 }, detail);
}

/** @param {import('./measure.mjs').Bench} bench */
export default async function benchmark(bench) {
  for (const part of [speed, enforcement, crashes]) if ((bench.only ?? part.name) === part.name) await part(bench);
}
