// A warm run is faster, and otherwise cannot be told from a cold one.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { connect } from './support/mcp.ts';
import { bin, config, freePort, modules, passing, project, spec, statuses } from './support/project.ts';
import { change } from './support/site.ts';
import { familyOf, prime, standbyOf, stopStandbyAfterwards, survivors, warmRun } from './support/warm.ts';
import { variants } from './support/variants.ts';

const printed = (run) => /SAW (.*)/.exec(run.stderr)?.[1];

const telling = (extension = 'ts') => ({
  [`helper.${extension}`]: `export const helper = 'helper1';`,
  'playwright.config.ts': `process.env.FROM_CONFIG = 'config1';\n${config()}`,
  [`a.spec.${extension}`]: spec(`import { helper } from './helper.${extension}';
import { word } from 'word';
test('tells', async ({ page }) => {
  await page.setContent('<h1>Hello</h1>');
  const agent = await page.evaluate(() => navigator.userAgent.includes('Custom') ? 'custom' : 'usual');
  console.log('SAW spec1', helper, word, process.env.FROM_CONFIG, process.env.FROM_SHELL, agent, new Date(0).getHours());
  await expect(page.getByRole('heading')).toHaveText('Hello');
});`),
  'node_modules/word/index.js': `exports.word = 'package1';`,
});

/** With a node_modules of its own, whose packages are links unless they are to be copied. */
function withOwnPackages(files, copied = []) {
  const shop = project(files, { packages: null });
  for (const name of ['@playwright', 'playwright', 'playwright-core', ...copied.filter((it) => it === 'truegreen')]) {
    const [from, to] = [path.join(modules, name), shop.path('node_modules', name)];
    if (copied.includes(name)) fs.cpSync(from, to, { recursive: true });
    else fs.symlinkSync(from, to);
  }
  return shop;
}

describe('nothing is stale', () => {
  test.for(variants(['mts'], ['ts']))(
    'in a spec, a helper, a package, the config or the environment (%s)',
    async (extension) => {
      const shop = withOwnPackages(telling(extension)).with({ env: { FROM_SHELL: 'shell1', TZ: 'UTC' } });
      expect(printed(await prime(shop))).toBe('spec1 helper1 package1 config1 shell1 usual 0');
      await expect.poll(async () => (await standbyOf(shop)).ready).toBe(true);

      change(shop, `a.spec.${extension}`, ['spec1', 'spec2']);
      change(shop, `helper.${extension}`, ['helper1', 'helper2']);
      change(shop, 'node_modules/word/index.js', ['package1', 'package2']);
      change(shop, 'playwright.config.ts', ['config1', 'config2']);
      const run = await warmRun(shop.with({ env: { FROM_SHELL: undefined } }));
      expect([run.outcome, printed(run)]).toEqual(['passed', 'spec2 helper2 package2 config2 undefined usual 0']);
      expect(shop.statement(run).predicate.warm).toBe(true);
      expect(await shop.json('verify', '--fresh')).toMatchObject({ outcome: 'valid' });

      change(shop, 'playwright.config.ts', ['launchOptions: {', `launchOptions: { args: ['--user-agent=Custom'],`]);
      expect(printed(await warmRun(shop))).toBe('spec2 helper2 package2 config2 shell1 custom 0');
      const elsewhere = shop.with({ env: { TZ: 'Asia/Tokyo' } });
      expect(printed(await warmRun(elsewhere, { isWarm: false }))).toMatch(/ custom 9$/);
    },
  );

  test('in Playwright or truegreen themselves', async () => {
    const copied = ['@playwright', 'playwright', 'playwright-core', 'truegreen'];
    const shop = withOwnPackages({ ...telling(), 'a.spec.ts': passing('a') }, copied);
    await prime(shop);
    await warmRun(shop);
    await expect.poll(async () => (await standbyOf(shop)).ready).toBe(true);
    fs.appendFileSync(shop.path('node_modules/playwright/lib/program.js'), `\nconsole.error('SAW a patch');`);
    expect(printed(await warmRun(shop, { isWarm: false }))).toBe('a patch');

    const { pid } = await standbyOf(shop);
    const other = shop.path('node_modules/truegreen/dist/bin.js');
    const run = JSON.parse((await shop.start(process.execPath, [other, 'run', '--warm', '--format=json']).done).stdout);
    expect(run).toMatchObject({ outcome: 'passed', warm: false });
    await expect.poll(() => familyOf(pid)).toEqual([]);
  });
});

