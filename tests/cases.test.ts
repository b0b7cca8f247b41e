// YAML cases with no Playwright, and the `case` command.
import fs from 'node:fs';
import http from 'node:http';
import { once } from 'node:events';
import Ajv from 'ajv/dist/2020.js';
import { parse } from 'yaml';
import { expect, onTestFinished, test } from 'vitest';
import { bare, check, echoes, exec, yaml } from './support/cases.ts';
import { connect } from './support/mcp.ts';
import { bin, byTitle, codes, installed, statuses } from './support/project.ts';

const BASE = `version: "1.0"
meta: { name: Prints its version }
steps:
  - { action: exec, command: "node --version" }
  - { action: assert, assertion: { type: stdout_contains, expected: "v" } }
`;

const isGone = (pid) => !fs.existsSync(`/proc/${pid}`) || / Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));

test('the base form runs to a receipt with no Playwright, however it was saved', async () => {
  const shop = bare({
    'a.case.yaml': BASE,
    'b.case.yml': Buffer.from(`\ufeff${BASE.replaceAll('\n', '\r\n')}`, 'utf16le'),
  });
  const run = await shop.run();
  expect(run).toMatchObject({ exit: 0, outcome: 'passed', counts: { passed: 2, assertions: 2 }, reasons: [] });
  expect(await shop.json('verify', '--fresh')).toMatchObject({ exit: 0, outcome: 'valid' });
  expect((await shop.json('doctor')).exit).toBe(0);
  shop.write({ 'a.case.yaml': `${BASE}# changed\n` });
  expect((await shop.json('verify', '--fresh')).outcome).toBe('stale');
});

test('failures get their class, line and evidence, and a hollow green is unproven', async () => {
  const shop = bare({
    'wrong.case.yaml': echoes('wrong', 'goodbye'),
    'hangs.case.yaml': yaml('hangs', [exec('sleep 60 & echo $! > pid; wait', ', timeout: 0.5')]),
    'absent.case.yaml': yaml('absent', [exec('absent-program')]),
    'idle.case.yaml': yaml('idle', [exec('true')]),
    'secret.case.yaml': yaml('secret', [exec('echo ${env.API_TOKEN}'), check('stdout_empty')]),
    'edits.case.yaml': yaml('edits', [exec('echo "# more" >> edits.case.yaml'), check('stdout_empty')]),
  }).with({ env: { API_TOKEN: 'hunter2hunter2' } });
  const run = await shop.run();
  expect(run.exit).toBe(1);
  expect(byTitle(run, run.failures, (it) => `${it.class} ${it.location.line}`)).toEqual({
    wrong: 'assertion 5',
    hangs: 'timeout 4',
    absent: 'environment 4',
    secret: 'assertion 5',
  });
  expect(codes(run).toSorted()).toEqual(['no-assertions', 'source-changed']);
  expect(isGone(shop.read('pid').trim())).toBe(true);
  const { packs } = await shop.json('result', '--test', run.tests.find(({ title }) => title === 'wrong').id);
  expect(packs[0].steps.map(({ title }) => title)).toEqual(['exec echo hello', 'assert stdout_contains']);
  const stored = fs.readdirSync(shop.path('.truegreen/runs'), { recursive: true, withFileTypes: true });
  const texts = stored.filter((it) => it.isFile()).map((it) => fs.readFileSync(`${it.parentPath}/${it.name}`, 'utf8'));
  expect(texts.join()).not.toContain('hunter2');
  expect(await shop.run('idle')).toMatchObject({ exit: 3, outcome: 'unproven' });
});

test('filters, retries, skips and shards mean what they mean for specs', async () => {
  const shop = bare({
    '.gitignore': 'tried\nshard*',
    'a/one.case.yaml': echoes('one, tags: smoke'),
    'a/later.case.yaml': echoes('later, skip: waits for the new parser', 'goodbye'),
    'b/flaky.case.yaml': yaml('flaky', [exec('test -e tried || ! touch tried'), check('exit_code, expected: 0')]),
  });
  const retried = await shop.run('--retries', '1');
  expect([retried.outcome, statuses(retried), codes(retried)]).toEqual([
    'passed',
    { one: 'passed', later: 'skipped', flaky: 'flaky' },
    ['flaky-pass'],
  ]);
  expect(statuses(await shop.run('--grep', '@smoke'))).toEqual({ one: 'passed' });
  expect(statuses(await shop.run('/b/'))).toEqual({ flaky: 'passed' });
  expect(codes(await shop.run('a/one.case.yaml', 'a/typo.case.yaml'))).toEqual(['tests-left-out']);
  expect((await shop.cli('run', '--list')).stdout).toContain('flaky');
  expect((await shop.run('--last-failed')).error.code).toBe('bad-argument');
  for (const part of [1, 2]) await shop.run('--shard', `${part}/2`, '--out', `shard${part}`);
  expect(await shop.json('merge', 'shard1', 'shard2')).toMatchObject({ exit: 0, counts: { passed: 2, skipped: 1 } });
  shop.write({ 'b/broken.case.yaml': 'stpes: []' });
  expect(await shop.run()).toMatchObject({ exit: 3, failures: [{ class: 'load', location: { line: 1 } }] });
});

