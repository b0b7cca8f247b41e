import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from './support/mcp';
import { bin, codes, config, freePort, modules, project, spec } from './support/project';

const [BUGGY, FIXED] = ['price + count', 'price * count'].map(
  (sum) => `export const total = (price, count) => ${sum};`,
);
const checks = (sum, expected) =>
  spec(`import { total } from '../src/total';\ntest('total', () => expect(total(${sum})).toBe(${expected}));`);

/** Its first commit has the bug, and its working tree the fix. Checkouts go to the folder `../tmp`. */
function repository(files = {}, options = {}) {
  const shop = project({ '.gitignore': 'node_modules\n', 'src/total.ts': BUGGY, ...files }, options);
  shop.commit();
  shop.write({ 'src/total.ts': FIXED });
  fs.mkdirSync(shop.path('../tmp'));
  return shop.with({ env: { TMPDIR: shop.path('../tmp') } });
}

const confirm = (shop, ...args) => shop.json('confirm', '--before', 'HEAD', '--repeat', '1', ...args);
const checkouts = (shop) => fs.readdirSync(shop.path('../tmp')).filter((name) => name.includes('revision'));

test("today's test and its helper meet each revision's own server, and the repository stays as it is", async () => {
  const port = await freePort();
  const server = (text) => `require('http').createServer((_, it) => it.end('<h1>${text}</h1>')).listen(${port});`;
  const settings = `webServer: { command: 'node server.cjs', port: ${port}, reuseExistingServer: true }, expect: { timeout: 500 },`;
  const shop = repository({ 'server.cjs': server('Wlecome'), 'playwright.config.ts': config(settings) });
  shop.write({ 'notes.txt': 'put aside' });
  shop.git('stash', 'push', '--include-untracked', '--', 'notes.txt');
  shop.write({
    'server.cjs': server('Welcome'),
    'tests/home.ts': `export const home = 'http://127.0.0.1:${port}/';`,
    'tests/bug.spec.ts': spec(`import { home } from './home';
      test('greets', async ({ page }) => { await page.goto(home); await expect(page.getByText('Welcome')).toBeVisible(); });`),
  });
  shop.git('add', 'server.cjs');
  const state = () =>
    ['status --porcelain', 'stash list', 'for-each-ref', 'worktree list', 'ls-files --stage'].map((it) =>
      shop.git(...it.split(' ')),
    );
  const before = state();

  const confirmed = await confirm(shop, 'tests/bug.spec.ts');
  expect(confirmed).toMatchObject({
    exit: 0,
    outcome: 'confirmed',
    before: { commit: shop.git('rev-parse', 'HEAD'), carried: ['tests/bug.spec.ts', 'tests/home.ts'] },
    tests: [{ title: 'greets', before: 'failed-assertion', after: 'passed' }],
  });
  expect([state(), checkouts(shop)]).toEqual([before, []]);
  expect(await shop.json('verify', confirmed.confirmId)).toMatchObject({
    exit: 0,
    record: { kind: 'confirm', outcome: 'confirmed' },
    runs: [{ outcome: 'failed' }, { outcome: 'passed' }],
  });

  const running = http.createServer((_, response) => response.end('Welcome')).listen(port, '127.0.0.1');
  onTestFinished(() => void running.close());
  await once(running, 'listening');
  const reused = await confirm(shop, 'tests/bug.spec.ts');
  expect([reused.exit, reused.outcome, codes(reused)]).toEqual([3, 'inconclusive', ['shared-server']]);
  shop.write({ 'playwright.config.ts': config() });
  shop.commit();
  expect(codes(await confirm(shop, 'tests/bug.spec.ts'))).toEqual(['shared-server']);
});

test.each([
  ['not-reproduced', checks('2, 2', 4)],
  ['fix-ineffective', checks('2, 3', 7)],
  ['regressed', checks('2, 3', 5)],
])('%s', async (outcome, text) => {
  const shop = repository();
  shop.commit();
  shop.write({ 'src/total.ts': 'not even code', 'tests/bug.spec.ts': text });
  expect(await confirm(shop, 'tests/bug.spec.ts', '--before', 'HEAD~', '--after', 'main')).toMatchObject({
    exit: 1,
    outcome,
  });
});

