// `gate` beside `verify`, on one receipt of 100,000 tests that link to 5,000 claims.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { forgeShards } from './forged-shards.mjs';
import { environment, project, report, seconds, sideBySide } from './measure.mjs';

const TRUEGREEN = 'node_modules/.bin/truegreen';
const [SHARDS, FILES, CLAIMS_EACH] = [100, 50, 5];

/** @type {(length: number) => number[]} */
const upTo = (length) => Array.from({ length }, (_, at) => at);

/** @type {(file: number) => string} */
const spec = (file) => `import { test, expect } from '@playwright/test';
// @requirement R1-${Math.floor(file / CLAIMS_EACH)}
for (let n = 0; n < 20; n++) test('parses the number ' + n, () => {
  // @claim c${file % CLAIMS_EACH}
  expect(Number('' + n)).toBe(n);
});`;

/** @type {(id: string) => string} */
const requirement = (id) => `  - id: ${id}
    reference: SHOP-${id}
    revision: 1
    status: authoritative
    claims:
${upTo(CLAIMS_EACH)
  .map(
    (claim) =>
      `      - id: c${claim}\n        description: The sum of part ${claim} of ${id} is shown, and is stored.\n`,
  )
  .join('')}`;

/** @param {import('./measure.mjs').Bench} bench */
export default function benchmark(bench) {
  const ids = upTo(SHARDS).flatMap((shard) => upTo(FILES / CLAIMS_EACH).map((at) => `R${shard + 1}-${at}`));
  const folder = project(bench, {
    'playwright.config.ts': `export default { workers: 2, reporter: 'null' };`,
    'truegreen.config.yaml': 'requirements: requirements.yaml\ngate: { uncommitted: allow }',
    'requirements.yaml': `requirements:\n${ids.map(requirement).join('')}`,
    '.gitignore': 'node_modules\n',
    ...Object.fromEntries(upTo(FILES).map((file) => [`t${file}.spec.ts`, spec(file)])),
  });
  for (const words of [
    ['init'],
    ['add', '.'],
    ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', 'commit', '-m.'],
  ])
    seconds(folder, ['git', ...words]);
  const [real, shards] = ['real', 'shards'].map((name) => path.join(bench.scratch, `gate-${name}`));
  seconds(folder, [TRUEGREEN, 'run', '--shard=1/1', `--out=${real}`]);
  seconds(folder, [TRUEGREEN, 'prune', '--keep=0']);
  forgeShards(real, shards, SHARDS, (event, index) => {
    if (event.kind === 'linked') event.requirements[0].id = event.requirements[0].id.replace('R1-', `R${index}-`);
  });
  seconds(folder, [TRUEGREEN, 'merge', shards]);
  const [gate, verify] = ['gate', 'verify'].map((command) => [TRUEGREEN, command, '--format=json']);
  const { outcome, counts, claims } = JSON.parse(
    execFileSync(gate[0], gate.slice(1), { cwd: folder, env: environment(folder), maxBuffer: 1 << 30 }),
  );
  const tests = claims.reduce((sum, claim) => sum + claim.tests, 0);
  if (outcome !== 'ready' || counts.proven !== 5_000 || tests !== 100_000)
    throw new Error(`The gate is ${outcome}, with ${counts.proven} claims on ${tests} tests.`);
  const { ratio, detail } = sideBySide(
    bench.rounds,
    () => seconds(folder, gate),
    () => seconds(folder, verify),
  );
  report('gate ÷ verify, 5,000 claims over 100,000 tests', ratio, { atMost: 2 }, detail);
}
