// Profiles, and the guard on what really leaves.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { listener } from './support/listener.ts';
import { connect } from './support/mcp.ts';
import { byTitle, codes, config, passing, project, spec, statuses } from './support/project.ts';
import { variants } from './support/variants.ts';

const production = (url, more = '') => ({
  'truegreen.config.yaml': `profiles:\n  live:\n    baseUrl: ${url}\n    tier: production\n    readOnly: true\n    ${more}\n`,
});

const inPage = (script) => `await page.evaluate(async () => void (await (${script})?.catch?.(() => {})));`;
const form = (action, target = '') =>
  inPage(
    `document.body.appendChild(Object.assign(document.createElement('form'), { method: 'post', action: '${action}', target: '${target}' })).submit()`,
  );

/** Each writes to the path of its own name. `OTHER` is another site, whose frames get a process of their own. */
const WAYS = {
  form: form('/form'),
  popup: form('/popup', '_blank'),
  fetch: inPage(`fetch('/fetch', { method: 'DELETE' })`),
  xhr: inPage(
    `(() => { const it = new XMLHttpRequest(); it.open('PUT', '/xhr', false); try { it.send('a'); } catch {} })()`,
  ),
  beacon: inPage(`navigator.sendBeacon('/beacon', 'a')`),
  unload: `${inPage(`onpagehide = () => navigator.sendBeacon('/unload')`)} await page.goto('/next');`,
  frame: `await page.setContent('<iframe src="OTHER/framed"></iframe>');`,
  window: inPage(`open('/opened')`),
  worker: inPage(`new Worker('/worker.js')`),
  'service-worker': inPage(`navigator.serviceWorker.register('/service-worker.js')`),
  redirect: inPage(`fetch('/to?/redirect', { method: 'POST' })`),
  request: `await request.patch('/request').catch(() => {});`,
  'request-redirect': `await request.post('/to?/request-redirect').catch(() => {});`,
  'page-request': `await page.request.post('/page-request').catch(() => {});`,
  'route-continue': `await page.route('**/a', (route) => route.continue({ method: 'POST', url: baseURL + '/route-continue' })); ${inPage(`fetch('/a')`)}`,
  'route-fetch': `await context.route('**/route-fetch', (route) => route.fetch().then((response) => route.fulfill({ response }), () => route.abort())); ${inPage(`fetch('/route-fetch', { method: 'POST' })`)}`,
  unrouted: `await context.route('**/*', (route) => route.fallback()); await context.unrouteAll(); ${inPage(`fetch('/unrouted', { method: 'POST' })`)}`,
  'own-browser': `{ const own = await playwright.chromium.launchPersistentContext('', { baseURL }); const page = await own.newPage(); await page.goto('/');
    ${inPage(`fetch('/own-browser', { method: 'POST' })`)} await own.close(); }`,
};

async function writingSuite(options) {
  const post = (to) => `fetch('${to}', { method: 'POST' })`;
  const app = await listener({
    '/heard': (_, response) => response.end(`${app.writes()},`),
    '/framed': `<script>${post('/frame')}</script>`,
    '/opened': `<script>${post('/window')}</script>`,
    '/worker.js': post('/worker'),
    '/service-worker.js': post('/service-worker'),
  });
  const each = ([way, body]) => `test('${way}', async ({ page, context, request, playwright, baseURL }) => {
    expect((await page.goto('/')).ok()).toBe(true);
    ${body.replace('OTHER', app.url.replace('127.0.0.1', 'localhost'))}
    // The write has either arrived or been stopped.
    const { existsSync, readdirSync, readFileSync } = require('node:fs');
    const isNamed = () => existsSync('.truegreen') && readdirSync('.truegreen/runs').some((id) => readFileSync('.truegreen/runs/' + id + '/events.jsonl', 'utf8').includes('/${way} was stopped'));
    await expect.poll(async () => isNamed() || (await (await request.get('/heard')).text()).includes('/${way},')).toBe(true);
  });`;
  const shop = project(
    { 'a.spec.ts': spec(Object.entries(WAYS).map(each).join('\n')), ...production(app.url, 'harmless: [POST /to]') },
    options,
  );
  return [shop, app];
}

