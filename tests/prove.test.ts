import { expect, test } from 'vitest';
import { olderPlaywright } from '../scripts/playwrights.mjs';
import { backend, results } from './support/backend';
import { connect } from './support/mcp';
import { codes, passing, project } from './support/project';
import { variants } from './support/variants.ts';

const SAVE = `await page.goto('/'); await page.getByRole('button').click();
  await expect(page.getByRole('status')).toHaveText('Saved');`;
const RESET = `test.beforeEach(({ request }) => request.delete('/api/notes'));`;
const PAIR = `${RESET}
test('weak', async ({ page }) => { ${SAVE} });
test('strong', async ({ page }) => { ${SAVE}
  await page.reload();
  await expect(page.getByRole('listitem')).toHaveText(['Milk']);
});`;

test('a lost write survives the weak test, in one process, and the record is signed', async () => {
  const files = {
    'setup.ts': `import fs from 'node:fs'; export default () => fs.appendFileSync(process.env.HOME + '/starts', 'x');`,
  };
  const app = await backend({ notes: PAIR }, { files, settings: `globalSetup: './setup.ts', retries: 2,` });
  const proof = await app.json('prove', '--faults', 'lost-write');
  expect(proof).toMatchObject({ exit: 1, outcome: 'failed', counts: { caught: 1, survived: 1, score: 0.5 } });
  expect(proof.faults).toMatchObject([
    { result: 'survived', message: 'passes although `POST /api/notes` never reached the server' },
    { result: 'caught', assertion: 'toHaveText', location: { file: 'notes.spec.ts', line: 9 } },
  ]);
  expect(proof.tests).toMatchObject([
    { title: 'weak', score: 0, caughtNothing: true },
    { title: 'strong', score: 1 },
  ]);
  expect([proof.stderr, app.read('../home/starts')]).toEqual([expect.stringMatching(/2 faults on 2 tests takes/), 'x']);
  const trials = app.events({ runId: proof.runs[0] }).filter(({ kind }) => kind === 'trial-ended');
  expect(trials.filter(({ fault }) => fault).map(({ fault }) => fault)).toEqual(proof.faults.map(({ id }) => id));

  expect(await app.json('verify', proof.proveId)).toMatchObject({
    exit: 0,
    record: { kind: 'prove', outcome: 'failed' },
  });
  expect((await app.json('history')).runs).toEqual([]);
  app.write({ [proof.report]: app.read(proof.report).replace('"survived",', '"caught",') });
  expect((await app.json('verify', proof.proveId)).outcome).toBe('invalid');
});

test("each kind is delivered past the test's own routes, and other bytes stay whole", async () => {
  const app = await backend({
    routes: `const PRICE = "fetch('/api/packed').then((it) => it.text()).then((text) => (out.value = JSON.parse(text).price + (text.includes(':12345678901234567890123') ? '' : 'harmed')))";
test('continues', async ({ page, context }) => {
  await context.route('**/*', (route) => route.abort());
  await context.unrouteAll();
  await page.route('**/api/packed', (route) => route.continue());
  await open(page, PRICE);
  await expect(page.getByRole('status')).toHaveText('42');
});`,
  });
  const proof = await app.json('prove', '--min-caught', '100%');
  const kinds = ['500', '401', 'abort', 'delay', 'empty', 'malformed', 'price changed', 'price dropped'];
  expect(results(proof).continues).toEqual(Object.fromEntries(kinds.map((it) => [`GET /api/packed ${it}`, 'caught'])));
  expect(proof.exit).toBe(0);
  const failures = app.events({ runId: proof.runs[0] }).flatMap(({ failure }) => failure?.message ?? []);
  expect(failures.find((message) => message.includes('"52'))).not.toContain('harmed');
});

const WAYS = {
  ways: `${RESET}
test('mocks', async ({ page }) => {
  await page.route('**/api/notes', (route) => route.fulfill({ json: ['Mocked'] }));
  await page.goto('/');
  await expect.poll(() => page.getByRole('listitem').allTextContents()).toEqual(['Mocked']);
});
test('relays', async ({ page }) => {
  await page.route('**/api/notes', async (route) => route.fulfill({ response: await route.fetch() }));
  ${SAVE}
  expect(await (await page.request.get('/api/notes')).json()).toEqual(['Milk']);
});
test('only acts', async ({ page }) => {
  await open(page, "call('/api/user').then(() => show(['Go']))");
  await page.getByText('Go').click();
  await expect(page.getByRole('heading')).toBeVisible();
});`,
};

