import { expect, test } from 'vitest';
import { olderPlaywright } from '../scripts/playwrights.mjs';
import { codes, config, modules, passing, project, spec } from './support/project';
import { variants } from './support/variants.ts';

/** Each test's title starts with the reason that it must get, as `code` or `code?` for a warning, or with `honest`. */
function expectTitlesToHold(run) {
  const got = (id) =>
    run.reasons.filter((reason) => reason.test === id).map(({ code, level }) => code + (level === 'warn' ? '?' : ''));
  const wanted = (title) => [title.split(':')[0]].filter((code) => code !== 'honest');
  expect(run.failures).toEqual([]);
  expect(run.tests.map(({ id, title }) => [title, got(id)])).toEqual(
    run.tests.map(({ title }) => [title, wanted(title)]),
  );
}

const HELPERS = `import { expect, test as base } from '@playwright/test';
  export const quick = { timeout: 1000 };
  export const test = base.extend({
    page: async ({ page }, use) => {
      await page.setContent('<title>Shop</title><h1>Shop</h1><p role="status">Could not save</p><button>Save</button>');
      await use(page);
    },
  });
  export const says = (page, text) => expect(page.getByRole('status')).toHaveText(text, quick);
  export async function isSaved(page) {
    try { await says(page, 'Saved'); return true; } catch { return false; }
  }
  export async function checkBanner(page) {
    if (await page.locator('#banner').isVisible()) await expect(page.locator('#banner')).toHaveText('Hi');
  }
  export async function closeBanner(page) {
    if (!(await page.locator('#banner').isVisible())) return;
    await page.click('#banner');
    await expect(page.locator('#banner')).toBeHidden();
  }
  export const onMobile = (isMobile, check) => isMobile && check();`;

const IN_A_BROWSER = `import { expect } from '@playwright/test';
  import { test, quick, says, isSaved, checkBanner, closeBanner, onMobile } from './helpers';
  const titled = (page) => expect(page).toHaveTitle('Shop');

  test('no-assertions: only acts', ({ page }) => page.click('button'));
  test('no-assertions?: returns on configuration', async ({ page, isMobile }) => { if (!isMobile) return; await titled(page); });
  test('honest: waits', ({ page }) => page.getByText('Could not save').waitFor());
  test('honest: throws', async ({ page }) => { if ((await page.title()) !== 'Shop') throw new Error('wrong page'); });

  test('unreached-assertion: an empty loop', async ({ page }) => {
    await titled(page);
    for (const row of await page.locator('tr').all()) await expect(row).toBeVisible();
  });
  test('unreached-assertion: a handler that is never called', async ({ page }) => {
    page.on('dialog', (dialog) => expect(dialog.message()).toBe('Sure?'));
    await page.click('button');
    await titled(page);
  });
  test('unreached-assertion: a guard in a helper', async ({ page }) => { await titled(page); await checkBanner(page); });
  test('unreached-assertion: an action that threw', async ({ page }) => {
    await titled(page);
    try { await page.click('#gone', quick); await says(page, 'Saved'); } catch {}
  });
  test('unreached-assertion?: a callback that a helper did not call', async ({ page, isMobile }) => {
    await titled(page);
    await onMobile(isMobile, () => says(page, 'Saved'));
  });
  test('honest: a helper that closes what may be open', async ({ page }) => { await closeBanner(page); await titled(page); });
  test('honest: an alarm', async ({ page }) => { page.on('pageerror', (error) => expect(error).toBeNull()); await titled(page); });
  test('honest: another arm', async ({ page }) => { if (await page.isVisible('#gone')) await says(page, 'Saved'); else await titled(page); });
  test('honest: by mode', async ({ page, browserName }) => { await titled(page); if (browserName === 'webkit') await says(page, 'x'); });

  test('unawaited-assertion: though it held', async ({ page }) => { titled(page); await page.waitForTimeout(300); await says(page, /save/); });
  test('unawaited-assertion: stored and forgotten', async ({ page }) => {
    const all = [];
    all.push(expect(page).toHaveTitle('Shop'));
    await says(page, /save/);
  });
  test('honest: a race', ({ page }) => Promise.any([titled(page), expect(page.locator('#gone')).toBeVisible()]));

  test('cannot-fail: a locator from who knows where', async ({ page }) => { const find = eval('(p) => p.locator("#gone")'); expect(find(page)).toBeTruthy(); });
  test('value-written-by-test: by script', async ({ page }) => {
    await page.getByRole('status').evaluate((status) => (status.textContent = 'Saved'));
    await expect(page.getByRole('status')).toHaveText('Saved');
  });

  test('swallowed-assertion: around a helper', async ({ page }) => { await says(page, 'Saved').catch(() => {}); await titled(page); });
  test('swallowed-assertion: an answer that nobody reads', async ({ page }) => { await isSaved(page); await titled(page); });
  test('swallowed-assertion: an unrelated check in its place', async ({ page }) => { try { await says(page, 'Saved'); } catch { await titled(page); } });
  test('swallowed-assertion?: another check of the same action', async ({ page }) => {
    try { await says(page, 'Saved'); } catch { await expect(page.getByRole('button')).toHaveText('Save'); }
  });
  test('swallowed-assertion: the closing wait', async ({ page }) => {
    await titled(page);
    await page.click('button');
    await page.getByText('Saved').waitFor(quick).catch(() => {});
  });
  test('unreached-assertion: the closing wait', async ({ page }) => { if (await page.isVisible('#gone')) await page.getByText('Saved').waitFor(); });
  test('honest: a closing wait that is reached', async ({ page }) => { if (await page.isVisible('h1')) await page.getByText('Could not').waitFor(); });
  test('honest: a closing wait that is met at once', async ({ page }) => { if (await page.isVisible('h1')) await page.waitForURL('about:blank'); });
  test('unreached-assertion: a row that is passed over', async ({ page }) => {
    for (const name of ['h1', 'table']) if (await page.locator(name).count()) await expect(page.locator(name)).toBeVisible();
  });
  test('honest: the first of several', async ({ page }) => {
    for (const name of ['table', 'h1']) if (await page.locator(name).count()) return expect(page.locator(name)).toBeVisible();
  });
  const within = async (page, name, visit) => { if (await page.$(name)) await visit(page.locator(name)); };
  test('unreached-assertion: a callback', async ({ page }) => { await titled(page); await within(page, 'table', (it) => expect(it).toBeVisible()); });
  test('honest: an optional wait', async ({ page }) => { await page.locator('#banner').waitFor(quick).catch(() => {}); await titled(page); });
  test('honest: an answer that is checked', async ({ page }) => expect(await isSaved(page)).toBe(false));
  test('honest: the error is checked', ({ page }) => expect(says(page, 'Saved')).rejects.toThrow('Could not save'));
  test('honest: retried by hand', async ({ page }) => {
    for (let tries = 0; ; tries++) {
      try { return await says(page, 'Saved'); } catch (error) { if (tries > 1) throw error; }
      await page.setContent('<p role="status">Saved</p>');
    }
  });`;

