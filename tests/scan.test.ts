import { once } from 'node:events';
import http from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from './support/mcp';
import { isOf, PLANTED, plantedSite, SECRET } from './support/planted.mjs';
import { config, freePort, project, statuses } from './support/project';

async function planted() {
  const site = await plantedSite();
  onTestFinished(site.close);
  return site;
}

/** `routes` are HTML, or functions that answer. */
async function serve(routes, host = '127.0.0.1') {
  const heard = [];
  const server = http.createServer((request, response) => {
    heard.push(`${request.method} ${request.url}`);
    const route = routes[request.url] ?? ((_, it) => it.writeHead(404).end());
    if (typeof route === 'function') return route(request, response);
    return response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(route);
  });
  onTestFinished(() => (server.closeAllConnections(), void server.close()));
  await once(server.listen(0, host), 'listening');
  return { heard, at: `${host}:${server.address().port}` };
}

const redirect = (location) => (_, response) => response.writeHead(302, { location }).end();
const ids = ({ findings }) => findings.map(({ id }) => id).sort();

test('each planted problem is found under a lasting id, and its spec fails until it is mended', async () => {
  const [site, moved] = [await planted(), await planted()];
  const settings = `expect: { timeout: 300 }, projects: [{ use: { baseURL: process.env.SITE, ignoreHTTPSErrors: true } }],`;
  const shop = project({ 'playwright.config.ts': config(settings) }).with({ env: { SITE: site.url } });
  const first = await shop.json('scan', site.url);
  expect(first).toMatchObject({ exit: 0, outcome: 'reported', grade: 'F', setAside: [{ code: 'missing-hsts' }] });
  expect(PLANTED.filter((problem) => !first.findings.some((finding) => isOf(finding, problem)))).toEqual([]);
  expect(site.heard.filter((line) => /^\w+ \/(logout)?$/.test(line))).toEqual(['GET /']);
  expect(shop.read(first.report)).not.toContain(SECRET);

  Object.assign(moved, { hash: 'b7e41d09', more: '<p>News</p><p>More news</p>' });
  const again = await shop.json('scan', moved.url, '--baseline', first.report, '--fail-on-new');
  expect([again.exit, again.baseline, ids(again)]).toMatchObject([0, { new: 0, fixed: 0 }, ids(first)]);

  const shown = [
    'script-error',
    'broken-link',
    'button-name',
    'missing-csp',
    'cookie-not-httponly',
    'uncompressed-asset',
  ];
  for (const code of shown) await shop.cli('repro', first.findings.find((it) => it.code === code).id.slice(0, 8));
  expect(await shop.json('assess')).toMatchObject({ exit: 0, findings: [] });
  site.isSlow = false;
  expect((await shop.run()).failures.map((failure) => failure.class)).toEqual(shown.map(() => 'assertion'));
  site.isMended = true;
  expect(await shop.run()).toMatchObject({ outcome: 'passed', counts: { passed: shown.length } });

  // How fast a page paints depends on the machine, which the benchmark leaves idle.
  const checks = first.pages[0].checks.map(({ check }) => check).filter((check) => check !== 'performance');
  const twin = await shop.json(
    'scan',
    site.url,
    '--checks',
    checks.join(),
    '--baseline',
    first.report,
    '--fail-on=low',
  );
  expect(twin).toMatchObject({ exit: 0, outcome: 'passed', grade: 'A', findings: [] });
  expect(twin.fixed).toHaveLength(first.findings.filter(({ check }) => check !== 'performance').length);
});

test('a threshold fails the scan, and page text stays text in each format', async () => {
  const odd = '<b>|[x](y)\u001b[31m';
  const { at } = await serve({ '/': `<script>console.error(${JSON.stringify(odd)})</script>` });
  const shop = project({});
  const scan = (...args) => shop.cli('scan', at, '--checks', 'console,performance,mixed-content', ...args);
  const [text, markdown, sarif] = [
    await scan('--fail-on', 'high'),
    await scan('--format=markdown'),
    await scan('--format=sarif', '--fail-on', 'medium'),
  ];
  expect([text.exit, markdown.exit, sarif.exit]).toEqual([0, 0, 1]);
  expect(text.stdout).toMatch(/^\nGrade A.*\nMend first:[^]*mixed-content {2}does not apply[^]*LCP not measured/);
  expect(text.stdout).not.toContain('\u001b');
  expect(markdown.stdout).toContain('\\<b\\>\\|\\[x\\](y)');
  expect(JSON.parse(sarif.stdout).runs[0].results[0]).toMatchObject({
    ruleId: 'console/console-error',
    level: 'warning',
  });
});