test.each(variants(['current'], ['1.56.0']))('mocks, relays and `request` calls, on Playwright %s', async (version) => {
  const app = await backend(WAYS, { packages: version === 'current' ? undefined : olderPlaywright(version) });
  const proof = await app.json('prove', '--faults=lost-write,empty', '--faults=abort');
  expect(results(proof)).toEqual({
    mocks: { 'GET /api/notes abort': 'caught', 'GET /api/notes empty': 'caught' },
    relays: {
      'GET /api/notes abort': 'broke',
      'GET /api/notes empty': 'caught',
      'POST /api/notes lost-write': 'caught',
      'POST /api/notes abort': 'caught',
      'POST /api/notes empty': 'survived',
    },
    'only acts': { 'GET /api/user abort': 'broke' },
  });
  expect(proof.exit).toBe(1);
});

test('noise is left out, operations are told apart, and odd bodies are passed on', async () => {
  const app = await backend({
    noise: `test('busy', async ({ page }) => {
  await open(page, \`
    fetch(location.origin.replace('127.0.0.1', 'localhost') + '/api/mine');
    fetch('https://ads.example.com/bid');
    for (const name of ['image', 'huge', 'stream', 'secret?token=hunter2']) await fetch('/api/' + name);
    await call('/graphql', { query: 'query Me { me }' });
    await call('/graphql', { query: 'mutation Pay { pay }' });
    for (let beat = 0; beat < 4; beat++) await call('/api/beat').then(() => new Promise((go) => setTimeout(go, 30)));
    out.value = 'Done';\`);
  await expect(page.getByRole('status')).toHaveText('Done');
});
test.beforeEach(({ page }) => page.route('https://ads.example.com/**', (route) => route.fulfill({ json: [1] })));`,
  });
  const proof = await app.json('prove', '--faults', 'lost-write,empty', '--exclude', '/secret', '--min-caught=0.5');
  expect(results(proof).busy).toEqual({
    'POST /graphql (Me) empty': 'survived',
    'POST /graphql (Pay) lost-write': 'survived',
    'POST /graphql (Pay) empty': 'survived',
  });
  expect(proof.leftOut).toEqual([
    { request: 'GET /api/beat', why: 'polling' },
    { request: 'GET /api/secret', why: 'excluded' },
    { request: 'GET ads.example.com/bid', why: 'third-party' },
  ]);
  const marks = proof.endpoints.flatMap(({ request, notMutated }) => (notMutated ? `${request} ${notMutated}` : []));
  expect(marks).toEqual(
    expect.arrayContaining(['GET /api/huge huge', 'GET /api/image binary', 'GET /api/stream streamed']),
  );
});

test('no failure is laid to a fault that did not cause it', async () => {
  const LAST = `expect((await request.get('/api/ping')).headers()).toHaveProperty('content-type')`;
  const app = await backend(
    {
      // Fails in any worker that has run it before.
      named: `const text = 'Note ' + Math.random();
test('makes up a name once', async ({ request }) => {
  const response = await request.post('/api/notes', { data: { text } });
  expect(response.status()).not.toBe(409);
});`,
      // Shows its own rows well after the cut wait would have ended.
      slow: `test('falls back', async ({ page }) => {
  await open(page, "call('/api/ping').catch(() => new Promise((go) => setTimeout(go, 2000))).then(() => (out.value = 'Ready'))");
  await expect(page.getByRole('status')).toHaveText('Ready');
});`,
      serial: `test.describe.configure({ mode: 'serial' });
let token;
test('logs in', () => expect((token = process.pid)).toBeGreaterThan(0));
test('uses the login', async ({ request }) => { expect(token).toBeGreaterThan(0); ${LAST}; });`,
    },
    { settings: 'workers: 2,' },
  );
  const proof = await app.json('prove', '--faults', 'status');
  const survive = (request) => ({ [`${request} 500`]: 'survived', [`${request} 401`]: 'survived' });
  expect(results(proof)).toEqual({
    'makes up a name once': survive('POST /api/notes'),
    'falls back': survive('GET /api/ping'),
    'logs in': {},
    'uses the login': survive('GET /api/ping'),
  });
});