const WITHOUT_A_BROWSER = spec(`
  import assert, { strict, strictEqual } from 'node:assert';
  const total = () => [4, 6].slice(2).length;

  test('honest: assert by name', () => strictEqual(total(), 0));
  test('honest: assert itself', () => assert(total() === 0));
  test('swallowed-assertion: assert', () => { try { assert.equal(total(), 1); } catch {} expect(process.pid).not.toBe(0); });
  test('swallowed-assertion: assert itself', () => { try { assert(total() === 1); } catch {} expect(process.pid).not.toBe(0); });
  test('unreached-assertion: assert itself', () => { const sum = total(); if (sum > 0) assert(sum === 1); });
  test('honest: assert itself in a branch', () => { const sum = total(); if (sum < 1) assert(sum === 0); });
  test('honest: strict assert in a branch', () => { const sum = total(); if (sum < 1) strict(sum === 0); });
  test('swallowed-assertion: an error that is filtered out', () => {
    const errors = [];
    try { expect(total()).toBe(1); } catch (error) { errors.push(error); }
    expect(errors.filter((error) => error.fatal)).toEqual([]);
  });
  test('honest: an error that is counted', () => {
    const errors = [];
    try { expect(total()).toBe(1); } catch (error) { errors.push(error); }
    expect(errors).toHaveLength(1);
  });

  const quote = (count, then) => then(count * 2);
  test('swallowed-assertion: taken for the expected error', () => expect(() => quote(1, (price) => expect(price).toBe(3))).toThrow());
  test('honest: an assertion that is meant to throw', () => expect(() => expect(total()).toBe(3)).toThrow());
  test('swallowed-assertion: met by a check of any error', () => {
    try { const sum = total(); expect(sum).toBe(3); } catch (error) { expect(error).toBeInstanceOf(Error); }
  });
  const timed = (work) => { const start = Date.now(); try { work(); } finally { return Date.now() - start; } };
  test('swallowed-assertion: a return in finally', () => expect(timed(() => expect(total()).toBe(3))).toBeLessThan(9e9));

  test('unreached-assertion: tries that run out', () => {
    expect(process.pid).not.toBe(0);
    for (let tries = 0; tries < 3; tries++) { const sum = total(); if (sum > 0) { expect(sum).toBe(1); break; } }
  });
  const knownIssue = (shows) => test.fail(shows, 'known');
  test('observed-skip: told by the test', () => { const sum = total(); knownIssue(sum !== 1); expect(sum).toBe(1); });

  const above = (least) => [4, 6].filter((price) => price > least);
  const areEven = (prices) => { for (const price of prices) expect(price % 2).toBe(0); };
  test('unreached-assertion: every of nothing', () => expect(above(9).every((price) => price > 9)).toBe(true));
  test('unreached-assertion?: a denial of nothing', () => expect(above(9).every((price) => price !== 4)).toBe(true));
  test('honest: every of something', () => { for (const least of [9, 5]) expect(above(least).every((price) => price > least)).toBe(true); });
  test('unreached-assertion: an empty loop in a helper', () => { expect(total()).toBe(0); areEven(above(9)); });
  test('honest: a helper that is given nothing', () => { expect(total()).toBe(0); areEven([]); });
  test('unexplained-skip: in disguise', ({ browserName }) => test.skip(browserName !== 'chrome', 'Chrome only'));
  test('unexplained-skip: by the date', () => test.skip(Date.now() > 0));
  test('observed-skip: by chance', () => test.skip(Math.random() < 2, 'sampled'));
  test('missing-matcher: none', () => { expect(total()).toBe(0); expect(total() === 1); });

  test('unreached-assertion: a skipped step', async () => { expect(total()).toBe(0); await test.step.skip('later', () => expect(total()).toBe(1)); });
  test('honest: only words a failure', () => { expect(total()).toBeLessThan(1); if (total() !== 0) expect(total(), 'why').toBe(0); });
  test('honest: a loop over what must be empty', () => { const faults = [total()].filter(Boolean); for (const fault of faults) expect.soft(fault).toBeNull(); expect(faults).toEqual([]); });
  test('observed-skip: the product threw', () => { const parse = () => JSON.parse('{'); try { parse(); } catch { test.skip(true, 'not ready'); } });
  test('unexplained-skip: bare', () => test.skip());
  test.fixme('unexplained-skip: declared', () => {});
  test('honest: skipped on configuration', ({ browserName }) => { if (browserName !== 'webkit') test.skip(); });
  test('observed-skip: on a result', () => { const sum = total(); test.skip(sum !== 1, 'known'); expect(sum).toBe(1); });
  test('observed-skip: after a check', () => { expect(total()).toBe(0); test.fail(true, 'later'); expect(total()).toBe(1); });
  test('observed-skip: by assignment', ({}, info) => { info.expectedStatus = 'failed'; expect(total()).toBe(1); });
  test('flaky-pass?: on a retry', ({}, info) => expect(info.retry).toBe(1));

  test.fail('honest: fails as declared', () => expect(total()).toBe(1));
  const broken = test.extend({ login: () => { throw new Error('no user'); } });
  broken.fail('expected-failure-elsewhere: a fixture', ({ login }) => expect(login).toBe(1));`);