test('what a script brings late is waited for, by the scan and by its spec', async () => {
  const late = `view.innerHTML = '<a href="/gone">Offers</a><img src="/a.svg"><img src="/a.svg?b">'; console.error('%cNo %s', 'color: red', 'stock')`;
  const routes = {
    '/': `<a href="#settings">Settings</a><p id="view"></p><script>addEventListener('hashchange', () => {});
      fetch('/data').then(() => setTimeout(() => { ${late} }, 600))</script>`,
    '/data': (_, response) => setTimeout(() => response.end(), 400),
    '/waiting': `<script>fetch('/never')</script>`,
    '/never': () => {},
  };
  const { at } = await serve(routes);
  const shop = project({});
  const { findings, pages } = await shop.json('scan', at, `${at}/waiting`, '--checks=links,console,accessibility');
  const about = (code) => findings.filter((finding) => finding.code === code);
  expect([about('console-error'), about('missing-fragment')]).toMatchObject([[{ subject: 'No stock' }], []]);
  expect(pages[1].checks[0]).toMatchObject({ status: 'partial', remarks: [expect.stringContaining('/never')] });

  for (const [{ id }] of [about('broken-link'), about('image-alt')]) await shop.cli('repro', id);
  routes['/'] = routes['/'].replace('<img ', '<img alt="" ');
  expect((await shop.run()).counts).toMatchObject({ failed: 2, passed: 0 });
});

test('each way that a page fails to open has its own words, and leaves no check clean', async () => {
  const site = await planted();
  const { at } = await serve({
    '/loop': redirect('/loop'),
    '/file': (_, response) => response.writeHead(200, { 'content-disposition': 'attachment' }).end('a'),
    '/endless': '<title>Endless</title><img src="/never">',
    '/never': () => {},
  });
  const shop = project({});
  const urls = [`127.0.0.1:${await freePort()}`, site.url, `${at}/loop`, `${at}/file`, `${at}/gone`];
  const scan = await shop.json('scan', ...urls);
  expect([scan.exit, scan.grade, ...scan.pages.map(({ problem }) => problem.code)]).toEqual([
    3,
    null,
    'connection-refused',
    'bad-certificate',
    'redirect-loop',
    'download',
    'http-error',
  ]);
  expect(new Set(scan.pages.flatMap(({ checks }) => checks.map(({ status }) => status)))).toEqual(new Set(['not-run']));

  const endless = await shop.json('scan', `${at}/endless`, '--checks=seo', '--deadline=14s');
  expect(endless).toMatchObject({
    exit: 3,
    pages: [{ problem: { code: 'never-loaded', message: expect.stringContaining('/never') } }],
  });
  const wrong = [
    ['file:///a'],
    [at, '--checks=link'],
    [at, '--fail-on-new'],
    [at, '--baseline=package.json'],
    [at, '--device=Pixle 7'],
  ];
  const errors = await Promise.all(wrong.map((args) => shop.json('scan', ...args)));
  expect(errors.map(({ exit, error }) => `${exit} ${error.message} ${error.help}`)).toEqual(
    [/HTTP or HTTPS/, /`links`/, /needs a baseline/, /no saved scan/, /`Pixel 7`/].map((words) =>
      expect.stringMatching(new RegExp(`^2 .*${words.source}`)),
    ),
  );
});

test.skipIf(process.platform !== 'linux')('no link, redirect or resource reaches another private address', async () => {
  const inner = await serve({}, '127.0.0.2');
  const there = `http://${inner.at}/`;
  const { at } = await serve({
    '/': `<a href="${there}">In</a><a href="/away">Away</a><img src="/away"><iframe src="${there}"></iframe>
      <script>fetch('${there}'); new WebSocket('ws://${inner.at}/')</script>`,
    '/away': redirect(there),
  });
  const scan = await project({}).json('scan', at, `${at}/away`, '--checks=links,console', '--crawl=5');
  expect(scan.pages).toMatchObject([
    { checks: [{ status: 'partial' }, { status: 'partial' }] },
    { problem: { code: 'private-address' } },
  ]);
  expect([inner.heard, scan.findings.filter(({ check }) => check === 'links')]).toEqual([[], []]);
});

