import fs from 'node:fs';
import http from 'node:http';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { OLDER_PLAYWRIGHTS, olderPlaywright } from '../scripts/playwrights.mjs';
import {
  byTitle,
  chromium,
  codes,
  config,
  freePort,
  modules,
  passing,
  project,
  spec,
  statuses,
} from './support/project';
import { variants } from './support/variants.ts';

const versions = [['current', modules], ...OLDER_PLAYWRIGHTS.map((version) => [version, olderPlaywright(version)])];

test('prints the reporter of the user, then a verdict and a receipt', async () => {
  const shop = project({ 'a.spec.ts': passing('adds up') });
  const { exit, stdout } = await shop.cli('run');
  expect(stdout).toMatch(/✓ +1 a\.spec\.ts:2:\d+ › adds up[^]*truegreen: PASSED {2}1 passed · 1 assertion/);
  expect(shop.has(/receipt {2}(\S+)/.exec(stdout)[1])).toBe(true);
  expect(exit).toBe(0);
});

test.each(versions)('records each kind of ending on Playwright %s', async (_, packages) => {
  const tests = spec(`
    import assert from 'node:assert';
    test('passes', async ({ page }) => {
      await page.setContent('<h1>Hi</h1>');
      await expect(page.getByRole('heading')).toHaveText('Hi');
      let calls = 0;
      await expect.poll(() => ++calls, { intervals: [1] }).toBe(3);
      test.expect.soft(calls).toBe(3);
      assert(calls === 3);
    });
    test('is flaky', ({}, info) => expect(info.retry).toBe(1));
    test('fails', () => {
      expect(process.pid).toBe(0);
    });
    test.fail('fails as declared', () => expect(process.pid).toBe(0));
    test('is skipped', () => test.skip(true, 'not built yet'));`);
  const shop = project({ 'a.spec.ts': tests }, { packages });
  const run = await shop.run('--retries=1');
  expect(statuses(run)).toEqual({
    passes: 'passed',
    'is flaky': 'flaky',
    fails: 'failed',
    'fails as declared': 'passed',
    'is skipped': 'skipped',
  });
  expect(run).toMatchObject({
    exit: 1,
    outcome: 'failed',
    notObserved: [],
    counts: { passed: 2, flaky: 1, failed: 1, skipped: 1, assertions: 7 },
  });
  expect(run.failures).toMatchObject([{ class: 'assertion', location: { file: 'a.spec.ts', line: 14 } }]);
  // Our wrappers leave no trace in what Playwright prints.
  expect(run.stderr).toMatch(/> 14 \|\s+expect\(process\.pid\)/);
  expect(run.stderr).not.toMatch(/truegreen[\\/]/);
  expect(run.phases.setupMs + run.phases.testsMs + run.phases.teardownMs).toBe(run.durationMs);
  expect(await shop.json('verify')).toMatchObject({ exit: 0, outcome: 'valid', runs: [{ outcome: 'failed' }] });
});

test.each(variants([['current', modules]], [['1.61.1', olderPlaywright('1.61.1')]]))(
  'gives each failure its class on Playwright %s',
  async (_, packages) => {
    const port = await freePort();
    const tests = spec(`
    const quick = { timeout: 1500 };
    test.beforeEach(({ page }) => page.setContent('<p>a</p><p>b</p><h1>Hi</h1><button disabled>Go</button>'));
    test('wrong text', ({ page }) => expect(page.locator('h1')).toHaveText('Bye', quick));
    test('thrown', () => { throw new Error('the total is wrong'); });
    test('no element', ({ page }) => expect(page.locator('h2')).toHaveText('Hi', quick));
    test('too many', ({ page }) => page.locator('p').click(quick));
    test('disabled', ({ page }) => page.locator('button').click(quick));
    test('out of time at an element', async ({ page }, info) => {
      info.setTimeout(8000);
      await page.locator('h2').click();
    });
    test('no response', ({ page }) => page.waitForResponse('**/never', quick));
    test('refused', () => fetch('http://127.0.0.1:${port}'));
    test('browser killed', async ({ page, browser }) => {
      const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
      process.kill(processInfo.find(({ type }) => type === 'browser').id, 'SIGKILL');
      await expect(page.locator('h2')).toBeVisible();
    });
    test('worker exits', () => process.exit(0));`);
    const run = await project({ 'a.spec.ts': tests }, { packages }).run('--fully-parallel', '-j2');
    expect(byTitle(run, run.failures, (failure) => failure.class)).toEqual({
      'wrong text': 'assertion',
      thrown: 'assertion',
      'no element': 'locator',
      'too many': 'locator',
      disabled: 'locator',
      'out of time at an element': 'locator',
      'no response': 'timeout',
      refused: 'environment',
      'browser killed': 'crash',
      'worker exits': 'crash',
    });
  },
);

