import { generateKeyPairSync } from 'node:crypto';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { serve } from './support/pages.ts';
import { config, project, spec } from './support/project.ts';
import { claims, committed, OK, requirement, weights, written } from './support/requirements.ts';
import { change } from './support/site.ts';

const SIMPLE = {
  'r.json': written(requirement('R', ['a'])),
  'a.spec.ts': spec(
    `test('one', () => {\n// @claim a\n${OK}\n});\ntest('two', () => expect(process.env.BROKEN).toBeUndefined());`,
  ),
};

test('a claim is proven only by its own assertion, in a test that nothing blocks', async () => {
  const expected = {
    proven: [
      'plain',
      'helper',
      'call',
      'step',
      'retried',
      'declared',
      'pushed',
      'hook',
      'node',
      'both',
      'read',
      'returned',
    ],
    failed: ['red', 'known', 'soft'],
    unproven: [
      'after',
      'before',
      'branch',
      'blocked',
      'skipped',
      'loose',
      'late',
      'never',
      'half',
      'doomed',
      'owned',
      'oracle',
      'phone',
      'other',
    ],
  };
  const needs = { oracle: { oracle: true }, both: { projects: ['desktop', 'phone'] }, phone: { projects: ['phone'] } };
  const shop = committed({
    'playwright.config.ts': config(`projects: [{ name: 'desktop' }, { name: 'phone', grep: /everywhere/ }],`),
    'r.json': written(
      requirement(
        'R',
        Object.values(expected)
          .flat()
          .map((id) => ({ id, ...needs[id] })),
      ),
    ),
    'foreign.ts': `// @requirement Login\nimport { expect } from '@playwright/test';\nexport function signIn() {\n// @claim owned\n${OK}\n}`,
    'helper.ts': `import { expect } from '@playwright/test';
export async function linked() {
  // @claim helper
  ${OK}
}
export async function isAbove(value) {
  await new Promise((resolve) => setImmediate(resolve));
  expect(process.pid).toBeGreaterThan(value);
}`,
    'a.spec.ts': spec(`import assert from 'node:assert';
import { isAbove, linked } from './helper';
test.beforeEach(() => {
  ${OK} // @claim hook
});
// @9l-requirement R
test('passes', async ({}, info) => {
  // @9l-outcome plain, oracle, phone
  ${OK}
  await linked();
  // @claim call
  await isAbove(0);
  if (process.env.NEVER) {
    // @claim branch
    await isAbove(1);
  }
  /** @claim step */
  await test.step('a step', async () => await isAbove(0));
  let tries = 0;
  await expect(() => {
    // @claim retried
    expect(++tries).toBe(2);
  }).toPass();
  // @claim read
  const id = process.pid;
  expect(id).toBeGreaterThan(0);
  // @claim loose
  process.cwd();
  // @claim node, typo
  assert.ok(process.pid);
  info.annotations.push({ type: 'claim', description: 'R/pushed' });
  ${OK}
  info.annotations.push({ type: 'claim', description: 'late' });
});
test('everywhere', { annotation: { type: 'claim', description: 'declared, both' } }, () => { ${OK} });
test('fails', () => {
  // @claim before
  ${OK}
  // @claim soft
  expect.soft(process.pid).toBe(0);
  // @claim red
  expect(process.pid).toBe(0);
  // @claim after
  ${OK}
});
test.fail('is a known bug', { annotation: { type: 'issue', description: 'Known' } }, () => {
  // @claim doomed
  ${OK}
  // @claim known
  expect(process.pid).toBe(0);
});
test('swallows', () => {
  // @claim blocked
  ${OK}
  try { expect(process.pid).toBe(0); } catch {}
});
test('is skipped', () => {
  test.skip(!process.env.NEVER, 'Not here');
  // @claim skipped
  ${OK}
});
// @requirement Elsewhere
test('is of another requirement', () => {
  // @claim other
  ${OK}
});
// @requirement R
test('skips a step, and returns', async () => {
  await require('./foreign').signIn();
  // @claim half
  await test.step('half', (step) => {
    ${OK}
    step.skip(!process.env.NEVER, 'Not here');
    expect(process.pid).toBe(0);
  });
  // @claim returned
  return isAbove(0);
});`),
  });
  await shop.run();
  const gate = await shop.json('gate');
  const statuses = Object.entries(expected).flatMap(([status, ids]) => ids.map((id) => [id, status]));
  expect([gate.exit, claims(gate)]).toEqual([1, Object.fromEntries(statuses)]);
  expect(gate.claims.find(({ id }) => id === 'call').evidence).toMatchObject([
    { title: 'passes', location: { file: 'helper.ts', line: 8 } },
  ]);
  expect(gate.reasons.find(({ code }) => code === 'unknown-requirement').location).toMatchObject({
    file: 'a.spec.ts',
    line: 63,
  });

  const { findings } = await shop.json('assess');
  const ofLinks = findings
    .filter(({ code }) => /link|unknown/.test(code))
    .map(({ code, message }) => `${code} ${/"(\w+)"|R\/(\w+)/.exec(message).slice(1).join('')}`);
  expect(ofLinks.sort()).toEqual([
    'dangling-link loose',
    'unknown-claim Login',
    'unknown-claim typo',
    'unknown-requirement Elsewhere',
    'unlinked-claim loose',
    'unlinked-claim never',
    'unlinked-claim other',
    'unlinked-claim owned',
  ]);
});