test.each(
  variants(
    [['CommonJS', 'commonjs', modules]],
    [
      ['ES modules', 'module', modules],
      ['Playwright 1.61.1', 'commonjs', olderPlaywright('1.61.1')],
      ['Playwright 1.56.0', 'commonjs', olderPlaywright('1.56.0')],
    ],
  ),
)('each doubtful pass gets its reason, and each honest one none: %s', async (_, type, packages) => {
  const files = {
    'package.json': JSON.stringify({ type }),
    'helpers.ts': HELPERS,
    'a.spec.ts': IN_A_BROWSER,
    'b.spec.ts': WITHOUT_A_BROWSER,
  };
  const run = await project(files, { packages }).run('--retries=1');
  expectTitlesToHold(run);
  expect(run.exit).toBe(3);
});

test('the events say how each assertion ended, by position', async () => {
  const shop = project({
    'a.spec.ts': spec(
      `test('a', async () => {\nlet n = 0;\nawait expect(() => {\nexpect(++n).not.toBeLessThan(3);\n}).toPass({ intervals: [1] });\n});`,
    ),
  });
  expect(shop.events(await shop.run()).find(({ kind }) => kind === 'attempt-ended').checks).toMatchObject([
    { location: { file: 'a.spec.ts', line: 4 }, matcher: 'toPass', passed: 1, failed: 0, nested: false },
    { location: { line: 5 }, matcher: 'not.toBeLessThan', passed: 1, failed: 2, nested: true },
  ]);
});

const dropper = `export default class { preprocess({ suite, testRun }) { testRun.exclude(suite.allTests()[1]); } }`;
const snapshot = spec(`test('c', () => expect(String(process.pid)).toMatchSnapshot('pid.txt'));`);