test('a warm run learns the locators that are new, and leaves recent ones to a cold run', async () => {
  const shop = withOwnPackages(telling());
  const learns = async (run) => {
    const before = fs.readFileSync(shop.path('.truegreen/state.db'));
    expect(await run()).toMatchObject({ outcome: 'passed' });
    return !before.equals(fs.readFileSync(shop.path('.truegreen/state.db')));
  };
  await prime(shop);
  change(shop, 'a.spec.ts', ['spec1', 'spec2']);
  expect([await learns(() => warmRun(shop)), await learns(() => shop.run())]).toEqual([false, true]);
  change(shop, 'a.spec.ts', [`getByRole('heading')`, `locator('h1')`]);
  expect(await learns(() => warmRun(shop))).toBe(true);
});

describe("the app's server", () => {
  async function served(settings = 'reuseExistingServer: true', files = {}) {
    const port = await freePort();
    const shop = project({
      '.gitignore': 'node_modules\ntest-results\n.env\nbuilt.js\n*.log\n',
      'playwright.config.ts': config(`expect: { timeout: 500 },
        webServer: { command: 'cp app.js built.js && node server.cjs', port: ${port}, ${settings} },`),
      'app.js': `exports.word = 'one';`,
      '.env': '',
      'server.cjs': `const fs = require('fs');
        const text = require('./built.js').word + fs.readFileSync('.env');
        fs.appendFileSync('starts.log', 's');
        process.on('SIGTERM', () => process.exit(fs.writeFileSync('stopped.log', 'gracefully')));
        require('http').createServer((_, response) => response.setHeader('content-type', 'text/html').end(text)).listen(${port}, '127.0.0.1');`,
      'a.spec.ts': spec(`test('starts clean', async ({ page }) => {
        await page.goto('http://127.0.0.1:${port}');
        const left = await page.evaluate(() => document.cookie + localStorage.length);
        await page.evaluate(() => ((document.cookie = 'a=1; max-age=999'), (localStorage.a = 1)));
        expect(left).toBe('0');
        await expect(page.locator('body')).toHaveText('one');
      });`),
      ...files,
    });
    const answers = () => fetch(`http://127.0.0.1:${port}`).then(Boolean, () => false);
    return { shop, port, answers, starts: () => shop.read('starts.log').length };
  }

  test('is kept across edits to tests, and started again after any other', async () => {
    const { shop, port, answers, starts } = await served();
    expect(await prime(shop)).toMatchObject({ outcome: 'passed', appServer: 'started' });
    change(shop, 'a.spec.ts', ['starts clean', 'starts afresh']);
    expect(await warmRun(shop)).toMatchObject({ outcome: 'passed', appServer: 'kept' });
    expect([starts(), (await standbyOf(shop)).ports]).toEqual([1, [port]]);

    change(shop, 'app.js', ['one', 'two']);
    expect(await shop.run('--warm')).toMatchObject({ outcome: 'failed', appServer: 'started' });
    change(shop, 'app.js', ['two', 'one']);
    expect(await shop.run('--warm')).toMatchObject({ outcome: 'passed', appServer: 'started' });
    shop.write({ '.env': 'more' });
    expect(await shop.run('--warm')).toMatchObject({ outcome: 'failed', appServer: 'started' });

    // Or plain Playwright would test the old build.
    shop.write({ '.env': '' });
    await expect.poll(answers).toBe(false);
  });

  test('is started again when the app was edited during a run, and by every cold run', async () => {
    const { shop, answers, starts } = await served();
    const edit = `require('fs').writeFileSync('app.js', 'exports.word = "two";');`;
    change(shop, 'a.spec.ts', ['expect(left)', `if (process.env.EDIT) ${edit}\nexpect(left)`]);
    await prime(shop);
    expect(await warmRun(shop.with({ env: { EDIT: '1' } }))).toMatchObject({ outcome: 'passed' });
    expect(await shop.with({ env: { EDIT: '1' } }).run('--warm')).toMatchObject({ outcome: 'failed' });

    const before = starts();
    expect(await shop.run()).toMatchObject({ appServer: 'started', warm: false });
    expect([starts(), await answers()]).toEqual([before + 1, false]);
  });

  test('is left alone when the config says that it reloads itself, and ends as its own config asks', async () => {
    const graceful = `reuseExistingServer: true, gracefulShutdown: { signal: 'SIGTERM', timeout: 5000 }`;
    const { shop, answers } = await served(graceful, { 'truegreen.config.yaml': 'warm: { serverReloads: true }' });
    change(shop, 'playwright.config.ts', ['&& node', '&& exec node']);
    await prime(shop);
    change(shop, 'app.js', ['one', 'two']);
    expect(await warmRun(shop)).toMatchObject({ appServer: 'kept' });
    expect(await shop.json('cancel', '--standby')).toMatchObject({ exit: 0, standbyStopped: true });
    expect([await answers(), shop.read('stopped.log')]).toEqual([false, 'gracefully']);
  });

  test('is not kept where its config forbids reuse, or where it did not come up', async () => {
    const { shop, answers } = await served('reuseExistingServer: false');
    await prime(shop);
    expect(await warmRun(shop)).toMatchObject({ outcome: 'passed', appServer: 'started' });
    expect(await answers()).toBe(false);

    change(shop, 'playwright.config.ts', ['Server: false', 'Server: true']);
    shop.write({ 'app.js': `console.error('No database'); process.exit(7);` });
    const run = await warmRun(shop);
    expect(run.failures).toMatchObject([{ class: 'environment', message: expect.stringContaining('Exit code: 7') }]);
    expect(run.stderr).toContain('No database');
  });

  test('outlives a standby that is killed during a run, and not that run', async () => {
    const { shop, answers } = await served();
    await prime(shop);
    const kill = `process.kill(${(await standbyOf(shop)).pid}, 'SIGKILL');`;
    change(shop, 'a.spec.ts', ['await page.goto', `${kill}\nawait page.waitForTimeout(500);\nawait page.goto`]);
    expect(await warmRun(shop)).toMatchObject({ outcome: 'passed', appServer: 'kept' });
    await expect.poll(answers).toBe(false);
  });
});