test('a made-up answer that fails a test by itself is no catch', async () => {
  const saving = (title, script, more = '') => `test('${title}', async ({ page, baseURL }) => {
  await open(page, "${script}.then((text) => (out.value = text))");
  await expect(page.getByRole('status')).toHaveText('Saved');
  ${more}
});`;
  const POST = `call('/api/notes', { text: 'Milk' }).then((it) => it.count && 'Saved')`;
  const CONTROLLED = `navigator.serviceWorker.register('/worker.js'); await new Promise((go) => (navigator.serviceWorker.oncontrollerchange = go));`;
  const app = await backend({
    saves: [
      RESET,
      saving('redirected', `fetch('/api/moved', { method: 'POST' }).then((it) => it.redirected && 'Saved')`),
      saving('through a worker', CONTROLLED + POST),
      saving('asks unseen', POST, `expect(await (await fetch(baseURL + '/api/notes')).json()).toEqual(['Milk']);`),
    ].join('\n'),
  });
  expect(results(await app.json('prove', '--faults', 'lost-write'))).toEqual({
    redirected: { 'POST /api/moved lost-write': 'not-delivered' },
    'through a worker': { 'POST /api/notes lost-write': 'survived' },
    'asks unseen': { 'POST /api/notes lost-write': 'caught' },
  });
});

test('tests that write never run beside another, and teardown waits for the trials', async () => {
  const log = `const log = (word) => require('node:fs').appendFileSync(process.env.HOME + '/log', word + ' ');`;
  const writer = (name) => `${log} test('${name}', async ({ request }) => {
  log('in');
  const response = await request.post('/api/notes', { data: { text: Math.random() } });
  await new Promise((go) => setTimeout(go, 100));
  log('out');
  await expect(response).toBeOK();
});`;
  const projects = `workers: 2, projects: [{ name: 'up', testMatch: 'up.spec.ts', teardown: 'down' },
    { name: 'down', testMatch: 'down.spec.ts' }, { name: 'app', testMatch: '?.spec.ts', dependencies: ['up'] }],`;
  const [up, down] = ['up', 'down'].map((word) => `${log} test('${word}', () => log('${word}'));`);
  const app = await backend({ a: writer('a'), b: writer('b'), up, down }, { settings: projects });
  const proof = await app.json('prove', '--faults', 'status,lost-write', '--min-caught', '70');
  expect(proof).toMatchObject({ exit: 1, counts: { caught: 4, survived: 2 }, tests: [{ caught: 2 }, { caught: 2 }] });
  expect(app.read('../home/log')).toMatch(/^up ((in|out) ){4}(in out ){10,}down $/);
});

test('a red, flaky or unrepeatable baseline, and one with no request, give no answer', async () => {
  const CALL = `await expect(await request.get('/api/notes')).toBeOK();`;
  const app = await backend({
    red: `test('red', async ({ request }) => { ${CALL} expect(process.pid).toBe(0); });`,
    flaky: `const fs = require('node:fs');
test('flaky', async ({ request }) => { ${CALL}
  fs.appendFileSync(process.env.HOME + '/runs', 'x');
  expect(fs.statSync(process.env.HOME + '/runs').size % 2).toBe(1);
});`,
    once: `test('once', async ({ request }) => expect(await request.post('/api/notes', { data: { text: 'a' } })).toBeOK());`,
  });
  expect(await app.json('prove', 'red')).toMatchObject({ exit: 3, faults: [], failures: [{ class: 'assertion' }] });
  const unsteady = await app.json('prove', 'flaky', 'once');
  expect([unsteady.exit, codes(unsteady), unsteady.counts.caught]).toEqual([3, ['flaky-test', 'not-repeatable'], 0]);

  const plain = project({ 'a.spec.ts': passing('adds') });
  expect(await plain.json('prove')).toMatchObject({ exit: 3, reasons: [{ code: 'nothing-delivered' }] });
  const wrong = await plain.json('prove', '--faults', 'lost-writes');
  expect(wrong).toMatchObject({ exit: 2, error: { help: expect.stringContaining('`lost-write`') } });
});

test('the deadline ends the trials, and an agent is told of the survivors', async () => {
  const app = await backend({
    api: `test('lenient', async ({ request }) => expect((await request.get('/api/packed')).status()).toBeGreaterThan(0));`,
    stuck: `test('stuck', async ({ request }) => {
  if (!(await request.get('/api/notes')).ok()) await new Promise(() => {});
  expect(process.pid).toBeGreaterThan(0);
});`,
  });
  const { call } = await connect(app);
  const [stopped, told] = [
    await app.json('prove', 'stuck', '--deadline', '8s'),
    await call('prove', { args: ['api'], faults: ['status'] }),
  ];
  expect([stopped.exit, codes(stopped), stopped.counts.caught]).toEqual([3, ['interrupted'], 0]);
  expect(told).toMatchObject({
    outcome: 'failed',
    caughtNothing: ['lenient'],
    survivors: [{ code: 'status', count: 2 }],
  });
  expect(told.text).toContain('passes although `GET /api/packed` answered 500');
});