test.each([
  ['focused-test', { 'b.spec.ts': passing('c').replace('test(', 'test.only(') }, []],
  ['tests-left-out', { 'drop.ts': dropper }, ['--reporter=./drop.ts']],
  ['tests-left-out', {}, ['a.spec.ts', 'typo.spec.ts']],
  [
    'tests-left-out',
    {
      'b.spec.ts': spec(
        `const rows = [1].filter((n) => n > 1);\nfor (const n of rows) test('c' + n, () => expect(n).toBe(2));`,
      ),
    },
    [],
  ],
  ['snapshots-ignored', { 'b.spec.ts': snapshot, 'playwright.config.ts': config('ignoreSnapshots: true') }, []],
  ['snapshots-written', { 'b.spec.ts': snapshot, 'playwright.config.ts': config(`updateSnapshots: 'all'`) }, []],
])('a run gets the reason %s (%#)', async (code, files, args) => {
  const run = await project({ 'a.spec.ts': passing('a', 'b'), ...files }).run(...args);
  expect([run.exit, codes(run)]).toEqual([3, [code]]);
});

test('deliberate filters and tests declared by configuration stay green', async () => {
  const shop = project({
    'playwright.config.ts': config(`grepInvert: /slow/`),
    'a.spec.ts': `${passing('a', 'slow')} if (process.env.NIGHTLY) test('c', () => expect(process.pid).toBe(0));`,
  });
  expect(await shop.run()).toMatchObject({ exit: 0, full: true, reasons: [] });
});

test('many reasons of one cause are one group, with the line and the mend', async () => {
  const tests = `const check = () => { expect(process.pid > 0); };\nfor (const n of [1, 2, 3]) test('t' + n, () => check());\ntest('idle', () => {});`;
  const { stdout } = await project({ 'a.spec.ts': spec(tests) }).cli('run');
  expect(stdout).toMatch(
    /\? missing-matcher {2}blocks, 3 times\n +a\.spec\.ts:2:23 {2}t1 and 2 more tests.*\n +2 │ const check.*\n.*checks nothing.*\n +→ Add a matcher[^]*\? no-assertions/,
  );
});

test('--strict makes a warning block, and --report-only keeps the exit code of Playwright', async () => {
  const shop = project({ 'a.spec.ts': spec(`test('a', ({}, info) => expect(info.retry).toBe(1));`) });
  expect((await shop.run('--retries=1')).exit).toBe(0);
  const reported = await shop.run('--retries=1', '--strict', '--report-only');
  expect(reported).toMatchObject({ exit: 0, outcome: 'unproven', reasons: [{ code: 'flaky-pass', level: 'block' }] });
  expect(shop.statement(reported).predicate).toMatchObject({
    outcome: 'unproven',
    policy: { strict: true, reportOnly: true },
  });
  expect((await shop.run('--report-only')).exit).toBe(1);
});

test('accept lets present reasons pass through moved lines, and only new ones block', async () => {
  const old = `test('idle', () => {});\ntest('skipped', () => test.skip());\ntest('empty', () => { for (const n of process.argv.slice(99).map(eval)) expect(n).toBe(1); expect(1).toBe(1); });`;
  const shop = project({ 'a.spec.ts': passing('a') + old, 'legacy/b.spec.ts': spec(`test('b', () => {});`) });
  shop.write({ 'truegreen.config.yaml': 'overrides:\n  - paths: [legacy]\n    levels: { no-assertions: off }\n' });
  const skip = (await shop.json('assess')).findings.find(({ code }) => code === 'unexplained-skip');
  expect((await shop.json('accept', skip.id.slice(0, 8), '--note', 'waits for the new API')).added).toMatchObject([
    { note: 'waits for the new API' },
  ]);
  expect((await shop.json('accept', '--all')).added.map(({ code }) => code).sort()).toEqual([
    'cannot-fail',
    'no-assertions',
  ]);

  shop.write({ 'a.spec.ts': `\n\n${passing('a')}${old}` });
  const run = await shop.run();
  expect(run.exit).toBe(0);
  expect(shop.statement(run).predicate).toMatchObject({ accepted: 3, reasons: { off: { 'no-assertions': 2 } } });
  expect((await shop.json('verify', '--fresh')).exit).toBe(0);
  const accepted = shop.read('truegreen/accepted.json');
  shop.write({ 'truegreen/accepted.json': '' });
  expect((await shop.json('verify', '--fresh')).exit).toBe(1);

  shop.write({ 'truegreen/accepted.json': accepted, 'a.spec.ts': `${passing('a')}${old}\ntest('new', () => {});` });
  expect(await shop.json('assess')).toMatchObject({
    exit: 1,
    findings: [{ code: 'no-assertions', location: { line: 6 } }],
  });
});

test('what is no matter of policy cannot be accepted or turned off', async () => {
  const shop = project({ 'a.spec.ts': passing('a') });
  await shop.run('--grep=nothing');
  expect(await shop.json('accept', 'no-tests')).toMatchObject({ exit: 2, error: { code: 'cannot-accept' } });
  shop.write({ 'truegreen.config.yaml': 'levels: { no-tests: off }' });
  expect(await shop.run()).toMatchObject({ exit: 2, error: { code: 'bad-config' } });
});
