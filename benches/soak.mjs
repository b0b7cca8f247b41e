// 200 warm runs in a row, with an edit before each. A test passes only if it sees the latest of everything.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { median, project, report } from './measure.mjs';
import { config, save, truegreen, untilReady } from './rerun.mjs';

const RUNS = 200;
/** The parent of Linux's own threads, which come and go with the load. */
const KERNEL = process.platform === 'linux' ? 2 : undefined;

/**
 * All the machine's processes, so that an orphan counts too, and the memory of the keeper with all below it.
 * @type {(keeper: number) => { processes: number, megabytes: number }}
 */
function footprint(keeper) {
  const listing = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' }).trim();
  const rows = listing.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const from = (pid) => [
    rows.find((row) => row[0] === pid),
    ...rows.filter((row) => row[1] === pid).flatMap(([it]) => from(it)),
  ];
  const family = from(keeper);
  const processes = rows.filter(([, parent, size]) => parent !== KERNEL || size > 0).length;
  return { processes, megabytes: family.reduce((sum, row) => sum + row[2], 0) / 1024 };
}

/** @param {import('./measure.mjs').Bench} bench */
export default async function benchmark(bench) {
  const probe = net.createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');

  const webServer = { command: 'node server.cjs', port, reuseExistingServer: true };
  const texts = {
    'server.cjs': (n) =>
      `require('http').createServer((_, reply) => reply.setHeader('content-type', 'text/html').end('${n}')).listen(${port});`,
    'playwright.config.ts': (n) => config({ webServer, metadata: { n } }),
    'helper.ts': (n) => `import '@playwright/test';\nexport const helper: number = ${n};`,
    'one.spec.ts': (n) => `import { test, expect } from '@playwright/test';
import { helper } from './helper';
test('sees the latest', async ({ page }, { config }) => {
  await page.goto('http://localhost:${port}');
  const app = await page.evaluate(() => document.body.innerText + document.cookie + (localStorage.old ?? ''));
  await page.evaluate(() => (document.cookie = localStorage.old = 'old=1'));
  expect([app, config.metadata.n, helper, ${n}].join()).toBe(require('fs').readFileSync('../expected', 'utf8'));
});`,
  };
  const [names, latest] = [Object.keys(texts), [0, 0, 0, 0]];
  const folder = project(bench, Object.fromEntries(names.map((name) => [name, texts[name](0)])));
  const runWith = (expected) => {
    save(folder, '../expected', expected.join());
    return truegreen(folder, 'run', '--warm');
  };
  runWith(latest);
  const [footprints, keepers] = [[], new Set()];
  let [wrong, kept] = [0, 0];
  for (let n = 1; n <= RUNS; n++) {
    // Every other run comes at once, while the standby is still getting ready.
    if (n % 2) {
      const { pid } = untilReady(folder);
      keepers.add(pid);
      if (n % 8 === 3) footprints.push(footprint(pid));
    }
    const [at, before] = [(n + (n >> 3)) % names.length, [...latest]];
    save(folder, names[at], texts[names[at]]((latest[at] = n)));
    const mustFail = n % 7 === 0;
    const run = runWith(mustFail ? before : latest);
    wrong += Number(!run.warm || run.outcome !== (mustFail ? 'failed' : 'passed'));
    kept += Number(run.appServer === 'kept');
  }
  truegreen(folder, 'cancel', '--standby');
  report(
    `of ${RUNS} runs, stale, wrong or not warm`,
    wrong,
    { atMost: 0 },
    `${kept} kept the server, under ${keepers.size} keeper`,
  );
  for (const [what, limit] of [
    ['processes', 1],
    ['megabytes', 1.1],
  ]) {
    const [first, last] = [footprints.slice(0, 5), footprints.slice(-5)].map((some) =>
      median(some.map((it) => it[what])),
    );
    report(
      `${what}, at the end ÷ at the start`,
      last / first,
      { atMost: limit },
      `${last.toFixed(0)} against ${first.toFixed(0)}`,
    );
  }
}
