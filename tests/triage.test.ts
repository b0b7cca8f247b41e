import fs from 'node:fs';
import { expect, test } from 'vitest';
import { connect } from './support/mcp.ts';
import { config, freePort, passing, project, spec } from './support/project.ts';
import { change, learnedShop, shop, site } from './support/site.ts';

const causes = ({ groups }) => groups.map(({ cause, tests }) => [cause, tests.length]);
const storedRuns = (store) => fs.readdirSync(store.path('.truegreen/runs')).length;

test('tells drift from a bug by running again, changes no file, and a test with both is a bug', async () => {
  const store = await learnedShop();
  expect(await store.json('triage')).toMatchObject({ exit: 0, outcome: 'passed', groups: [] });

  change(store, 'app/index.html', ['Place order', 'Place my order']);
  await store.run();
  const unsure = await store.json('triage', '--no-rerun');
  expect([causes(unsure), unsure.groups[0].missing]).toEqual([[['undecided', 2]], [expect.stringContaining('rerun')]]);
  const drift = await store.json('triage');
  expect([drift.exit, drift.outcome, causes(drift)]).toEqual([0, 'failed', [['drift', 2]]]);
  expect(drift.groups[0].because.at(-1).message).toContain('Changed since: app/index.html');
  expect(store.read('tests/checkout.ts')).toContain('Place order');
  const before = storedRuns(store);
  expect([(await store.json('triage')).groups, storedRuns(store)]).toEqual([drift.groups, before]);
  expect((await store.json('heal', '--from', drift.groups[0].healId)).outcome).toBe('proposed');

  change(store, 'app/index.html', ['++count', '--count']);
  expect((await store.json('triage', '--no-rerun')).groups).toEqual(drift.groups);
  await store.run();
  expect(causes(await store.json('triage'))).toEqual([['product-bug', 2]]);
});

test('tests behind one broken login are one group, and one of them is run again', async () => {
  const visits = Array.from(
    { length: 13 },
    (_, row) => `test('order ${row}', async ({ page }) => {
  await page.goto('/');
  await expect(page.getByText('Order ${row}.')).toBeVisible({ timeout: 300 });
});`,
  );
  const store = await site({
    'app/index.html': visits.map((_, row) => `<p>Order ${row}.`).join(''),
    'app/login.html': '<h1>Sign in</h1><input type="password" aria-label="Password">',
    'tests/orders.spec.ts': spec(visits.join('\n')),
  });
  await store.run();
  store.write({ 'app/index.html': '<meta http-equiv="refresh" content="0; url=/login">' });
  await store.run();
  const triage = await store.json('triage');
  expect([causes(triage), triage.groups[0].message]).toEqual([
    [['product-bug', 13]],
    expect.stringContaining('/login'),
  ]);
  const { runs } = await store.json('heal', '--from', 'last');
  expect(store.events({ runId: runs[0] }).filter(({ kind }) => kind === 'test-planned')).toHaveLength(1);
});

test('names the environment, the test, a flake and a doubt', async () => {
  const store = project({
    'playwright.config.ts': config('retries: 1,'),
    'a.spec.ts': spec(`test('is refused', ({ request }) => request.get('http://127.0.0.1:${await freePort()}'));
test('misspells', () => expect(totl).toBe(1));
test('races', ({}, { retry }) => expect(retry).toBe(1));
test('checks nothing', () => {});`),
  });
  await store.run();
  const { groups, tests } = await store.json('triage', '--no-rerun');
  expect(groups.map((it) => [tests.find(({ id }) => id === it.tests[0]).title, it.cause])).toEqual([
    ['is refused', 'environment'],
    ['misspells', 'test-bug'],
    ['checks nothing', 'test-bug'],
    ['races', 'flaky'],
  ]);
  store.write({ 'a.spec.ts': passing('adds') + 'test(' });
  await store.run();
  expect((await store.cli('triage')).stdout).toMatch(/test-bug .*SyntaxError[^]*UNPROVEN {2}1 cause/);
});

test('an agent’s opinion must cite what exists, is signed and labelled, and changes nothing', async () => {
  const store = await shop();
  change(store, 'app/index.html', ['/api/orders', '/api/orders?status=500'], ['++count', 'count']);
  const run = await store.run();
  const { call } = await connect(store);
  const first = await call('triage');
  expect([first.groups[0].count, first.text]).toEqual([
    2,
    expect.stringMatching(/product-bug ×2[^]*request-2: POST .* → 500/),
  ]);

  const opinion = { test: 'orders once', cause: 'flaky', confidence: 'high', why: 'It is a fluke.' };
  expect(await call('triage', { ...opinion, cite: ['request-9'] })).toMatchObject({
    isError: true,
    text: expect.stringContaining('unknown-evidence'),
  });
  expect((await call('triage', opinion)).isError).toBe(true);
  const { record } = await call('triage', { ...opinion, cite: ['request-2'] });
  expect(await store.json('verify', record)).toMatchObject({ outcome: 'valid', runs: [{ runId: run.runId }] });

  const triage = await store.json('triage');
  const digests = store.statement(run).predicate.evidence.map(({ sha256 }) => sha256);
  expect([triage.outcome, causes(triage), (await store.json('result')).exit]).toEqual([
    'failed',
    [['product-bug', 2]],
    1,
  ]);
  expect(triage.groups[0].opinions).toMatchObject([
    { by: 'agent', cause: 'flaky', packDigest: expect.toBeOneOf(digests) },
  ]);
  await store.run();
  expect((await store.json('triage')).groups[0].opinions).toEqual([]);
});