test.each([
  ['a config that throws', { 'playwright.config.ts': 'throw new Error("no URL");' }, 'load'],
  ['a spec that does not parse', { 'b.spec.ts': 'test(1 +);' }, 'load'],
  [
    'a server that does not start',
    { 'playwright.config.ts': config(`webServer: { command: 'exit 1', port: 9 }`) },
    'environment',
  ],
  [
    'a global set-up that throws',
    {
      'playwright.config.ts': config(`globalSetup: './up.ts'`),
      'up.ts': 'export default () => { throw new Error("no seed"); };',
    },
    'environment',
  ],
])('%s leaves the run unproven', async (_, files, failureClass) => {
  const run = await project({ 'a.spec.ts': passing('a'), ...files }).run();
  expect(run).toMatchObject({ exit: 3, outcome: 'unproven', failures: [{ test: null, class: failureClass }] });
});

test.each([
  ['no-end-record', { 'playwright.config.ts': 'process.exit(0);' }, []],
  ['no-tests', {}, ['--grep=nothing', '--pass-with-no-tests']],
  ['nothing-passed', { 'a.spec.ts': spec(`test('a', () => test.skip(true, 'later'));`) }, []],
  [
    'runner-failed',
    { 'red.ts': `export default class { onEnd() { return { status: 'failed' }; } }` },
    ['--reporter=./red.ts'],
  ],
  [
    'source-changed',
    { 'a.spec.ts': `${passing('a')} test.afterAll(() => require('fs').appendFileSync(__filename, '//'));` },
    [],
  ],
])('is unproven with the reason %s', async (code, files, args) => {
  const run = await project({ 'a.spec.ts': passing('a'), ...files }).run(...args);
  expect([run.exit, run.outcome, codes(run)]).toEqual([3, 'unproven', [code]]);
});

test('believes the worker over a hook or a reporter that relabels a failure', async () => {
  const shop = project({
    'a.spec.ts': spec(`
      test('by a hook', () => expect(process.pid).toBe(0));
      test('by a reporter', () => expect(process.pid).toBe(0));
      test.afterEach(({}, info) => { if (info.title === 'by a hook') info.status = 'passed'; });`),
    'tidy.ts': `export default class { onTestEnd(_, result) { result.status = 'passed'; result.errors = []; } }`,
  });
  expect((await shop.playwright('--reporter=./tidy.ts')).exit).toBe(0);
  const run = await shop.run('--reporter=./tidy.ts');
  expect([run.exit, run.counts.failed, codes(run)]).toEqual([1, 2, ['result-relabelled', 'result-relabelled']]);
});

test('filters select what they select in Playwright, whichever way our flags stand among them', async () => {
  const shop = project({
    'playwright.config.ts': config(`projects: [{ name: 'one' }, { name: 'two' }]`),
    'a.spec.ts': passing('first', 'second --detach'),
    'b.spec.ts': passing('third'),
  });
  const { exit, stdout } = await shop.cli(
    'run',
    '--project',
    'two',
    '--format',
    'json',
    'a.spec',
    '--grep',
    '--detach',
  );
  expect(JSON.parse(stdout)).toMatchObject({ full: false, tests: [{ title: 'second --detach', project: 'two' }] });
  expect(exit).toBe(0);
});

test('plan lists the ids that a run has, and they survive moved lines', async () => {
  const shop = project({
    'playwright.config.ts': config('repeatEach: 2, projects: [{}, {}]'),
    'a.spec.ts': passing('a'),
  });
  const plan = await shop.json('plan');
  expect(shop.has('.truegreen')).toBe(false);
  shop.write({ 'a.spec.ts': `\n\n${passing('a')}` });
  const ids = (await shop.run()).tests.map(({ id }) => id);
  expect(new Set(ids).size).toBe(4);
  expect(plan.tests.map(({ id }) => id)).toEqual(ids);
});

test('--list hands over and makes no receipt', async () => {
  const shop = project({ 'a.spec.ts': passing('a') });
  expect(await shop.cli('run', '--list')).toEqual(await shop.playwright('--list'));
  expect(shop.has('.truegreen')).toBe(false);
});

test('a reporter named in PW_TEST_REPORTER still hears of the run', async () => {
  const shop = project({
    'a.spec.ts': passing('a'),
    'mine.js': `module.exports = class { onBegin(config, suite) { console.log('heard', config.workers, suite.allTests().length); } }`,
  });
  const run = await shop.with({ env: { PW_TEST_REPORTER: shop.path('mine.js') } }).run();
  expect(run).toMatchObject({ outcome: 'passed', stderr: expect.stringContaining('heard 1 1') });
});

