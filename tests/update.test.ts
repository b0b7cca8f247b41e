import fs from 'node:fs';
import { expect, test } from 'vitest';
import { project } from './support/project';

/** A package manager that has 2.0.0, and writes down what it is asked. */
function withManager(name, manifest, files = {}) {
  const script = `#!/bin/sh\necho "$*" >> ../calls\ncase $1 in view|info) echo '"2.0.0"' ;; *) echo '{"version":"2.0.0"}' > node_modules/truegreen/package.json ;; esac`;
  const own = {
    'package.json': JSON.stringify(manifest),
    'node_modules/truegreen/package.json': '{"version":"1.0.0"}',
  };
  const shop = project({ ...own, [`../bin/${name}`]: script, ...files }, { packages: null });
  fs.chmodSync(shop.path('../bin', name), 0o755);
  fs.symlinkSync(process.execPath, shop.path('../bin/node'));
  return shop.with({ env: { PATH: shop.path('../bin') } });
}

test.each([
  ['npm', { devDependencies: { truegreen: '^1.0.0' } }, {}, 'install -D truegreen@^2.0.0'],
  ['pnpm', { dependencies: { truegreen: '1.0.0' } }, { 'pnpm-lock.yaml': '' }, 'add -E truegreen@2.0.0'],
  ['yarn', { devDependencies: { truegreen: '~1.0.0' } }, { 'yarn.lock': '' }, 'add -D truegreen@~2.0.0'],
])('updates through %s, only when told to', async (name, manifest, files, install) => {
  const shop = withManager(name, manifest, files);
  expect(await shop.json('update')).toMatchObject({ exit: 0, outcome: 'available', command: `${name} ${install}` });
  expect((await shop.json('update', '--check')).exit).toBe(1);
  expect(shop.read('../calls')).not.toContain(install);
  expect((await shop.cli('update', '--yes')).stdout).toContain('Updated from 1.0.0 to 2.0.0');
  expect(shop.read('../calls')).toContain(install);
  expect(await shop.json('update', '--check')).toMatchObject({ exit: 0, outcome: 'current' });
});

test.each([
  [{}, 'npm install -D truegreen'],
  [{ devDependencies: { truegreen: 'file:../truegreen.tgz' } }, 'not from a registry'],
])('says why it cannot update %j', async (manifest, words) => {
  expect(await withManager('npm', manifest).cli('update', '--yes')).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining(words),
  });
});

test('bash completes commands and flags', async () => {
  const shop = project({});
  shop.write({ script: (await shop.cli('completions', 'bash')).stdout });
  const complete = (...words) =>
    `COMP_WORDS=(${words.join(' ')}); COMP_CWORD=${words.length - 1}; _truegreen truegreen ${words.at(-1)} ${words.at(-2)}; echo $COMPREPLY`;
  const line = `. ./script; ${complete('truegreen', 'tri')}; ${complete('truegreen', 'verify', '--fre')}`;
  expect((await shop.start('bash', ['-c', line]).done).stdout).toBe('triage\n--fresh\n');
});
