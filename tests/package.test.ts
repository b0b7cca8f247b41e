import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { root, tool } from '../scripts/commands.mjs';
import { chromium, config, freePort, installed, passing, project, spec } from './support/project';
import { keysOf } from './support/reference';

test.each([
  ['use.mjs', `import { run, verify, TruegreenError } from 'truegreen';`],
  ['use.cjs', `const { run, verify, TruegreenError } = require('truegreen');`],
])('the JS API works from %s', async (name, imports) => {
  const shop = project({
    'web/playwright.config.ts': config(),
    'web/a.spec.ts': passing('a', 'b'),
    [name]: `${imports}
      (async () => {
        const { outcome, tests, runId } = await run({ cwd: 'web', args: ['--grep', 'b$'] });
        const verified = await verify({ cwd: 'web', run: runId });
        const error = await run({ suit: 'x' }).catch((error) => error);
        const cancelled = await run({ cwd: 'web', waitFor: 'http://127.0.0.1:' + process.argv[2], signal: AbortSignal.timeout(500) });
        console.log(JSON.stringify([outcome, tests.length, verified.outcome, error instanceof TruegreenError, error.code, cancelled.status]));
      })();`,
  });
  const { stdout } = await shop.start(process.execPath, [name, String(await freePort())]).done;
  expect(JSON.parse(stdout)).toEqual(['passed', 1, 'valid', true, 'bad-argument', 'interrupted']);
});

test('the types describe the API and the fixtures', async () => {
  const source = `
    import { run } from 'truegreen';
    import { test } from 'truegreen/playwright';
    run({ args: ['-x'], deadline: '1m' }).then(({ counts, failures }) => counts.passed + (failures[0]?.location?.line ?? 0));
    // @ts-expect-error: no such input
    run({ suit: 'x' });
    test('a', async ({ step, page }) => { const title: string = await step('read', () => page.title()); void title; });`;
  const shop = project({ 'use.mts': source, 'use.cts': source });
  const types = ['--typeRoots', path.join(root, 'node_modules/@types'), '--types', 'node'];
  const args = tool('typescript', 'tsc', '--noEmit', '--strict', '--module', 'node16', ...types, 'use.mts', 'use.cts');
  expect(await shop.start(process.execPath, args).done).toMatchObject({ exit: 0, stdout: '' });
});

test.each(['commonjs', 'module'])(
  'step is recorded, mixes by mergeTests, and runs under plain Playwright (%s)',
  async (type) => {
    const shop = project({
      'package.json': JSON.stringify({ type }),
      'a.spec.ts': `import { test as base, mergeTests } from '@playwright/test';
      import { test as ours, expect } from 'truegreen/playwright';
      const test = mergeTests(ours, base.extend({ price: 4 }));
      test('a', async ({ step, price }) => {
        expect(await step('double', () => price * 2)).toBe(8);
        await expect(step('break', () => { throw new Error('no'); })).rejects.toThrow('no');
      });`,
    });
    const plain = await shop.playwright('--reporter=json');
    expect(plain.exit).toBe(0);
    expect(JSON.parse(plain.stdout).suites[0].specs[0].tests[0].results[0].steps).toMatchObject([
      { title: 'double' },
      { title: 'break' },
    ]);
    const run = await shop.run();
    expect(run).toMatchObject({ outcome: 'passed', counts: { assertions: 2 } });
    expect(shop.events(run).filter(({ kind }) => kind === 'step-ended')).toMatchObject([
      { witness: 'worker', test: run.tests[0].id, attempt: 0, name: 'double', passed: true },
      { name: 'break', passed: false },
    ]);
  },
);

test('doctor gives each problem its mend, and loads no project code', async () => {
  const trap = `require('fs').writeFileSync('loaded', '');`;
  const shop = project({ 'playwright.config.ts': trap });
  const healthy = await shop.json('doctor');
  expect(healthy).toMatchObject({ exit: 0, outcome: 'ready-with-risks' });
  expect(healthy.checks.filter(({ help }) => help)).toMatchObject([
    { name: 'browser', help: expect.stringContaining('npx playwright install') },
  ]);
  expect(fs.readdirSync(shop.folder).sort()).toEqual(['node_modules', 'package.json', 'playwright.config.ts']);

  const sick = await project({ 'truegreen.config.yaml': 'suits: {}' }, { packages: null }).json('doctor');
  expect(sick.exit).toBe(1);
  expect(sick.checks.filter(({ outcome }) => outcome === 'not-ready')).toMatchObject([
    { name: 'playwright', help: expect.stringContaining('npm install -D @playwright/test') },
    { name: 'config', help: expect.stringContaining('`suites`') },
  ]);
});