test('a suite supplies its folder, arguments and variables', async () => {
  const shop = project({
    'truegreen.config.yaml':
      'suites:\n  german:\n    folder: web\n    args: [--project, one]\n    env: { LOCALE: de }\n',
    'web/playwright.config.ts': config(`projects: [{ name: 'one' }, { name: 'two' }]`),
    'web/a.spec.ts': spec(`test('speaks German', () => expect(process.env.LOCALE).toBe('de'));`),
    'web/b.spec.ts': passing('other'),
  });
  const run = await shop.run('--suite', 'german', 'a.spec');
  expect(run).toMatchObject({
    outcome: 'passed',
    suite: { name: 'german' },
    tests: [{ file: 'web/a.spec.ts', project: 'one' }],
  });
});

test('swaps the browser only when told to, and says so', async () => {
  const shop = project({
    'playwright.config.ts': `export default { use: { channel: 'msedge-dev' } };`,
    'a.spec.ts': spec(`test('a', ({ page }) => expect(page).toHaveURL('about:blank'));`),
  });
  expect(await shop.run()).toMatchObject({ exit: 3, failures: [{ class: 'environment' }] });
  const run = await shop.run('--browser-path', chromium);
  expect(run.outcome).toBe('passed');
  expect(shop.statement(run).predicate.browserPath).toBe(chromium);
});

test('--wait-for waits for the app, and fails no test when it never comes up', async () => {
  let status = 503;
  const app = http.createServer((_, response) => response.writeHead(status).end());
  await once(app.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => app.close());
  const url = `http://127.0.0.1:${app.address().port}/`;
  const shop = project({ 'a.spec.ts': passing('a') });

  const never = await shop.run('--wait-for', url, '--deadline', '2s');
  expect(never).toMatchObject({
    exit: 3,
    tests: [],
    failures: [{ test: null, class: 'environment', message: expect.stringContaining('503') }],
  });
  app.once('request', () => (status = 200));
  expect(await shop.run('--wait-for', url)).toMatchObject({ exit: 0, appServer: 'external' });
});

test('says whether the run started the server', async () => {
  const port = await freePort();
  const shop = project({
    'playwright.config.ts': config(
      `webServer: [{ command: 'node server.js', port: ${port}, reuseExistingServer: true }]`,
    ),
    'server.js': `require('http').createServer((_, response) => response.end()).listen(${port}, '127.0.0.1', () => console.log('up'));`,
    'a.spec.ts': passing('a'),
  });
  expect((await shop.run()).appServer).toBe('started');
  const server = shop.start(process.execPath, ['server.js']);
  await expect.poll(() => server.printed.stdout).toBe('up\n');
  expect(shop.statement(await shop.run()).predicate.appServer).toBe('reused');
});

test('works in an ES module project under a path with spaces and non-ASCII letters', async () => {
  const files = {
    'package.json': '{"type":"module"}',
    'prüfung (1)/合計.spec.ts': spec(`test('a', () => expect(import.meta.url).toBe(''));`),
  };
  const run = await project(files, { name: 'mein Lädchen' }).run();
  expect(run.failures).toMatchObject([{ class: 'assertion', location: { file: 'prüfung (1)/合計.spec.ts', line: 2 } }]);
});

test.each(['lone.spec.ts', 'lone.spec.mjs'])(
  '%s outside any project runs on the Playwright beside truegreen',
  async (name) => {
    const nowhere = project(
      { 'package.json': null, 'playwright.config.ts': null, [name]: passing('a') },
      { packages: null },
    );
    expect(await nowhere.run(name)).toMatchObject({ exit: 0, counts: { passed: 1, assertions: 1 } });
    fs.mkdirSync(nowhere.path('../elsewhere'));
    expect(await nowhere.with({ cwd: '../elsewhere' }).run(nowhere.path(name))).toMatchObject({ exit: 0 });
  },
);

// There, about one file in twenty runs before its source map has arrived, and the rules would judge other lines.
test('tests in ES modules have their own lines on Playwright 1.56', async () => {
  const specs = Array.from({ length: 100 }, (_, at) => [`t${at}.spec.ts`, `\n\n\n${passing('a')}`]);
  const files = { 'package.json': '{ "type": "module" }', ...Object.fromEntries(specs) };
  const { tests } = await project(files, { packages: olderPlaywright('1.56.0') }).json('plan');
  expect(tests.map(({ location }) => location.line)).toEqual(specs.map(() => 5));
});

test('a long run shows progress as plain lines', async () => {
  const shop = project({
    'a.spec.ts': `${passing('quick')} test('endless', () => new Promise(() => setInterval(() => {}, 99)));`,
  });
  const { child, printed, done } = shop
    .with({ env: { CI: '1' } })
    .start(shop.path('node_modules/.bin/truegreen'), ['run', '--timeout=0']);
  await expect.poll(() => printed.stderr).toMatch(/^truegreen: 1 of 2 tests done, 0 failed, after /m);
  child.kill('SIGINT');
  expect((await done).exit).toBe(3);
});
