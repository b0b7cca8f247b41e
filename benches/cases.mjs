// What a YAML case adds to its command, and what viewers add to a run.
import { execFileSync, spawn } from 'node:child_process';
import { once, setMaxListeners } from 'node:events';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { compare, environment, median, project, report, seconds } from './measure.mjs';

const TRUEGREEN = 'node_modules/.bin/truegreen';
const [CASES, VIEWERS, FILES, TESTS_A_FILE] = [1_000, 50, 100, 100];

const CASE = `version: "1.0"
steps:
  - { action: exec, command: "git --version" }
  - { action: assert, assertion: { type: stdout_contains, expected: "git version" } }
`;

const SPEC = `import { test, expect } from '@playwright/test';
for (let n = 0; n < ${TESTS_A_FILE}; n++) test('parses ' + n, () => expect(Number('' + n)).toBe(n));`;

/** @type {(count: number, name: (n: number) => string, text: string) => Record<string, string>} */
const copies = (count, name, text) => Object.fromEntries(Array.from({ length: count }, (_, n) => [name(n), text]));

/** @type {(folder: string, ...words: string[]) => any} */
const json = (folder, ...words) =>
  JSON.parse(
    execFileSync(TRUEGREEN, [...words, '--format=json'], { cwd: folder, env: environment(folder), maxBuffer: 1 << 30 }),
  );

/** @param {import('./measure.mjs').Bench} bench */
function overhead(bench) {
  const folder = project(
    bench,
    copies(CASES, (n) => `cases/${n}.case.yaml`, CASE),
  );
  const loop = `for n in $(seq ${CASES}); do git --version; done`;
  const round = () => [seconds(folder, [TRUEGREEN, 'run', '--workers=1']), seconds(folder, ['sh', '-c', loop])];
  const pairs = Array.from({ length: bench.rounds + 1 }, round).slice(1);
  if (json(folder, 'result').counts.passed !== CASES) throw new Error('Not every case passed.');
  const added = (median(pairs.map(([ours, theirs]) => ours - theirs)) * 1_000) / CASES;
  report('ms that a case adds to `git --version`', added, { atMost: 2 }, compare(pairs).detail);
}

/**
 * Reads a stream to its end, and gives its last bytes.
 * @type {(url: string, token: string, signal?: AbortSignal) => Promise<string>}
 */
async function view(url, token, signal) {
  const [response] = await once(
    http.get(url, { agent: false, signal, headers: { authorization: `Bearer ${token}` } }),
    'response',
  );
  let last = Buffer.alloc(0);
  for await (const chunk of response) last = Buffer.concat([last, chunk.subarray(-5_000)]).subarray(-5_000);
  return last.toString();
}

/** @param {import('./measure.mjs').Bench} bench */
async function viewers(bench) {
  const config = `export default { workers: 2, reporter: 'null' };`;
  const folder = project(bench, { 'playwright.config.ts': config, ...copies(FILES, (n) => `t${n}.spec.ts`, SPEC) });
  const { api, token } = json(folder, 'serve', '--detach', '--port=0');
  const running = async () => JSON.parse(await view(`${api}/live`, token)).running[0];

  /** @type {(count: number) => Promise<number>} */
  async function watchedBy(count) {
    const [started, leave] = [performance.now(), new AbortController()];
    setMaxListeners(0, leave.signal);
    const run = spawn(TRUEGREEN, ['run'], { cwd: folder, env: environment(folder), stdio: 'ignore' });
    const ended = once(run, 'exit').then(([code]) => ({ code, elapsed: (performance.now() - started) / 1_000 }));
    let id;
    while (count > 0 && !(id = await running())) await sleep(50);
    const each = (path) => Array.from({ length: count }, () => view(`${api}/${path}`, token, leave.signal));
    const [overviews, views] = [Promise.allSettled(each('events')), await Promise.all(each(`runs/${id}/events`))];
    leave.abort();
    const [{ code, elapsed }] = await Promise.all([ended, overviews]);
    if (code !== 0 || !views.every((last) => last.includes('"run-ended"'))) throw new Error('A viewer missed the end.');
    return elapsed;
  }

  try {
    const pairs = [];
    await watchedBy(0);
    for (let round = 0; round < bench.rounds; round++)
      pairs.push(
        round % 2
          ? [await watchedBy(VIEWERS), await watchedBy(0)]
          : [await watchedBy(0), await watchedBy(VIEWERS)].toReversed(),
      );
    const { ratio, detail } = compare(pairs);
    report(`a run of 10,000 tests with ${VIEWERS} viewers ÷ with none`, ratio, { atMost: 1.05 }, detail);
  } finally {
    json(folder, 'serve', '--stop');
  }
}

/** @param {import('./measure.mjs').Bench} bench */
export default async function benchmark(bench) {
  if (bench.only !== 'viewers') overhead(bench);
  if (bench.only !== 'overhead') await viewers(bench);
}