describe('the standby', () => {
  test('shows in status, is private, exits when idle, and leaves nothing', async () => {
    const shop = withOwnPackages({ ...telling(), 'truegreen.config.yaml': 'warm: { idle: 15s }' });
    expect(await shop.json('cancel', '--standby')).toMatchObject({ exit: 0, standbyStopped: false });
    await prime(shop);
    await expect
      .poll(async () => (await shop.cli('status')).stdout)
      .toMatch(/standby {2}process \d+, ready; it exits in/);
    const { pid } = await standbyOf(shop);
    const [family, home] = [familyOf(pid), `/tmp/truegreen-${process.getuid()}`];
    expect(family.length).toBeGreaterThan(3);
    expect(fs.statSync(home).mode & 0o777).toBe(0o700);
    await expect.poll(() => survivors(family)).toEqual([]);
    expect([await standbyOf(shop), fs.existsSync(`${home}/keeper-${pid}`)]).toEqual([undefined, false]);
  });

  test('costs time and no result when any of it is killed or frozen', async () => {
    const shop = withOwnPackages(telling());
    await prime(shop);
    for (const [at, signal] of variants(
      [
        [1, 'SIGKILL'],
        [0, 'SIGSTOP'],
      ],
      [3, 2, 0].map((at) => [at, 'SIGKILL']),
    )) {
      await expect.poll(async () => (await standbyOf(shop))?.ready).toBe(true);
      const family = familyOf((await standbyOf(shop)).pid);
      process.kill(family[at], signal);
      const run = await shop.run('--warm');
      if (signal === 'SIGSTOP') process.kill(family[at], 'SIGCONT');
      expect([at, run.outcome, run.counts.passed]).toEqual([at, 'passed', 1]);
      await expect.poll(() => survivors(family.slice(1))).toEqual([]);
    }
  });

  test('gives two runs at once their own results, output and exit codes', async () => {
    const failing = spec(`test('b', () => { console.log('SAW b'); expect(process.pid).toBe(0); });`);
    const shop = project({ 'a.spec.ts': passing('a'), 'b.spec.ts': failing });
    await prime(shop);
    await expect.poll(async () => (await standbyOf(shop)).ready).toBe(true);
    const [a, b] = await Promise.all([shop.run('--warm', 'a.spec'), shop.run('--warm', 'b.spec')]);
    expect([statuses(a), a.runnerExit, printed(a)]).toEqual([{ a: 'passed' }, 0, undefined]);
    expect([statuses(b), b.runnerExit, printed(b)]).toEqual([{ b: 'failed' }, 1, 'b']);
    expect(a.warm || b.warm).toBe(true);
    expect(await shop.json('run', '--warm', '--nonsense')).toMatchObject({ exit: 2, error: { code: 'bad-argument' } });
  });

  test("waits for the runner's last words, and spares what the project left running", async () => {
    const setup = `export default () => {
      const left = require('node:child_process').spawn('sleep', ['60'], { stdio: 'ignore' });
      left.unref();
      process.on('exit', () => {
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
        console.log('SAW ' + left.pid);
      });
    };`;
    const shop = project({ 'a.spec.ts': passing('a'), 'setup.ts': setup });
    await prime(shop);
    shop.write({ 'playwright.config.ts': config(`globalSetup: './setup.ts',`) });
    const left = Number(printed(await warmRun(shop)));
    await shop.cli('cancel', '--standby');
    expect(survivors([left])).toEqual([left]);
    process.kill(left);
  });

  test('lets Ctrl-C end a warm run and all that it started', async () => {
    const hangs = `test('a', async ({ page }) => { console.log('SAW it'); if (process.env.HANG) await page.waitForEvent('close'); expect(page.url()).toBe('about:blank'); });`;
    const shop = project({ 'a.spec.ts': spec(hangs) });
    await prime(shop);
    await expect.poll(async () => (await standbyOf(shop)).ready).toBe(true);
    const family = familyOf((await standbyOf(shop)).pid).slice(1);
    const run = shop.with({ env: { HANG: '1' } }).start(bin, ['run', '--warm', '--format=json']);
    await expect.poll(() => run.printed.stderr).toContain('SAW it');
    run.child.kill('SIGINT');
    expect(JSON.parse((await run.done).stdout)).toMatchObject({
      outcome: 'unproven',
      status: 'interrupted',
      warm: true,
    });
    await expect.poll(() => survivors(family)).toEqual([]);
  });

  test("is an agent's default, and is never used in CI", async () => {
    const shop = stopStandbyAfterwards(project({ 'a.spec.ts': passing('a') }));
    const inCi = await shop.with({ env: { CI: '1' } }).run('--warm');
    expect([inCi.stderr.includes('Running cold, because CI is set'), await standbyOf(shop)]).toEqual([true, undefined]);

    const { call } = await connect(shop);
    const isWarm = async (input) => (await shop.json('result', (await call('run', input)).runId)).warm;
    expect([await isWarm(), await isWarm(), await isWarm({ warm: false })]).toEqual([false, true, false]);
    shop.write({ 'truegreen.config.yaml': 'warm: { auto: false }' });
    expect(await isWarm()).toBe(false);
  });
});