test('init writes a config that is valid with its examples turned on, and touches no existing file', async () => {
  const shop = project({});
  expect((await shop.json('init')).created).toEqual(['truegreen.config.yaml']);
  const turnedOn = shop.read('truegreen.config.yaml').replace(/^# (?=[a-z]+:$| )/gm, '');
  shop.write({ 'truegreen.config.yaml': turnedOn });
  expect(await shop.json('init')).toMatchObject({ exit: 0, created: [], kept: ['truegreen.config.yaml'] });
  expect(shop.read('truegreen.config.yaml')).toBe(turnedOn);
  expect((await shop.json('doctor')).checks.find(({ name }) => name === 'config').outcome).toBe('ready');
});

test('the demo plays through, and leaves nothing in the project', async () => {
  const shop = project({});
  const demo = await shop.json('demo', '--browser-path', chromium);
  expect(demo).toMatchObject({ exit: 0, outcome: 'passed' });
  expect(demo.scenes.map(({ document }) => document.outcome)).toEqual([
    'passed',
    'valid',
    'failed',
    'failed',
    'stale',
    'unproven',
    'invalid',
  ]);
  expect(JSON.stringify(demo.scenes[3].document.packs)).toMatch(/Received: 0.*1 × Honey/);
  expect(shop.has('.truegreen')).toBe(false);
});

test('the public surface is as it was decided', async () => {
  const shop = project({});
  const overview = (await shop.cli('--help')).stdout;
  const commands = [...overview.matchAll(/^ {2}(?!help)([a-z]+) {2,}\S/gm)].map(([, name]) => name);
  const pages = await Promise.all(commands.map(async (name) => (await shop.cli(name, '--help')).stdout));
  await expect([overview, ...pages].join('\n---\n')).toMatchFileSnapshot('surface/help.txt');
  const sections = pages.map((page, at) => `## ${commands[at]}\n\n\`\`\`text\n${page}\`\`\`\n`);
  const reference = ['# Commands\n\nThis page is made from `truegreen COMMAND --help`.\n', ...sections].join('\n');
  await expect(reference).toMatchFileSnapshot('../docs/commands.md');

  const read = (file) => fs.readFileSync(path.join(installed, file), 'utf8');
  await expect(read('index.d.ts')).toMatchFileSnapshot('surface/index.d.ts');
  await expect(read('dist/playwright/fixtures.d.ts')).toMatchFileSnapshot('surface/playwright.d.ts');
  await expect(read('dist/playwright/target/types.d.ts')).toMatchFileSnapshot('surface/target.d.ts');
  const { bin, exports } = JSON.parse(read('package.json'));
  const withoutWords = (key, value) => (key === 'description' && typeof value === 'string' ? undefined : value);
  const schemas = fs
    .readdirSync(path.join(installed, 'schemas'))
    .map((file) => `${file} ${JSON.stringify(JSON.parse(read(`schemas/${file}`)), withoutWords)}\n`);
  await expect(`${JSON.stringify({ bin, exports })}\n${schemas.join('')}`).toMatchFileSnapshot('surface/schemas.txt');
});

const manual = (page) => fs.readFileSync(path.join(root, page), 'utf8');

test('the reference of the config has each key, with its meaning', async () => {
  const keys = keysOf(JSON.parse(fs.readFileSync(path.join(installed, 'schemas/config.json'), 'utf8')));
  expect(keys.filter(([, , meaning]) => !meaning)).toEqual([]);
  const rows = keys.map(([key, takes, meaning]) => `| \`${key}\` | ${takes} | ${meaning} |\n`).join('');
  const [introduction] = manual('docs/config.md').split('\n| Key |');
  const page = `${introduction}\n| Key | Takes | Meaning |\n|---|---|---|\n${rows}`;
  await expect(page).toMatchFileSnapshot('../docs/config.md');
});

test('a newcomer names the browser once, and is told what to do next', async () => {
  const shop = project({
    'playwright.config.ts': `export default { timeout: 6000, use: { video: process.env.VIDEO } }`,
    'a.spec.ts': spec(
      `test('a', async ({ page }) => { await page.getByText('Pay').click(); await expect(page).toHaveTitle('Paid'); });`,
    ),
  }).with({ env: { TRUEGREEN_BROWSER_PATH: chromium } });
  expect((await shop.json('doctor')).outcome).toBe('ready');
  expect((await shop.with({ env: { VIDEO: 'on' } }).cli('run')).stdout).toContain("or set `video: 'off'`");
  expect((await shop.cli('run', '--reporter=null')).stdout).toMatch(
    /waiting for getByText\('Pay'\)[^]*`truegreen heal`/,
  );
  expect((await shop.cli('report')).stderr).not.toContain('has changed');
  shop.write({ 'app.js': '' });
  expect((await shop.cli('report')).stderr).toContain('The code has changed since run');
});