test('only sound receipts of the present source count, and they must cover the suite', async () => {
  const shop = committed({ ...SIMPLE, 'local/junit.xml': '<testsuites tests="2"/>' });
  const outcome = async (...args) => (await shop.json('gate', ...args)).outcome;
  const one = await shop.run('-g', 'one');
  expect(weights(await shop.json('gate'))).toEqual({ 'not-covered': 'block' });
  const two = await shop.run('-g', 'two', '--out', 'local/two');
  expect([await outcome(), await outcome(one.runId), await outcome(one.runId, 'local/two')]).toEqual([
    'ready',
    'not-ready',
    'ready',
  ]);
  expect((await shop.json('gate', 'local/junit.xml')).runs.at(-1).setAside).toContain('no receipt');
  expect((await shop.with({ env: { HOME: shop.path('local') } }).json('gate')).runs[0].setAside).toContain('neither');

  change(shop, 'local/two/events.jsonl', ['"warm":false', '"warm":true']);
  expect(weights(await shop.json('gate', one.runId, two.runId, 'local/two'))).toEqual({ 'invalid-receipt': 'block' });

  // Naming the good runs hides no failure, and a pass after it leaves a flake.
  const red = await shop.with({ env: { BROKEN: '1' } }).run('-g', 'two');
  expect(await outcome(one.runId, two.runId)).toBe('not-ready');
  change(shop, `.truegreen/runs/${red.runId}/events.jsonl`, ['"status":"failed"', '"status":"passed"']);
  expect(await outcome()).toBe('not-ready');
  change(shop, `.truegreen/runs/${red.runId}/events.jsonl`, ['"status":"passed"', '"status":"failed"']);
  await shop.run('-g', 'two');
  expect(weights(await shop.json('gate'))).toEqual({ flaky: 'risk' });

  change(shop, 'r.json', ['It is so.', 'It is otherwise.']);
  const stale = await shop.json('gate');
  expect([stale.outcome, claims(stale), stale.runs[0].setAside]).toEqual([
    'not-ready',
    { a: 'unproven' },
    expect.stringContaining('r.json'),
  ]);
});

test('it can require a trusted signer, and a merged run keeps its links', async () => {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const signers = `signers: { ci: ${JSON.stringify(publicKey.export({ type: 'spki', format: 'pem' }))} }\ngate: { trusted: true }`;
  const shop = committed({ ...SIMPLE, 'playwright.config.ts': config('fullyParallel: true,') }, signers);
  await shop.run();
  expect((await shop.json('gate')).outcome).toBe('not-ready');
  const ci = shop.with({ env: { TRUEGREEN_SIGNING_KEY: privateKey.export({ type: 'pkcs8', format: 'pem' }) } });
  for (const shard of [1, 2]) await ci.run(`--shard=${shard}/2`, '--out', `local/${shard}`);
  const merged = await ci.json('merge', 'local/1', 'local/2');
  expect(await shop.json('gate', merged.runId)).toMatchObject({ outcome: 'ready', counts: { proven: 1 } });
});

