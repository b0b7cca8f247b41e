// `prove` on pairs of a weak and a strong test, and against one `playwright test` process for each fault. There the
// app's server breaks the request itself, so the reference shares no code with truegreen. `--only pairs` leaves it out.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { findChromium } from '../scripts/chromium.mjs';
import { environment, project, report } from './measure.mjs';
import { config, truegreen } from './rerun.mjs';

const CORPUS = path.join(import.meta.dirname, 'corpus/prove');
const PORT = 43_871;
/** The reference runs one fault in this many, since all of them take over half an hour. `--only all` runs them all. */
const SAMPLE = 4;

/** @type {(proof: any) => void} */
function scorePairs({ tests, faults }) {
  const expected = Object.entries(JSON.parse(fs.readFileSync(path.join(CORPUS, 'survivors.json'), 'utf8')));
  const results = expected.map(([file, { kind, request }]) => {
    const [weak, strong] = ['weak', 'strong'].map((title) =>
      tests.find((it) => it.file === file && it.title === title),
    );
    const isIt = (fault) => fault.test === weak.id && fault.kind === kind && fault.request === request;
    const survivor = faults.find((fault) => isIt(fault) && fault.result === 'survived');
    const scores = [weak, strong].map(({ score }) => score?.toFixed(2)).join(' against ');
    console.log(`      ${file}: ${scores}; ${survivor?.message ?? 'its survivor is NOT NAMED'}`);
    return { isRanked: weak.score !== null && strong.score > weak.score, isNamed: survivor !== undefined };
  });
  const bar = { atLeast: expected.length };
  report('Pairs whose strong test ranks higher', results.filter((it) => it.isRanked).length, bar, 'of all');
  report("Pairs whose weak test's survivor is named", results.filter((it) => it.isNamed).length, bar, 'of all');
}

/** @type {(folder: string, fault: any, test: any) => { result: string, seconds: number }} */
function inOwnProcess(folder, { request, kind, variant, message }, { location }) {
  const at = /`([^`]+)` in the answer/.exec(message)?.[1] ?? '';
  const FAULT = JSON.stringify({ request, kind, status: Number(variant), at, how: variant?.split(' ').pop() });
  const words = ['test', `${location.file}:${location.line}`, '--reporter=json'];
  const started = performance.now();
  const { stdout } = spawnSync('node_modules/.bin/playwright', words, {
    cwd: folder,
    env: { ...environment(folder), FAULT },
  });
  const seconds = (performance.now() - started) / 1000;
  const [{ status, errors }] = JSON.parse(stdout).suites[0].specs[0].tests[0].results;
  const isOfAssertion = /^Error: .{0,6}expect\(/.test(errors[0]?.message ?? '');
  return { seconds, result: status === 'passed' ? 'survived' : isOfAssertion ? 'caught' : 'broke' };
}

/** @param {import('./measure.mjs').Bench} bench */
export default function prove(bench) {
  const folder = project(bench, {
    'playwright.config.mjs': config({
      workers: 1,
      use: { baseURL: `http://127.0.0.1:${PORT}`, launchOptions: { executablePath: findChromium() } },
      webServer: { command: 'node server.js', port: PORT, env: { PORT: String(PORT) } },
    }),
  });
  fs.cpSync(CORPUS, folder, { recursive: true });
  const started = performance.now();
  const proof = truegreen(folder, 'prove');
  const ours = (performance.now() - started) / 1000;
  if (proof.outcome !== 'failed')
    throw new Error(`prove found no weak test: ${JSON.stringify(proof.reasons ?? proof)}`);
  scorePairs(proof);
  console.log(`      ${JSON.stringify(proof.counts)} in ${ours.toFixed(0)} s; estimated ${proof.estimateMs / 1000} s`);
  if (bench.only === 'pairs') return;

  // Ids are digests, so their order is a fair draw.
  const delivered = proof.faults
    .filter(({ result }) => result !== 'not-delivered')
    .sort((a, b) => (a.id < b.id ? -1 : 1));
  const sample = delivered.slice(0, Math.ceil(delivered.length / (bench.only === 'all' ? 1 : SAMPLE)));
  let [seconds, same] = [0, 0];
  for (const fault of sample) {
    const test = proof.tests.find(({ id }) => id === fault.test);
    const reference = inOwnProcess(folder, fault, test);
    seconds += reference.seconds;
    if (reference.result === fault.result) same++;
    else
      console.log(`      ${test.file} ${test.title}: ${reference.result} in its own process, but it ${fault.message}`);
  }
  const theirs = (seconds / sample.length) * delivered.length;
  report(
    'Faults with the same result',
    same,
    { atLeast: sample.length },
    `${sample.length} of ${delivered.length} were run`,
  );
  report(
    'prove ÷ a process for each fault',
    ours / theirs,
    { atMost: 0.35 },
    `${ours.toFixed(0)} s against ${theirs.toFixed(0)} s`,
  );
}
