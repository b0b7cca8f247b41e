import fs from 'node:fs';
import { createRequire } from 'node:module';
import { allure2, junitXml } from '@allurereport/reader';
import { PathResultFile } from '@allurereport/reader-api';
import { validate } from 'ctrf';
import { expect, test } from 'vitest';
import { MARKUP, mixed } from './support/mixed.ts';
import { config, passing, project } from './support/project.ts';

/** SARIF's schema is of draft 4, which needs the Ajv that comes with it. */
function sarifErrors(log) {
  const beside = createRequire(createRequire(import.meta.url).resolve('@microsoft/jest-sarif'));
  const ajv = new (beside('ajv'))({ schemaId: 'auto' }).addMetaSchema(beside('ajv/lib/refs/json-schema-draft-04.json'));
  ajv.validate(beside('./schemas/sarif-2.1.0-rtm.5.json'), log);
  return ajv.errors;
}

async function readWith(reader, files) {
  const results = [];
  const visitor = new Proxy({}, { get: (_, name) => async (it) => name === 'visitTestResult' && results.push(it) });
  for (const file of files) await reader.read(visitor, new PathResultFile(file));
  return results;
}

/** Each export as its own tools read it. */
async function exported(store) {
  const path = (name) => store.path('.truegreen/exports', name);
  const [ctrf, sarif] = ['ctrf.json', 'results.sarif'].map((name) => JSON.parse(store.read(path(name))));
  expect([validate(ctrf).errors, sarifErrors(sarif)]).toEqual([[], null]);
  const allure = await readWith(
    allure2,
    fs.readdirSync(path('allure-results')).map((name) => path(`allure-results/${name}`)),
  );
  return {
    junit: await readWith(junitXml, [path('junit.xml')]),
    allure,
    ctrf: ctrf.results.tests,
    sarif: sarif.runs[0],
  };
}

const ALL = ['--export', 'junit,ctrf,allure,sarif'];
const statuses = (tests) => Object.fromEntries(tests.map(({ name, status }) => [name.split(' ')[0], status]));

test('each export is valid, keeps text as text, shows no unproven test as green, and names the receipt', async () => {
  const store = mixed();
  const run = await store.run(...ALL);
  expect([run.exit, run.exports.length]).toEqual([1, 4]);
  const { junit, allure, ctrf, sarif } = await exported(store);
  const endings = { fails: 'failed', passes: 'passed', proves: 'broken', races: 'passed', waits: 'skipped' };
  expect([junit, allure, ctrf].map(statuses)).toEqual([endings, endings, { ...endings, proves: 'failed' }]);
  const title = `fails ${MARKUP} ���`;
  for (const tests of [allure, ctrf]) expect(tests.map(({ name }) => name)).toContain(title);
  // This reader leaves XML's entities as they are.
  const entities = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
  expect(junit.map(({ name }) => name)).toContain(title.replace(/[&<>"]/g, (it) => entities[it]));
  expect(sarif.results.filter(({ level }) => level === 'error').map(({ ruleId }) => ruleId)).toEqual([
    'failure/assertion',
    'no-assertions',
  ]);
  expect(allure.find(({ status }) => status === 'failed').steps.map(({ type }) => type)).toEqual(
    expect.arrayContaining(['step', 'attachment']),
  );

  for (const kind of ['junit', 'ctrf', 'sarif']) {
    const { exit, stdout } = await store.cli('export', kind);
    expect([exit, stdout.includes(run.receipt)]).toEqual([0, true]);
  }
  expect(allure[0].labels).toContainEqual({ name: 'receipt', value: run.receipt });
});

test('a run that is unproven as a whole is green in none, and the next export takes its place', async () => {
  const store = project({
    'a.spec.ts': passing('adds'),
    'playwright.config.ts': config(`globalTeardown: './end.ts',`),
    'end.ts': `export default () => { if (process.env.BREAK) throw new Error('The teardown broke'); };`,
    '.truegreen/exports/allure-results/theirs.txt': '',
  });
  expect((await store.with({ env: { BREAK: '1' } }).run(...ALL)).outcome).toBe('unproven');
  const red = await exported(store);
  expect([red.junit, red.allure, red.ctrf].map((tests) => statuses(tests).The)).toEqual(['broken', 'broken', 'failed']);
  expect(red.sarif).toMatchObject({ invocations: [{ executionSuccessful: false }], results: [{ level: 'error' }] });

  await store.run(...ALL);
  const green = await exported(store);
  expect([green.junit, green.allure, green.ctrf].map(statuses)).toEqual(Array(3).fill({ adds: 'passed' }));
  expect([green.sarif.results, store.has('.truegreen/exports/allure-results/theirs.txt')]).toEqual([[], true]);
});

test('writing makes no run stale, and a wrong call or a changed run is refused', async () => {
  const store = project({ 'a.spec.ts': passing('adds') });
  expect((await store.run('--export', 'junti')).error.help).toContain('`junit`');
  const run = await store.run('--export', 'junit=out/junit.xml');
  expect(await store.json('export', 'ctrf', '--out', 'ctrf.json')).toMatchObject({ exit: 0, path: 'ctrf.json' });
  await store.json('report', '--out', 'report.html');
  expect([store.has('out/junit.xml'), (await store.json('verify', '--fresh')).outcome]).toEqual([true, 'valid']);
  for (const out of ['a.spec.ts', run.receipt])
    expect((await store.json('export', 'junit', '--out', out)).exit).toBe(2);

  fs.appendFileSync(store.path(`.truegreen/runs/${run.runId}/events.jsonl`), '\n');
  for (const words of [['export', 'junit'], ['report']])
    expect(await store.json(...words)).toMatchObject({ exit: 2, error: { code: 'events-changed' } });
});