async function stopsEveryWay(shop, app) {
  const run = await shop.run('--profile', 'live');
  expect(app.writes()).toEqual(['POST /to', 'POST /to']);
  expect([run.exit, run.failures]).toEqual([3, []]);
  const named = byTitle(
    run,
    run.reasons,
    ({ code, message }) => `${code} ${/\/([\w-]+) was stopped/.exec(message)?.[1]}`,
  );
  expect(named).toEqual(Object.fromEntries(Object.keys(WAYS).map((way) => [way, `request-stopped ${way}`])));
}

test('under a read-only profile no write leaves, by any way, and each is named', async () => {
  const [shop, app] = await writingSuite();
  const plain = await shop.with({ env: { PLAYWRIGHT_TEST_BASE_URL: app.url } }).playwright();
  expect(plain.exit, plain.stdout).toBe(0);
  expect(app.writes().filter((write) => write !== 'POST /to')).toHaveLength(Object.keys(WAYS).length);
  app.heard.length = 0;
  await stopsEveryWay(shop, app);
});

test.for(variants([], ['1.56.0', '1.61.1']))('the same under Playwright %s', async (version) => {
  const packages = path.resolve(`node_modules/.cache/playwright-${version}/node_modules`);
  await stopsEveryWay(...(await writingSuite({ packages })));
});

test('a failure after a stopped request is not the app’s, and any other still is', async () => {
  const app = await listener();
  const fails = `expect(process.pid).toBe(0)`;
  const shop = project({
    ...production(app.url),
    'a.spec.ts': spec(`test('saves', async ({ page }) => {
        await page.goto('/');
        expect(await page.evaluate(() => fetch('/orders?card=4242', { method: 'POST' }).then(() => 'saved', String))).toBe('saved');
      });
      test('broken', () => ${fails});`),
    'b.spec.ts': spec(`test.beforeAll(({ request }) => request.post('/seed').catch(() => {}));
      test('first', () => expect(process.pid).not.toBe(0));
      test('needs the seed', () => ${fails});`),
  });
  const run = await shop.run('--profile', 'live');
  expect(byTitle(run, run.failures, (it) => it.class)).toEqual({
    saves: 'environment',
    broken: 'assertion',
    'needs the seed': 'environment',
  });
  expect(run.reasons[0].message).toBe(
    `POST ${app.url}/orders was stopped before it left, because the profile live is read-only.`,
  );

  const { call } = await connect(shop);
  const reply = await call('run', { profile: 'live', args: ['-g', 'saves'], warm: false });
  expect([reply.outcome, reply.next]).toEqual(['unproven', expect.stringContaining('Only a person')]);
  expect([(await shop.json('accept', 'request-stopped')).error.code, app.writes()]).toEqual(['cannot-accept', []]);
});

test('an honest read-only run is green, and its receipt names the profile', async () => {
  const app = await listener();
  const shop = project({
    ...production(app.url, 'harmless: [POST /login, GraphQL /graphql]\n    drop: [POST /stats/**]'),
    'playwright.config.ts': config(`globalSetup: './login.ts', projects: [{ use: { baseURL: 'http://127.0.0.1:9' } }]`),
    'login.ts': `import { request } from '@playwright/test';
      export default async ({ projects }) => {
        const api = await request.newContext({ baseURL: projects[0].use.baseURL });
        await api.post(process.env.SET_UP ?? '/login').catch(() => {});
      };`,
    'a.spec.ts': spec(`test('reads', async ({ page }) => {
      await page.route('**/orders', (route) => route.fulfill({ status: 201 }));
      await page.goto('/');
      const post = (url, body) => page.evaluate(([url, body]) => fetch(url, { method: 'POST', body }).then((it) => it.status, () => 0), [url, body]);
      expect([await post('/graphql', '{"query":"{ me }"}'), await post('/orders'), await post('/stats/a/b')]).toEqual([200, 201, 0]);
    });`),
  });
  const run = await shop.run('--profile', 'live');
  expect([run.outcome, run.reasons, app.writes()]).toEqual(['passed', [], ['POST /login', 'POST /graphql']]);
  const profile = { name: 'live', tier: 'production', baseUrl: app.url, readOnly: true };
  expect(shop.statement(run).predicate).toMatchObject({ profile, appServer: 'external' });
  // What passed there was deployed, and need not be the code that is here.
  expect((await shop.json('verify', '--fresh')).outcome).not.toBe('valid');

  const seeded = await shop.with({ env: { SET_UP: '/seed' } }).run('--profile', 'live');
  expect([seeded.reasons, app.writes()]).toMatchObject([
    [{ code: 'request-stopped', test: null }],
    expect.not.arrayContaining(['POST /seed']),
  ]);
});