test('risks are weighed by the policy, and a waiver covers only what its giver saw', async () => {
  const flaky = `test('races', ({}, { retry }) => expect(retry).toBe(1));\ntest('is empty', () => {});`;
  const shop = committed({ ...SIMPLE, 'playwright.config.ts': config('retries: 1,') }, 'gate: { flaky: approve }');
  shop.write({ 'b.spec.ts': spec(flaky) });
  await shop.json('accept', '--all');
  await shop.run('--warm');
  await shop.cli('cancel', '--standby');
  const waiting = await shop.json('gate');
  expect([waiting.exit, weights(waiting)]).toMatchObject([
    3,
    { flaky: 'approve', 'accepted-reasons': 'risk', 'uncommitted-tests': 'risk' },
  ]);
  const { command } = waiting.reasons[0];
  expect((await shop.cli('gate')).stdout).toContain(`$ npx ${command}`);

  const refusal = async (...words) => (await shop.json('approve', 'waiver', ...words)).error?.message;
  expect(await refusal('flaky')).toContain('--expires');
  expect(await refusal('flaky@00000000', '--expires', '1d')).toContain('no longer');
  expect(await refusal('uncommitted-tests', '--expires', '1d')).toContain('No waiver');
  const [file] = (await shop.json(...command.split(' ').slice(1))).files;
  shop.commit();
  const waived = await shop.json('gate');
  expect([waived.outcome, weights(waived).flaky, weights(waived)['uncommitted-tests']]).toEqual([
    'ready-with-risks',
    'risk',
    undefined,
  ]);
  expect(Object.keys(waived.files)).toContain(file);

  expect((await shop.cli('export', 'junit')).stdout).toMatch(
    /truegreen.gate" value="ready-with-risks[^]*The release gate/,
  );
  expect((await shop.cli('report', '--markdown')).stdout).toMatch(
    /Release gate: ready-with-risks[^]*R\/a \| proven \| one/,
  );
  shop.write({ [file]: JSON.stringify({ ...JSON.parse(shop.read(file)), expiresAt: '2020-01-01T00:00:00Z' }) });
  expect((await shop.json('gate')).outcome).toBe('waiting');
  expect(JSON.parse((await shop.cli('export', 'ctrf')).stdout).results.tests[0]).toMatchObject({
    name: 'The release gate',
    status: 'failed',
  });
  expect((await shop.cli('export', 'sarif')).stdout).toContain('"gate/flaky"');
});

test('approvals and proofs are bound to the text, also of a file outside the source', async () => {
  const text = (description) => written(requirement('R', [{ id: 'a', description }], { draftedBy: 'agent' }));
  const shop = committed({
    ...SIMPLE,
    'r.json': null,
    'truegreen.config.yaml': 'requirements: [local]',
    'local/r.yml': text('One.'),
  });
  await shop.run();
  expect((await shop.json('gate')).outcome).toBe('waiting');
  await shop.json('approve', 'requirement', 'R');
  fs.writeFileSync(shop.path('local/r.yml'), `\ufeff${text('One.').replaceAll('\n', '\r\n')}`, 'utf16le');
  expect((await shop.json('gate')).outcome).toBe('ready');
  shop.write({ 'local/r.yml': text('Two.') });
  expect(weights(await shop.json('gate'))).toEqual({
    'claim-unproven:R/a': 'block',
    'assumed-requirements': 'approve',
  });
});

test('a run can be of a requirement, or of what changed, and says why each test is in it', async () => {
  const tests = ['A', 'B'].map((id) => `// @requirement ${id}\ntest('of ${id}', () => { ${OK} });`);
  const computed = `test('computed', { annotation: { type: 'claim', description: 'B/'.concat('b') } }, () => { ${OK} });`;
  const shop = committed({
    'r.json': written(requirement('A', ['a']), requirement('B', ['b', 'gone'])),
    'a.spec.ts': spec([...tests, computed].join('\n')),
  });
  const chosen = (run) =>
    run.chosen.map(({ test: id, why }) => `${run.tests.find((it) => it.id === id).title}: ${why}`);
  const ofA = await shop.run('--requirement', 'A');
  expect([ofA.full, ofA.tests.length, chosen(ofA)]).toEqual([false, 1, ['of A: it links to requirement A']]);
  await shop.run();
  expect((await shop.run('--regression')).error.code).toBe('nothing-chosen');
  shop.write({ 'r.json': written(requirement('A', ['a']), requirement('B', ['b'])) });
  const why = 'requirement B has changed since the last full run that passed';
  expect(chosen(await shop.run('--regression'))).toEqual([`of B: ${why}`, `computed: ${why}`]);
  const { findings } = await shop.json('assess', '--since', 'HEAD');
  expect(findings.filter(({ level }) => level === 'block').map(({ message }) => message)).toEqual([
    'The claim B/gone is gone.',
  ]);
});

