import fs from 'node:fs';
import path from 'node:path';
import { expect, inject, test } from 'vitest';
import { bin, installed, passing, project, spec } from './support/project';

function expectError({ exit, stdout, stderr }, cause, nextStep) {
  expect(stderr).toMatch(cause);
  expect(stderr.split('→')[1]).toMatch(nextStep);
  expect(stdout + stderr).not.toMatch(/^\s+at /m);
  expect(exit).toBe(2);
}

test.each([
  [['run', '--frmat', 'json'], /unknown option '--frmat'/, /--help/],
  [['run', '--project', 'nope'], /"nope" not found/, /--help/],
  [['run', '--shard', '3/2'], /--shard/, /--help/],
  [['run', '--detach', '--nope'], /unknown option '--nope'/, /--help/],
  [['run', '-c', 'absent.config.ts'], /does not exist/, /--help/],
  [['run', '--deadline', '30'], /unit/, /90s/],
  [['run', '--wait-for', 'localhost:3000'], /URL/, /http:/],
  [['run', '--browser-path', './absent'], /not a program/, /doctor/],
  [['run', '--suite', 'absent'], /no suite named "absent"/, /suites/],
  [['verfy'], /verfy/, /Did you mean `verify`/],
  [['history', '--limt', '1'], /--limt/, /Did you mean `--limit`/],
  [['result', 'abc123'], /No run has an id/, /history/],
  [['verify'], /no runs yet/, /truegreen run/],
])('%j is a clear error and leaves no run', async (args, cause, nextStep) => {
  const shop = project({ 'a.spec.ts': passing('a') });
  expectError(await shop.cli(...args), cause, nextStep);
  expect((await shop.json('history')).runs).toEqual([]);
});

test('with --format json an error is one document', async () => {
  const shop = project({ 'truegreen.config.yaml': 'suites:\n  smoke:\n    arg: [-x]\n' });
  expect(await shop.run()).toMatchObject({
    exit: 2,
    error: {
      code: 'bad-config',
      location: { file: 'truegreen.config.yaml', line: 3 },
      help: expect.stringContaining('`args`'),
    },
  });
});

test('a config reads the same in UTF-16 with CRLF', async () => {
  const text = '\ufeffsuites:\r\n  größe:\r\n    args: [b.spec]\r\n';
  const shop = project({
    'truegreen.config.yaml': Buffer.from(text, 'utf16le'),
    'a.spec.ts': passing('a'),
    'b.spec.ts': passing('b'),
  });
  expect((await shop.json('plan', '--suite', 'größe')).tests).toMatchObject([{ title: 'b' }]);
});

test('no Playwright, or one that is too old', async () => {
  const shop = project({ 'pnpm-lock.yaml': '' }, { packages: null });
  expectError(await shop.cli('run'), /Playwright is not installed/, /pnpm add -D @playwright\/test/);
  shop.write({ 'node_modules/@playwright/test/package.json': '{"version":"1.55.1"}' });
  expectError(await shop.cli('run'), /1\.55\.1.*1\.56/, /@latest/);
});

test('a missing addon', async () => {
  const shop = project({});
  fs.cpSync(installed, shop.path('copy'), { recursive: true, filter: (file) => !file.endsWith('.node') });
  const start = (...args) => shop.start(process.execPath, ['copy/dist/bin.js', ...args]).done;
  expectError(await start('run'), /addon/, /--ignore-scripts/);
  expect(JSON.parse((await start('run', '--format=json')).stdout).error.code).toBe('no-addon');
});

test('a bad signing key', async () => {
  expectError(
    await project({})
      .with({ env: { TRUEGREEN_SIGNING_KEY: 'abc' } })
      .cli('run'),
    /Ed25519/,
    /openssl/,
  );
});

test('a read-only project refuses to run, and its earlier runs can still be read', async () => {
  const shop = project({ 'a.spec.ts': passing('a') });
  await shop.run();
  const folders = ['.', '.truegreen', '.truegreen/runs', '.truegreen/live', '.truegreen/cache'].map((name) =>
    shop.path(name),
  );
  // Root may write anywhere, so it steps down to an ordinary user.
  const user = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : {};
  for (const folder of [inject('scratch'), path.dirname(shop.folder)]) fs.chmodSync(folder, 0o755);
  fs.chmodSync(shop.path(shop.env.HOME, '.config/truegreen/signing-key.pem'), 0o644);
  fs.copyFileSync(process.execPath, shop.path('../node'));
  const cli = (...args) => shop.start(shop.path('../node'), [bin, ...args], user).done;
  for (const folder of folders) fs.chmodSync(folder, 0o555);
  try {
    expectError(await cli('run'), /Permission denied/, /writable/);
    expect((await cli('verify', '--fresh')).exit).toBe(0);
  } finally {
    for (const folder of folders) fs.chmodSync(folder, 0o755);
  }
});

test('running out of space in mid-run is an error, and earlier runs stay whole', async () => {
  const noisy = spec(
    `for (let i = 0; i < 40; i++) test('t' + i, () => { console.log('word '.repeat(9000)); expect(i).toBeLessThan(99); });`,
  );
  const shop = project({ 'a.spec.ts': passing('a'), 'noisy.spec.ts': noisy });
  const earlier = await shop.run('a.spec');
  // A limit on file size fails our writes as a full disk does, and needs no mount.
  expectError(
    await shop.start('sh', ['-c', 'ulimit -f 800; exec "$0" run --quiet', bin]).done,
    /Could not write/,
    /prune/,
  );
  expect((await shop.json('result')).exit).toBe(3);
  expect((await shop.json('verify', earlier.runId)).outcome).toBe('valid');
});

test.runIf(fs.existsSync('/dev/full'))('output that could not be written is an error', async () => {
  const { exit, stderr } = await project({}).start('sh', ['-c', 'exec "$0" history --format json > /dev/full', bin])
    .done;
  expect([exit, stderr]).toEqual([2, expect.stringContaining('Could not write standard output')]);
});