test('a spec that goes to an address of its own is named, unless the profile has that origin', async () => {
  const [app, admin, other] = await Promise.all([listener(), listener(), listener()]);
  const visiting = (baseURL) =>
    spec(`test.use({ baseURL: '${baseURL}' });
      test('reads', async ({ request }) => expect(await request.get('/')).toBeOK());`);
  const shop = project({
    ...production(app.url, `origins: ['${admin.url}']`),
    'a.spec.ts': visiting(`${app.url}/shop/`),
    'b.spec.ts': visiting(admin.url),
    'c.spec.ts': visiting(other.url),
  });
  expect(await shop.run('--profile', 'live')).toMatchObject({
    outcome: 'passed',
    notObserved: [`the profile's app, in tests that have ${other.url} as their own baseURL`],
  });
});

test('headers go to the app’s own origins and no other, also across a redirect', async () => {
  const [app, api, other] = [await listener(), await listener(), await listener()];
  const shop = project({
    'truegreen.config.yaml': `profiles:\n  default:\n    baseUrl: ${app.url}\n    origins: ['${api.url}/']\n    headers: { X-Pass: '\${ENV:GATE}' }`,
    '.env.local': 'GATE=open-sesame\n',
    'a.spec.ts': spec(`test('visits', async ({ page, request }) => {
      await page.route('**/*', (route) => route.continue({ headers: { ...route.request().headers(), 'x-own': '1' } }));
      for (const url of ['/', '${api.url}/', '${other.url}/', '/to?${other.url}/', '${other.url}/to?${app.url}/']) {
        await page.goto(url);
        await page.evaluate((url) => fetch(url).catch(() => {}), url);
        await expect(await request.get(url)).toBeOK();
      }
      await expect(await request.post('${api.url}/orders')).toBeOK();
    });`),
  });
  expect((await shop.run()).outcome).toBe('passed');
  const passes = ({ heard }) => [...new Set(heard.map(({ headers }) => headers['x-pass']))];
  expect([app, api, other].map(passes)).toEqual([['open-sesame'], ['open-sesame'], [undefined]]);
  expect((await shop.json('verify', '--fresh')).outcome).toBe('valid');
});

test('a remote browser is guarded too', async () => {
  const app = await listener();
  const shop = project({
    ...production(app.url),
    'a.spec.ts': spec(`test('afar', async ({ playwright, baseURL, launchOptions }) => {
      const server = await playwright.chromium.launchServer({ ...launchOptions, host: '127.0.0.1' });
      const page = await (await playwright.chromium.connect(server.wsEndpoint())).newPage({ baseURL });
      expect((await page.goto('/')).ok()).toBe(true);
      ${WAYS.fetch} ${WAYS['page-request']}
      await server.close();
    });`),
  });
  expect([codes(await shop.run('--profile', 'live')), app.writes()]).toEqual([
    ['request-stopped', 'request-stopped'],
    [],
  ]);
});

// Only Chromium is installed, so it stands in for the others, once it refuses what only Chromium offers.
test('another browser is guarded through its routes, also where a route does not say whose it is', async () => {
  const app = await listener();
  const shop = project({
    ...production(app.url),
    'a.spec.ts': spec(`test('elsewhere', async ({ playwright, browser, baseURL, launchOptions }) => {
      Object.getPrototypeOf(browser._connection.toImpl(browser)).newBrowserCDPSession = () => Promise.reject(new Error('no'));
      const other = await playwright.chromium.launch(launchOptions);
      const context = await other.newContext({ baseURL });
      const page = await context.newPage();
      expect((await page.goto('/')).ok()).toBe(true);
      ${WAYS.fetch} ${WAYS['route-continue']} ${WAYS.unrouted}
      await page.route('**/unplaced', (route) => Object.assign(route, { _context: undefined }).continue());
      ${inPage(`fetch('/unplaced', { method: 'POST' })`)}
      await other.close();
    });`),
  });
  const run = await shop.run('--profile', 'live');
  const stopped = run.reasons.map(({ message }) => /\/([\w-]+) was stopped/.exec(message)?.[1]);
  expect([stopped.sort(), app.writes()]).toEqual([['fetch', 'route-continue', 'unplaced', 'unrouted'], []]);
  expect(run.notObserved).toContain('redirects and service workers outside Chromium');
});

