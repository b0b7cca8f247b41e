import { expect, test } from 'vitest';
import { spec } from './support/project.ts';
import { committed, OK, requirement, weights, written } from './support/requirements.ts';
import { change } from './support/site.ts';

const shopWith = (total) =>
  committed({
    'r.json': written(requirement('R', ['a'], { priority: 'high' })),
    'total.txt': total,
    'unit.json': '""',
    'check.ts': `import { expect } from '@playwright/test';
export const total = () => require('fs').readFileSync(process.env.TOTAL ?? 'total.txt', 'utf8');
export const check = (value) => expect(total() + require('./unit.json')).toBe(value);`,
    'a.spec.ts': spec(`import { check } from './check';
test('adds up', () => {
  // @claim a
  check('8');
});
test('starts', () => { ${OK} });`),
  });

test('a defect is opened once, closed only by its unweakened test, and reopened by a failure', async () => {
  const shop = shopWith('4');
  await shop.run();
  const [{ id, file, ...opened }] = (await shop.json('defect', 'open')).defects;
  expect(opened).toMatchObject({
    severity: 'high',
    claims: ['R/a'],
    expected: 'It is so.\nExpected: "8"',
    change: 'opened',
  });
  const retest = async () => {
    const { exit, reasons } = await shop.json('defect', 'retest');
    return [exit, ...reasons.map(({ code }) => code), JSON.parse(shop.read(file)).status].join(' ');
  };

  change(shop, 'check.ts', ['export const total', '\n\nexport const total']);
  expect((await shop.json('defect', 'open')).error.code).toBe('source-changed');
  expect(await retest()).toBe('1 still-fails open');
  expect((await shop.json('defect', 'open', '--severity', 'low')).defects).toMatchObject([
    { id, severity: 'high', change: 'known' },
  ]);

  for (const [edited, edit, code] of [
    ['check.ts', ['toBe(value)', 'toBeTruthy()'], 'matcher-loosened'],
    ['a.spec.ts', ["check('8')", "check('4')"], 'expectation-changed'],
    [
      'a.spec.ts',
      ['  // @claim', "  require('fs').writeFileSync('local', '8'), (process.env.TOTAL = 'local');\n  // @claim"],
      'passes-by-edit',
    ],
    ['unit.json', ['""', '"4"'], 'expectation-changed'],
    ['a.spec.ts', ["test('adds", "test.fail('adds"], 'skip-added'],
  ]) {
    change(shop, edited, edit);
    expect(await retest()).toBe(`3 ${code} open`);
    change(shop, edited, edit.toReversed());
  }

  // What becomes of the other tests in its file is none of its business.
  change(shop, 'a.spec.ts', [`test('starts', () => { ${OK} });`, '']);
  shop.write({ 'total.txt': '8' });
  expect(await retest()).toBe('0 closed');
  shop.write({ 'total.txt': '7' });
  const again = await shop.run('--regression');
  expect([again.chosen[0].why.at(-1), again.stderr]).toEqual([
    `it showed defect ${id}, which is closed`,
    expect.stringContaining('open again'),
  ]);
  expect(JSON.parse(shop.read(file)).history.map(({ what }) => what)).toEqual(['opened', 'closed', 'reopened']);

  change(shop, 'a.spec.ts', ["check('8')", "check('7')"]);
  await shop.json('accept', (await shop.json('defect', 'retest')).reasons[0].id);
  expect(await retest()).toBe('0 closed');
});

test('a note is a defect with no test, whose words stay text and whose secrets stay out', async () => {
  const shop = shopWith('8').with({ env: { SHOP_TOKEN: 'hunter2-hunter2' } });
  const note = ['--step', 'Sign in with hunter2-hunter2', '--expected', 'A <b>sum</b>', '--actual', 'None\n```\n# Hi'];
  const open = (title, ...more) => shop.json('defect', 'open', '--title', title, ...more);
  expect((await open('No sum')).error.message).toBe('A note needs --step, --expected, --actual.');
  const [{ id, file }] = (await open('No sum', ...note, '--evidence', 'total.txt')).defects;
  expect(shop.read(file)).not.toContain('hunter2');
  expect((await shop.cli('defect', 'show', id.slice(0, 4))).stdout).toMatch(
    /A \\<b\\>sum[^]*````text\nNone[^]*total.txt \(sha256/,
  );

  await shop.run();
  expect(weights(await shop.json('gate'))).toEqual({ [`defect:${id}`]: 'risk' });
  expect((await open('no  sum!', ...note, '--severity', 'high')).defects).toMatchObject([{ id, change: 'known' }]);
  expect((await shop.json('gate')).outcome).toBe('not-ready');
  expect(await shop.json('defect', 'retest', id)).toMatchObject({ exit: 3, reasons: [{ code: 'no-test' }] });

  shop.write({ 'total.txt': '' });
  await shop.run();
  expect((await shop.json('defect', 'open', id, '--test', 'adds')).defects).toMatchObject([
    { id, tests: [{ title: 'adds up' }] },
  ]);
  expect((await shop.json('defect')).defects).toHaveLength(1);
  shop.write({ [file]: '{\n<<<<<<< HEAD' });
  expect((await shop.json('gate')).error).toMatchObject({ code: 'bad-defect', location: { file, line: 2 } });
});