test('what is no failed assertion, or no steady one, is inconclusive', async () => {
  const shop = repository();
  shop.write({
    'src/total.ts': `${FIXED} export const tax = () => 2;`,
    'src/new.ts': 'export const two = 2;',
    'tests/load.spec.ts': spec(
      `import { two } from '../src/new'; test('a', () => expect(two + process.pid).toBeGreaterThan(2));`,
    ),
    'tests/throws.spec.ts': spec(`import { tax } from '../src/total'; test('a', () => expect(tax()).toBe(2));`),
    'tests/flaky.spec.ts': spec(`import fs from 'node:fs'; test('a', () => {
      fs.appendFileSync(process.env.HOME + '/runs', 'x');
      expect(fs.statSync(process.env.HOME + '/runs').size).toBeGreaterThan(1);
    });`),
    'tests/browser.spec.ts': spec(`test('a', ({ page }) => expect(page).toHaveTitle('Shop'));`),
  });
  const answers = [
    await confirm(shop, 'load'),
    await confirm(shop, 'throws'),
    await shop.json('confirm', 'flaky', '--before', 'HEAD'),
    await confirm(shop.with({ env: { CHROMIUM_PATH: '/no/browser' } }), 'browser'),
  ];
  expect(answers.map((it) => [it.exit, it.outcome, ...codes(it), it.before.failures[0].class].join(' '))).toEqual([
    '3 inconclusive could-not-run load',
    '3 inconclusive no-assertion-failed assertion',
    '3 inconclusive unsteady-result assertion',
    '3 inconclusive could-not-run environment',
  ]);
});

test("each side has the packages that its lock file names, and a workspace's own stay its own", async () => {
  const library = (version, sum) => ({
    [`vendor/v${version}/package.json`]: JSON.stringify({ name: 'sums', version: `${version}.0.0` }),
    [`vendor/v${version}/index.js`]: `exports.total = (price, count) => ${sum};`,
  });
  const shop = repository({ ...library(1, 'price + count'), ...library(2, 'price * count') }, { packages: null });
  fs.symlinkSync(modules, shop.path('../node_modules'));
  const use = (version) => {
    shop.write({ 'package.json': JSON.stringify({ dependencies: { sums: `file:vendor/v${version}` } }) });
    return shop.start('npm', ['install', '--offline', '--no-audit']).done;
  };
  await use(1);
  shop.commit();
  await use(2);
  shop.write({ 'tests/bug.spec.ts': checks('2, 3', 6).replace('../src/total', 'sums') });
  expect(await confirm(shop, 'bug')).toMatchObject({
    exit: 0,
    before: { installed: true },
    after: { installed: false },
  });

  shop.write({ 'vendor/v2/index.js': 'exports.total = () => 0;' });
  shop.commit();
  shop.write(library(2, 'price * count'));
  const { call } = await connect(shop);
  expect(await call('confirm', { args: ['bug'], before: 'HEAD', repeat: 1 })).toMatchObject({
    outcome: 'confirmed',
    before: { installed: false },
  });

  const lock = shop.read('package-lock.json');
  shop.write({ 'package-lock.json': 'not JSON' });
  shop.commit();
  shop.write({ 'package-lock.json': lock });
  const broken = await confirm(shop, 'bug');
  expect(broken).toMatchObject({
    exit: 2,
    error: { code: 'install-failed', message: expect.stringContaining('npm ci') },
  });
  expect(checkouts(shop)).toEqual([]);
});

test('a spec whose config lies in another folder is not run without it', async () => {
  const shop = repository({ 'playwright.config.ts': null, 'web/playwright.config.ts': config(), 'web/a.spec.ts': '' });
  expect((await confirm(shop, 'web/a.spec.ts')).error.message).toContain('web/playwright.config.ts');
});

test('a wrong call names its cause, and checkouts go when the command is killed', async () => {
  const shop = repository({ 'tests/bug.spec.ts': checks('2, 3', 6) });
  shop.commit();
  shop.git('clone', '--depth=1', `file://${shop.folder}`, '../shallow');
  const errors = await Promise.all([
    confirm(shop, 'bug', '--before', 'nowhere'),
    confirm(shop.with({ cwd: '../shallow' }), 'bug', '--before', 'HEAD~'),
    confirm(project({}), 'bug'),
    confirm(shop, 'tests/none.spec.ts'),
    confirm(shop),
    shop.json('confirm', 'bug'),
    confirm(shop, 'bug', '--build', 'echo no room; exit 4'),
  ]);
  expect(errors.map(({ exit, error }) => `${exit} ${error.message} ${error.help}`)).toEqual(
    [
      /no revision "nowhere"/,
      /--unshallow/,
      /needs git/,
      /No spec .* matches/,
      /needs the spec/,
      /--before/,
      /no room/,
    ].map((words) => expect.stringMatching(new RegExp(`^2 .*${words.source}`))),
  );

  const { child } = shop.start(bin, ['confirm', 'bug', '--before', 'HEAD', '--build', 'touch ~/building; sleep 600']);
  await expect.poll(() => shop.has('../home/building')).toBe(true);
  expect(checkouts(shop)).toHaveLength(1);
  child.kill('SIGKILL');
  await expect.poll(() => checkouts(shop)).toEqual([]);
});