test('a write to another origin needs a permit that a person recorded and that has not expired', async () => {
  const [app, pay] = [await listener(), await listener()];
  const shop = project({
    'truegreen.config.yaml': `profiles:\n  staging:\n    baseUrl: ${app.url}\n    tier: staging\n`,
    'a.spec.ts': spec(`test('pays', async ({ request }) => {
      await request.delete('/cart');
      await expect(await request.post('${pay.url}/v1/charges/7')).toBeOK();
    });`),
  });
  const stopped = await shop.run('--profile', 'staging');
  expect([stopped.exit, app.writes(), pay.writes()]).toEqual([3, ['DELETE /cart'], []]);
  expect(stopped.reasons[0].help).toContain(`approve permit POST ${pay.url}/v1/charges/7 --profile staging`);

  const approve = (url, effect = 'test-payment', expires = '1h') =>
    shop.json('approve', 'permit', 'POST', url, '--profile=staging', `--effect=${effect}`, `--expires=${expires}`);
  for (const [refused, words] of [
    [await approve(`${pay.url}/*`), 'no wildcard'],
    [await approve(pay.url, 'real-payment'), 'always denied'],
    [await approve(pay.url, 'destructive'), 'always denied'],
    [await approve(pay.url, 'test-data', '1y'), 'at most 90 days'],
  ])
    expect(refused).toMatchObject({ exit: 2, error: { message: expect.stringContaining(words) } });
  expect(shop.has('truegreen')).toBe(false);

  const {
    files: [file],
    permit,
  } = await approve(`${pay.url}/v1/charges`);
  const run = await shop.run('--profile', 'staging');
  expect([statuses(run), run.exit, pay.writes()]).toEqual([{ pays: 'passed' }, 0, ['POST /v1/charges/7']]);
  expect(Object.keys(shop.statement(run).predicate.policy.files)).toContain(file);

  for (const [change, code, line] of [
    [{ expiresAt: '2020-01-01T00:00:00Z' }, 'expired-permit', 8],
    [{ effect: 'destructive' }, 'bad-permit', 6],
    [{ version: 2 }, 'newer-format', 2],
  ]) {
    shop.write({ [file]: `\ufeff${JSON.stringify({ ...permit, ...change }, null, 2)}` });
    expect(await shop.run('--profile', 'staging')).toMatchObject({
      exit: 2,
      error: { code, location: { file, line } },
    });
  }
});

test('an unknown profile or an unset secret stops the run before it starts, with its line and the nearest name', async () => {
  const shop = project({
    'a.spec.ts': passing('a'),
    'truegreen.config.yaml':
      '# ours\nprofiles:\n  staging:\n    baseUrl: http://localhost:9\n    headers:\n      X-Key: ${ENV:STAGING_KEY}\n',
    '.env.local': 'STAGIN_KEY=abcdefgh\n',
  });
  const errors = [await shop.run('--profile', 'stagin'), await shop.run('--profile', 'staging')];
  expect(errors).toMatchObject([
    { exit: 2, error: { code: 'unknown-profile', help: 'Did you mean `staging`?', location: { line: 2 } } },
    { exit: 2, error: { code: 'unset-secret', help: expect.stringContaining('`STAGIN_KEY`?'), location: { line: 6 } } },
  ]);
  expect(shop.has('.truegreen/runs') ? fs.readdirSync(shop.path('.truegreen/runs')) : []).toEqual([]);
  expect(await shop.run()).toMatchObject({ exit: 0 });
});