test('a crawl keeps its login and never logs out, and an agent needs the config for both', async () => {
  const behind = (html) => (request, response) =>
    request.headers.cookie === 'sid=secret-login'
      ? response.writeHead(200, { 'content-type': 'text/html' }).end(html)
      : response.writeHead(401).end();
  const { at, heard } = await serve({
    '/': behind(`<title>Home</title><h1>It's home</h1><a href="/a">A</a> <a href="/bye">Sign out</a> <a href="/leave">Leave</a>
      <a href="/busy">Busy</a><script>console.error(screen.width, document.cookie)</script>`),
    '/a': behind('<title>A</title><h1>A</h1><a href="/b">B</a><a href="/">Home</a>'),
    '/b': behind('<title>B</title>'),
    '/leave': redirect('/logout'),
    '/busy': (_, response) => response.writeHead(429).end(),
  });
  const cookie = {
    name: 'sid',
    value: 'secret-login',
    domain: '127.0.0.1',
    path: '/',
    expires: -1,
    httpOnly: false,
    secure: false,
    sameSite: 'Lax',
  };
  const shop = project({ 'login.json': JSON.stringify({ cookies: [cookie], origins: [] }) });
  const input = { urls: [at], storageState: 'login.json', crawl: 2, checks: ['links', 'console'], device: 'pixel 7' };
  const { call } = await connect(shop);
  expect((await call('scan', input)).text).toMatch(/^login-not-allowed/);
  expect((await call('inspect', { url: 'https://shop.example' })).text).toMatch(/^origin-not-allowed/);
  expect(heard).toEqual([]);

  shop.write({ 'truegreen.config.yaml': 'pages: { storageStates: [login.json] }' });
  const scan = await call('scan', input);
  expect(scan).toMatchObject({
    outcome: 'reported',
    findings: [{ message: expect.stringMatching(/412 sid=\[\$COOKIE\]$/) }],
  });
  expect(JSON.parse(shop.read(scan.report)).pages.map(({ title }) => title)).toEqual(['Home', 'A']);

  const starter = await shop.json('repro', at, '--crawl=2', '--storage-state=login.json', '--out=e2e/smoke.spec.js');
  expect([starter.tests, statuses(await shop.run())]).toEqual([2, { '/ loads': 'passed', '/a loads': 'passed' }]);
  expect(heard.filter((line) => /bye|logout|^POST/.test(line))).toEqual([]);
  const text = shop.read(starter.file);
  expect([(await shop.json('repro', at, '--out', starter.file)).error.code, shop.read(starter.file)]).toEqual([
    'file-exists',
    text,
  ]);
});

test("each of inspect's locators finds its control alone, and a goal's recording becomes plain calls", async () => {
  const row = (name) => `<tr><td>${name}<td><button data-is="edit ${name}">Edit</button>`;
  const { at } = await serve({
    '/': `<label>Email <input data-is="email" data-qa="email"></label><table>${row('Ada')}${row('Bob')}</table>
      <button data-is="first" onclick="this.after('Thanks')">It's "odd"</button><button data-is="icon"></button><button data-is="other"></button>
      <div data-is="fake" style="cursor:pointer">Buy</div><button hidden>Unseen</button><iframe title="Pay" src="/pay"></iframe>`,
    '/pay': '<button data-is="pay">Pay</button>',
  });
  const shop = project({ 'playwright.config.ts': config(`projects: [{ use: { testIdAttribute: 'data-qa' } }],`) });
  const { exit, testability, controls } = await shop.json('inspect', at);
  expect([exit, testability]).toEqual([0, 'poor']);
  expect(controls.map(({ locators, help }) => `${locators[0].stability} ${help?.slice(0, 14) ?? ''}`.trim())).toEqual([
    'high',
    'medium',
    'medium',
    'high',
    'low Give it a text',
    'low Give it a text',
    'medium It is a <div>',
    'high',
  ]);
  expect(controls[0].locators.map(({ locator }) => locator)).toContain(`getByTestId('email')`);

  const expected = ['email', 'edit Ada', 'edit Bob', 'first', 'icon', 'other', 'fake', 'pay'];
  const checks = controls.flatMap(({ locators }, at) =>
    locators.map(({ locator }) => `await expect(page.${locator}).toHaveAttribute('data-is', '${expected[at]}');`),
  );
  const steps = [{ action: 'click', locator: controls[3].locators[0].locator }];
  shop.write({
    'found.spec.ts': `import { test, expect } from '@playwright/test';
      test('found', async ({ page }) => { await page.goto('http://${at}/'); ${checks.join('\n')} });`,
    'press.json': JSON.stringify({ version: 1, goal: 'Press it', steps }),
  });
  expect((await shop.json('repro', at, '--goal=press.json', '--expect=Thanks')).file).toBe('press-it.spec.ts');
  expect(statuses(await shop.run())).toEqual({ found: 'passed', 'Press it': 'passed' });
});