test('no requirements is no coverage, and a mistake has its file and line', async () => {
  const shop = project({ 'a.spec.ts': SIMPLE['a.spec.ts'] });
  await shop.run();
  expect(weights(await shop.json('gate'))).toEqual({ 'no-requirements': 'risk', 'uncommitted-tests': 'risk' });
  const skeleton = (await shop.cli('init', 'requirement')).stdout;
  shop.write({ 'r/a.yaml': skeleton });
  expect((await shop.json('gate', '--requirements', 'r')).reasons.at(-2).command).toMatch(
    /checkout@\w{8} --requirements r$/,
  );
  shop.write({ 'r/b.yaml': skeleton });
  const error = async (...words) => (await shop.json(...words)).error;
  expect(await error('gate', '--requirements', 'r')).toMatchObject({
    location: { file: 'r/b.yaml', line: 5 },
    message: expect.stringContaining('r/a.yaml:5'),
  });
  shop.write({ 'r/b.yaml': 'id: b\nclaim: []' });
  expect(await error('assess', '--requirements', 'r')).toMatchObject({
    location: { line: 2 },
    help: expect.stringContaining('`claims`'),
  });
  expect((await error('run', '--requirements', 'r/a.yaml', '--requirement', 'chekout')).help).toContain('`checkout`');
  expect((await error('approve', 'claim', 'stored', '--requirements', 'r/a.yaml')).message).toContain('not manual');
  expect((await error('gate', '--requirements', 'none')).code).toBe('bad-argument');
});

test('test data that was not removed is a risk until `cleanup` has removed it', async () => {
  const hook = `testData:
  thing:
    effect: test-data
    create: { command: [echo, '\${id}'] }
    remove: { command: [test, -f, local/may, -a, -n, '\${id}'] }`;
  const makes = `import { test, expect } from 'truegreen/playwright';
test('makes', async ({ testData }) => expect((await testData.create('thing')).id).toMatch(/^tg/));`;
  const shop = committed({ ...SIMPLE, 'b.spec.ts': makes }, hook);
  await shop.run();
  expect(weights(await shop.json('gate'))).toEqual({ 'unfinished-cleanup': 'risk' });
  shop.write({ 'local/may': '' });
  await shop.json('cleanup');
  expect((await shop.json('gate')).outcome).toBe('ready');
});

test('a reused server, a gap and a surviving fault are risks, under the profile that is asked for', async () => {
  const url = await serve({
    '/': `<h1>Shop</h1><script>fetch('/api/cart'); new WebSocket('ws://' + location.host)</script>`,
  });
  const shop = committed(
    {
      'playwright.config.ts': config(`webServer: { command: 'false', url: '${url}', reuseExistingServer: true },`),
      'r.json': written(requirement('R', ['a'])),
      'a.spec.ts': spec(`test('one', async ({ page }) => {
        await page.goto('/', { waitUntil: 'networkidle' });
        // @claim a
        await expect(page.getByRole('heading')).toHaveText('Shop');
      });`),
    },
    `profiles:\n  frozen: { baseUrl: '${url}', readOnly: true }\n  other: { baseUrl: '${url}', tier: staging }\n`,
  );
  await shop.run('--profile', 'frozen');
  await shop.json('prove', '--profile', 'frozen', '--faults', 'abort');
  expect(weights(await shop.json('gate', '--profile', 'frozen'))).toEqual({
    'evidence-gaps': 'risk',
    'reused-server': 'risk',
    'surviving-faults': 'risk',
  });
  expect((await shop.json('gate', '--profile', 'other')).outcome).toBe('not-ready');
});