test.each(['SIGINT', 'SIGKILL'])('no command outlives a run that gets %s', async (signal) => {
  const teardown = `teardown: [${exec('touch cleaned')}]\n`;
  const shop = bare({ 'a.case.yaml': yaml('a', [exec('sleep 60 & echo $! > pid; wait')], teardown) });
  const { child, done } = shop.start(bin, ['run']);
  await expect.poll(() => shop.has('pid') && shop.read('pid')).toMatch(/\d\n/);
  child.kill(signal);
  await done;
  await expect.poll(() => isGone(shop.read('pid').trim()) && shop.has('cleaned')).toBe(true);
  expect((await shop.json('result')).outcome).toBe('unproven');
});

test("requests keep cookies and types, and pass the profile's guard", async () => {
  const seen = [];
  const server = http.createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    seen.push(`${request.method} ${request.url} ${request.headers.cookie ?? ''} ${body}`.trim());
    response.writeHead(request.url === '/gone' ? 404 : 200, { 'set-cookie': 'sid=abcdef123456; Path=/' });
    response.end('{"id":7,"name":"a/b c","zip":"08","price":1.1}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const baseUrl = `http://127.0.0.1:${server.address().port}`;
  const shop = bare({
    'truegreen.config.yaml': `profiles:\n  default: { baseUrl: '${baseUrl}' }\n  look: { baseUrl: '${baseUrl}', readOnly: true }`,
    'a.case.yaml': yaml('a', [
      '{ action: http, url: /user, capture: { id: /id, name: /name } }',
      `{ action: http, method: POST, url: '/users/\${name}', json: { id: '\${id}', zip: 08, ok: no } }`,
      check('json_contains, expected: { id: 7, zip: 08, price: 1.10 }'),
    ]),
    'b.case.yaml': yaml('b', ['{ action: http, url: /gone }', check('body_contains, expected: id')]),
    'c.case.yaml': yaml('c', ['{ action: http, url: / }', check('json_equals, pointer: /id, expected: "7"')]),
  });
  expect(statuses(await shop.run('--workers', '1'))).toEqual({ a: 'passed', b: 'failed', c: 'failed' });
  expect(seen[1]).toBe('POST /users/a%2Fb%20c sid=abcdef123456 {"id":7,"zip":"08","ok":"no"}');
  seen.length = 0;
  const guarded = await shop.run('a.case.yaml', '--profile', 'look');
  expect([guarded.outcome, codes(guarded), seen]).toEqual(['unproven', ['request-stopped'], ['GET /user']]);
});

test('claims reach the gate, and assess and --since read cases', async () => {
  const linked = (expected) =>
    yaml('greets, requirement: HELLO', [exec('echo hello'), check(`stdout_${expected}`, ', claim: greets')]);
  const shop = bare({
    'truegreen.config.yaml': 'requirements: needs.yaml',
    'needs.yaml': 'id: HELLO\ntitle: It greets\nclaims:\n  - { id: greets, description: It says hello }\n',
    'a.case.yaml': linked('equals, expected: hello'),
  });
  shop.commit();
  expect(await shop.json('assess')).toMatchObject({ exit: 0, counts: { tests: 1 }, findings: [] });
  expect((await shop.run('--requirement', 'HELLO')).counts.passed).toBe(1);
  await shop.run();
  expect(await shop.json('gate')).toMatchObject({ claims: [{ status: 'proven' }] });
  shop.write({ 'a.case.yaml': linked('contains, expected: h'), 'b.case.yaml': yaml('b', [exec('true')]) });
  const { findings } = await shop.json('assess', '--since', 'HEAD');
  expect(findings.map(({ code }) => code)).toEqual(['matcher-loosened', 'no-assertions']);
});

test('case makes, lists, shows, saves and deletes, and refuses what is wrong or stale', async () => {
  const shop = bare({
    'cli/cases.md': '# The tool\n\nIt greets people.\n',
    'truegreen/templates/exits.yaml': `params:\n  code: { type: integer }\n---\n# Kept.\n${yaml('x', [exec('exit <<code>>'), check('exit_code, expected: <<code>>')])}`,
  });
  const call = (...words) => shop.json('case', ...words);
  expect((await call('new')).templates.map(({ name }) => name)).toContain('exits');
  expect((await call('new', 'cli/a', '--template', 'exits', '--param', 'code=x')).error.message).toContain('integer');
  expect(await call('new', 'cli/a', '--template', 'exits', '--param', 'code=3')).toMatchObject({ exit: 0 });
  expect(await call('new', 'cli/a')).toMatchObject({ exit: 1, outcome: 'stale' });
  expect(await call('new', 'cli/b', '--param', 'name=a: "b" #c')).toMatchObject({ cases: [{ title: 'a: "b" #c' }] });
  expect((await shop.run()).counts.passed).toBe(2);
  expect((await shop.cli('case', 'list')).stdout).toMatch(/cli {2}It greets people\.\n {2}a\.case\.yaml {2}x\n/);

  const [file, { version, text }] = ['cli/a.case.yaml', await call('show', 'cli/a.case.yaml')];
  expect(text).toMatch(/^# Kept/);
  const invalid = await call('save', file, '--version', version, '--text', 'meat: 1\nsteps: [{ action: exce }]');
  expect([invalid.exit, invalid.mistakes.map(({ location }) => location.line)]).toEqual([1, [1, 2]]);
  expect(await call('save', file, '--text', BASE)).toMatchObject({ exit: 1, outcome: 'stale' });
  expect(shop.read(file)).toBe(text);
  const rivals = await Promise.all(
    ['b', 'c', 'd'].map((it) => call('save', file, '--version', version, '--text', echoes(it))),
  );
  expect(rivals.map(({ outcome }) => outcome).toSorted()).toEqual(['stale', 'stale', 'valid']);
  expect((await call('delete', file, '--version', version)).outcome).toBe('stale');
  expect([(await call('delete', file)).exit, shop.has(file)]).toEqual([0, false]);
  expect((await call('save', '../out.case.yaml', '--text', BASE)).error.code).toBe('outside-project');
  expect((await call('delete', 'truegreen/templates/exits.yaml')).error.code).toBe('bad-argument');
});

test("an agent's cases run commands only with the config's consent", async () => {
  const shop = bare({ 'a.case.yaml': yaml('a', [exec('touch ran'), check('file_exists, path: ran')]) });
  const { call } = await connect(shop);
  const save = () => call('case', { action: 'save', path: 'b.case.yaml', text: BASE });
  expect((await save()).text).toContain('allowExec');
  expect(await call('run')).toMatchObject({ outcome: 'unproven', text: expect.stringContaining('allowExec') });
  expect([shop.has('ran'), shop.has('b.case.yaml')]).toEqual([false, false]);
  expect((await call('case', { action: 'validate', text: 'stpes: []' })).text).toContain('Did you mean `steps`?');
  shop.write({ 'truegreen.config.yaml': 'cases: { allowExec: true }' });
  expect((await save()).outcome).toBe('valid');
  expect((await call('case', { action: 'show', path: 'b.case.yaml' })).text).toContain('stdout_contains');
  expect(await call('run')).toMatchObject({ outcome: 'passed', counts: { passed: 2 } });
});

test('the examples for git and a terminal pass, and fit the JSON Schema', async () => {
  const shop = bare({});
  fs.cpSync(`${installed}/examples/cases`, shop.folder, { recursive: true });
  expect(await shop.run()).toMatchObject({ exit: 0, counts: { passed: 2, assertions: 6 }, reasons: [] });
  const fits = new Ajv({ strict: false }).compile(JSON.parse(shop.read(`${installed}/schemas/case-file.json`)));
  const { cases } = await shop.json('case', 'validate');
  expect(cases.map(({ file }) => fits(parse(shop.read(file))))).toEqual([true, true, true, true]);
  expect(
    [BASE, BASE.replace('command', 'comand'), BASE.replace('expected', 'not')].map((it) => fits(parse(it))),
  ).toEqual([true, false, false]);
});
