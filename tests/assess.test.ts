import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../scripts/commands.mjs';
import { bin, codes, installed, passing, project, spec } from './support/project';

const places = ({ findings }) => findings.map(({ code, location }) => `${code} ${location.file}:${location.line}`);

test('follows tsconfig paths and barrels, needs no Playwright and runs no project code', async () => {
  const shop = project(
    {
      'tsconfig.json': '{ // a comment\n "compilerOptions": { "paths": { "@support": ["./support/index.ts"] } } }',
      'support/index.ts': `require('fs').writeFileSync('ran', ''); export * from './checks'; export { test as it } from '@playwright/test';`,
      'support/checks.ts': `import { expect } from '@playwright/test';\nexport const titled = (page) => expect(page).toHaveTitle('Shop');`,
      'e2e/a.spec.ts': `import { it, titled } from '@support';\nit('a', async ({ page }) => { await titled(page); });\nit('b', ({ page }) => { titled(page); page.waitForTimeout(9); });`,
    },
    { packages: null },
  );
  const assessed = await shop.json('assess');
  expect([assessed.exit, assessed.limits, places(assessed)]).toEqual([
    1,
    [],
    ['unawaited-assertion e2e/a.spec.ts:3', 'fixed-sleep e2e/a.spec.ts:3'],
  ]);
  expect(shop.has('ran') || shop.has('.truegreen')).toBe(false);
  expect((await shop.cli('assess', 'e2e')).stdout).toMatch(/e2e\/a\.spec\.ts:3:25 .*\n +3 │ it\('b'/);
});

test('advice alone passes, unless --strict', async () => {
  const shop = project({
    'a.spec.ts': spec(`test('a', async ({ page }) => expect(await page.title()).toBe('Shop'));`),
  });
  expect([(await shop.json('assess')).exit, (await shop.json('assess', '--strict')).exit]).toEqual([0, 1]);
  expect((await project({}).json('assess')).exit).toBe(3);
});

test('SARIF and GitHub formats keep odd names as text', async () => {
  const shop = project({ 'a, b: 100%.spec.ts': spec(`test('a', () => {});`) });
  const [run] = JSON.parse((await shop.cli('assess', '--format', 'sarif')).stdout).runs;
  expect(run.tool.driver.rules).toMatchObject([{ id: 'no-assertions' }]);
  expect(run.results).toMatchObject([
    {
      ruleIndex: 0,
      level: 'error',
      locations: [
        { physicalLocation: { artifactLocation: { uri: 'a%2C%20b%3A%20100%25.spec.ts' }, region: { startLine: 2 } } },
      ],
    },
  ]);
  expect(await shop.cli('assess', '--format=github')).toMatchObject({
    exit: 1,
    stdout: expect.stringMatching(
      /^::error file=a%2C b%3A 100%25\.spec\.ts,line=2,col=1,title=truegreen%3A no-assertions::[^\n]+%0A[^\n]+\n$/,
    ),
  });
});

test('a file that cannot be read is never clean, and the rest are still assessed', async () => {
  const shop = project({
    'broken.spec.ts': spec(`\ntest('a', () => { expect(1 +).toBe(2); });`),
    'deep.spec.ts': spec(`test('a', () => ${'['.repeat(100_000)}${']'.repeat(100_000)});`),
    'chain.spec.ts': spec(`test('a', () => ${'!'.repeat(100_000)}1);`),
    'huge.spec.ts': spec('// padding\n'.repeat(5_000_000)),
    'cycle.spec.ts': `import { test, a } from './loop/a';\ntest('a', () => a());`,
    'loop/a.ts': `export * from './b'; import { b } from './b'; export const a = () => b();`,
    'loop/b.ts': `export * from './a'; export { test } from '@playwright/test'; import { a } from './a'; export const b = () => a();`,
    'windows.spec.ts': Buffer.from(`\ufeff${spec(`test('a', () => {});`).replaceAll('\n', '\r\n')}`, 'utf16le'),
  });
  fs.symlinkSync('.', shop.path('loop/self'));
  fs.symlinkSync('ring.spec.ts', shop.path('ring.spec.ts'));
  expect(places(await shop.json('assess'))).toEqual([
    'not-assessed broken.spec.ts:3',
    'not-assessed chain.spec.ts:1',
    'no-assertions cycle.spec.ts:2',
    'not-assessed deep.spec.ts:1',
    'not-assessed huge.spec.ts:1',
    'not-assessed ring.spec.ts:1',
    'no-assertions windows.spec.ts:2',
  ]);
});

test('--since judges each diff of the corpus right', async () => {
  const { exit, stdout } = await project({}).start(process.execPath, [
    path.join(root, 'benches/corpus/score-since.mjs'),
    '--cli',
    bin,
  ]).done;
  expect(stdout).not.toContain('WRONG');
  expect(exit).toBe(0);
});

test('--since warns of a changed value, snapshot or retry count, with old and new', async () => {
  const files = (value, retries) => ({
    'playwright.config.ts': `export default { retries: ${retries} };`,
    'a.spec.ts': spec(`test('a', ({ page }) => expect(page).toHaveTitle('${value}'));`),
    'a.spec.ts-snapshots/total.txt': `Total\n${value}\n`,
  });
  const shop = project(files('Shop', 0));
  shop.commit();
  shop.write(files('Error', 3));
  const { exit, findings } = await shop.json('assess', '--since', 'HEAD');
  expect(findings).toMatchObject([
    { code: 'expectation-changed', message: expect.stringMatching(/Was: .*'Shop'.* Now: .*'Error'/) },
    { code: 'snapshot-changed', location: { line: 2 }, message: expect.stringContaining('Was: `Shop`. Now: `Error`.') },
    { code: 'retries-raised', message: expect.stringContaining('Was: 0. Now: 3.') },
  ]);
  expect(exit).toBe(0);
});

test.each([
  ['expect(total()).toBeGreaterThan(7)', 'expect(total()).toBeGreaterThan(0)'],
  ['expect(total()).toBeCloseTo(8, 3)', 'expect(total()).toBeCloseTo(8, -3)'],
  ['expect(total()).toBe(8)', 'expect(total() ?? 8).toBe(8)'],
  ['expect(total()).toEqual([1, 2])', 'expect(total()[0]).toBe(1)'],
  ['expect(total()).toEqual([1, 2])', 'expect(total().length).toBe(2)'],
  ['expect(total() === 8).toBeTruthy()', 'expect(total()).toBeTruthy()'],
])('--since finds %s loosened to %s', async (before, after) => {
  const file = (check) => ({ 'a.spec.ts': spec(`const total = () => process.pid;\ntest('a', () => ${check});`) });
  const shop = project(file(before));
  shop.commit();
  shop.write(file(after));
  expect((await shop.json('assess', '--since', 'HEAD')).findings).toMatchObject([{ code: 'matcher-loosened' }]);
});

test.each([
  [`browserName !== 'webkit'`, ['skip-added']],
  [`browserName === 'chromium'`, ['skip-added']],
  [`"webkit" === browserName`, []],
])('--since reads a skip on WebKit that becomes %s', async (condition, found) => {
  const skipping = (on) => ({
    'a.spec.ts': `import { test, expect } from '@playwright/test';
    const res = { status: () => res, json: () => res };
    test('a', async ({ page, browserName }) => { test.skip(${on}, 'no codec'); expect(page.viewportSize()).not.toBe(res); });`,
  });
  const shop = project(skipping(`browserName === 'webkit'`));
  shop.commit();
  shop.write(skipping(condition));
  expect((await shop.json('assess', '--since', 'HEAD')).findings.map(({ code }) => code)).toEqual(found);
  // Skipping on WebKit alone is less than skipping on all but Chromium.
  shop.write(skipping(`browserName !== 'chromium'`));
  shop.commit();
  shop.write(skipping(`browserName === 'webkit'`));
  expect((await shop.json('assess', '--since', 'HEAD')).findings).toEqual([]);
});

test('run --since blocks a weakening, which the change cannot excuse by itself and a person can accept', async () => {
  const shop = project({ 'a.spec.ts': `${passing('a')} test('b', () => expect(process.title).toContain('node'));` });
  shop.commit();
  shop.write({ 'a.spec.ts': passing('a') });
  const run = await shop.run('--since', 'main');
  expect([run.exit, codes(run)]).toEqual([3, ['test-removed']]);

  shop.write({ 'truegreen.config.yaml': 'levels: { test-removed: off, policy-loosened: off }' });
  expect(await shop.json('assess', '--since', 'main')).toMatchObject({
    exit: 1,
    findings: [{ code: 'policy-loosened' }, { code: 'policy-loosened' }],
  });
  fs.rmSync(shop.path('truegreen.config.yaml'));
  await shop.json('accept', 'test-removed', '--note', 'the feature is gone');
  expect(await shop.json('assess', '--since', 'main')).toMatchObject({
    exit: 0,
    findings: [{ code: 'policy-loosened', level: 'warn' }],
  });
});

test('an unknown revision or a shallow clone says what to fetch', async () => {
  const shop = project({ 'a.spec.ts': passing('a') }, { packages: null });
  const first = shop.commit();
  shop.commit();
  expect(await shop.json('assess', '--since', 'release')).toMatchObject({
    exit: 2,
    error: { help: expect.stringContaining('git fetch origin release') },
  });
  shop.git('clone', '--depth=1', `file://${shop.folder}`, '../shallow');
  expect(await shop.with({ cwd: '../shallow' }).json('assess', '--since', first)).toMatchObject({
    exit: 2,
    error: { help: expect.stringContaining('--unshallow') },
  });
});

test('the list of rules in the manual is made from the rules', async () => {
  const { rules } = JSON.parse(createRequire(import.meta.url)(path.join(installed, 'truegreen.node')).describe());
  const example = (label, [first]) =>
    first ? `\n${label}:\n\n\`\`\`ts\n${first.replace(' // test(', '')}\n\`\`\`\n` : '';
  const entry = ({ code, level, about, help, flags, allows }) =>
    `\n### \`${code}\`\n\n${level === 'block' ? 'Blocks' : 'Warns'}. ${about}\n\nMend: ${help}\n${example('Flagged', flags)}${example('Not flagged', allows)}`;
  const section = (title, since) =>
    `\n## ${title}\n${rules
      .filter((rule) => rule.comparesRevisions === since)
      .map(entry)
      .join('')}`;
  const start = `# Rules\n\nEach reason that can be [accepted or given another level](reasons.md). This page is generated from \`crates/assess/src/rules\`.\n`;
  await expect(
    start + section('From the run and the source', false) + section('From `--since`', true),
  ).toMatchFileSnapshot('../docs/rules.md');
});
