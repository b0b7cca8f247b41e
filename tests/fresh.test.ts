import fs from 'node:fs';
import { expect, test } from 'vitest';
import { codes, config, passing, project, spec } from './support/project';

const fresh = (shop, ...args) => shop.json('verify', '--fresh', ...args);
const titles = (tests) => tests.map(({ title }) => title);

test.each(['with git', 'without git'])('goes stale when the source changes, and only then, %s', async (mode) => {
  const shop = project({ 'a.spec.ts': passing('a'), 'app.js': 'one', '.gitignore': 'build\n' });
  if (mode === 'with git') shop.commit();
  expect(await fresh(shop)).toMatchObject({ exit: 3, suites: [{ missingTests: [{ title: 'a' }] }] });
  await shop.run();

  shop.write({ 'README.md': 'words', 'build/out.js': 'built' });
  if (mode === 'with git') shop.commit();
  expect(await fresh(shop)).toMatchObject({ exit: 0, outcome: 'valid' });

  shop.write({ 'app.js': 'two', 'new.js': '' });
  expect(await fresh(shop)).toMatchObject({
    exit: 1,
    outcome: 'stale',
    suites: [{ changedFiles: ['app.js', 'new.js'] }],
  });
  shop.write({ 'app.js': 'one' });
  fs.rmSync(shop.path('new.js'));
  expect((await fresh(shop)).exit).toBe(0);
});

test('adds up filtered runs, and a later failure takes the answer back', async () => {
  const shop = project({
    'a.spec.ts': passing('a'),
    'b.spec.ts': spec(`test('b', () => expect(process.env.BROKEN).toBeUndefined());`),
  });
  await shop.run('a.spec');
  const partly = await fresh(shop);
  expect([partly.exit, titles(partly.suites[0].missingTests)]).toEqual([3, ['b']]);
  await shop.run('b.spec');
  expect(await fresh(shop)).toMatchObject({ exit: 0, runs: [{}, {}] });

  await shop.with({ env: { BROKEN: '1' } }).run('b.spec');
  await shop.run('a.spec');
  const failed = await fresh(shop);
  expect([failed.exit, failed.outcome, titles(failed.suites[0].failedTests)]).toEqual([1, 'failed', ['b']]);
});

test('a later crash takes a pass back', async () => {
  const shop = project({
    'a.spec.ts': spec(`test('a', () => expect(process.env.DIE && process.exit(1)).toBeUndefined());`),
  });
  await shop.run();
  const { runId } = await shop.with({ env: { DIE: '1' } }).run();
  expect(await fresh(shop)).toMatchObject({
    exit: 3,
    suites: [{ missingTests: [{ title: 'a' }] }],
    problems: [{ help: expect.stringContaining(`\`truegreen result ${runId}\``) }],
  });
});

test('a run narrowed by .only does not cover the suite', async () => {
  const shop = project({ 'a.spec.ts': passing('a').replace('test(', 'test.only('), 'b.spec.ts': passing('b') });
  expect((await shop.run()).full).toBe(false);
  expect(titles((await fresh(shop)).suites[0].missingTests)).toContain('b');
});

test('files that runs write do not make it stale, until someone edits them', async () => {
  const shop = project({
    'playwright.config.ts': config(`reporter: [['html', { outputFolder: 'out', open: 'never' }]]`),
    'out/index.html': 'from an earlier run of Playwright',
    'counter.txt': '',
    'a.spec.ts': `${passing('a')} test.afterAll(() => ['made.js', 'counter.txt'].forEach((file) => require('fs').appendFileSync(file, '1')));`,
  });
  for (const _ of [1, 2]) {
    const run = await shop.run();
    expect(run.reasons).toMatchObject([
      { code: 'files-changed', level: 'warn', message: '1 file changed during the run: counter.txt.' },
    ]);
    expect((await fresh(shop)).exit).toBe(0);
  }
  shop.write({ 'made.js': 'edited' });
  expect(await fresh(shop)).toMatchObject({ exit: 1, suites: [{ changedFiles: ['made.js'] }] });
});

test('code that changed during the run was not what passed', async () => {
  const shop = project({
    'app.js': '',
    'a.spec.ts': `${passing('a')} test.afterAll(() => require('fs').writeFileSync('app.js', 'new'));`,
  });
  expect((await shop.run()).outcome).toBe('passed');
  expect(await fresh(shop)).toMatchObject({ exit: 1, suites: [{ changedFiles: ['app.js'] }] });
});

test('a spec that git ignores still counts', async () => {
  const shop = project({
    '.gitignore': 'generated',
    'generated/a.spec.ts': passing('a'),
    'playwright.config.ts': config(`testDir: 'generated'`),
  });
  await shop.run();
  shop.write({ 'generated/a.spec.ts': passing('a', 'b') });
  expect(await fresh(shop)).toMatchObject({ exit: 1, suites: [{ changedFiles: ['generated/a.spec.ts'] }] });
});

test('-u passes and lists the files, and its receipt is never fresh', async () => {
  const shop = project({
    'playwright.config.ts': config(`snapshotPathTemplate: 'expected/{arg}{ext}'`),
    'expected/total.txt': 'old',
    'a.spec.ts': spec(`test('a', () => expect(String(process.pid > 0)).toMatchSnapshot('total.txt'));`),
  });
  const run = await shop.run('-u');
  expect([run.exit, codes(run), run.reasons[0].message]).toEqual([
    0,
    ['snapshots-updated'],
    expect.stringContaining('expected/total.txt'),
  ]);
  expect((await fresh(shop)).exit).toBe(1);
  await shop.run('-u');
  expect((await fresh(shop)).exit).toBe(3);
  await shop.run();
  expect((await fresh(shop)).exit).toBe(0);
});

test('at the root of a monorepo it asks for every package, or for what the config requires', async () => {
  const files = (name) => ({ [`${name}/playwright.config.ts`]: config(), [`${name}/a.spec.ts`]: passing(name) });
  const repo = project({ 'playwright.config.ts': null, ...files('admin'), ...files('store') });
  repo.commit();
  await repo.with({ cwd: 'admin' }).run();
  expect(repo.has('admin/.truegreen')).toBe(false);
  expect((await fresh(repo.with({ cwd: 'admin' }))).exit).toBe(0);
  expect(await fresh(repo)).toMatchObject({ exit: 3, problems: [{ help: 'Run `truegreen run` in store.' }] });
  await repo.run('-c', 'store');
  expect((await fresh(repo)).exit).toBe(0);

  repo.write({
    'truegreen.config.yaml':
      'suites:\n  a: { folder: admin }\n  s: { folder: store }\nfresh:\n  suites: [a]\nsource:\n  exclude: [store]',
  });
  await repo.run('--suite', 'a');
  repo.write({ 'store/new.js': '' });
  expect([(await fresh(repo)).exit, (await fresh(repo, '--suite', 's')).exit]).toEqual([0, 3]);
});
