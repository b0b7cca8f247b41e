import path from 'node:path';
import sqlite from 'node-sqlite3-wasm';
import { expect, test } from 'vitest';
import { bin, copiesOf, spec, project } from './support/project.ts';
import { change, learnedShop } from './support/site.ts';

async function drifted() {
  const store = await learnedShop();
  change(store, 'app/index.html', ['>Place order<', '>Complete purchase<']);
  store.commit();
  return store;
}

const proposed = copiesOf(async () => {
  const store = await drifted();
  await store.json('heal');
  return store;
});

const isMended = (store) => store.read('tests/checkout.ts').includes('Complete purchase');

test('without --yes the patch is saved, for git apply or for a later --from', async () => {
  const store = await drifted();
  const heal = await store.json('heal');
  expect(heal).toMatchObject({ exit: 1, outcome: 'proposed', edits: [{ status: 'proposed' }] });
  expect(store.git('status', '--porcelain')).toBe('');

  store.git('apply', heal.patch);
  const patched = store.read('tests/checkout.ts');
  store.git('checkout', '.');
  const later = await store.json('heal', '--from', heal.runs[0], '--yes');
  expect(later).toMatchObject({ exit: 0, outcome: 'healed', runs: heal.runs });
  expect([isMended(store), store.read('tests/checkout.ts')]).toEqual([true, patched]);

  const { locators } = await store.json('history', '--locators');
  expect(locators).toMatchObject([{ location: { file: 'tests/checkout.ts' }, pin: "getByTestId('order')" }]);
  expect((await store.cli('history', '--locators', '--format', 'markdown')).stdout).toMatch(/^\|.*checkout\.ts/m);
});

test('a file that changed since the heal is not overwritten', async () => {
  const store = await proposed();
  change(store, 'tests/checkout.ts', ["'button'", "'link'"]);
  const mine = store.read('tests/checkout.ts');

  const heal = await store.json('heal', '--from', 'last', '--yes');
  expect(heal).toMatchObject({ exit: 1, edits: [{ status: 'file-changed' }] });
  expect(store.read('tests/checkout.ts')).toBe(mine);
});

test('an error that comes after the edit says which file was edited', async () => {
  const store = await proposed();
  const state = new sqlite.Database(path.join(store.folder, '.truegreen/state.db'));
  state.exec("CREATE TRIGGER full BEFORE UPDATE ON repairs BEGIN SELECT raise(FAIL, 'no room'); END");
  state.close();

  const { error } = await store.json('heal', '--from', 'last', '--yes');
  expect([error.message, isMended(store)]).toEqual([expect.stringContaining('made in tests/checkout.ts'), true]);
});

test('a rejected repair is not offered again, even after a prune', async () => {
  const store = await proposed();
  const [{ id }] = (await store.json('heal', '--from', 'last')).edits;
  expect(await store.json('heal', '--accept', 'nothing')).toMatchObject({ exit: 2, error: {} });
  expect((await store.json('heal', '--reject', id)).edits).toMatchObject([{ status: 'rejected' }]);
  expect((await store.json('prune', '--keep', '0')).exit).toBe(0);

  const again = await store.json('heal', '--yes');
  expect(again).toMatchObject({ outcome: 'refused', edits: [] });
  expect([again.refusals[0].code, isMended(store)]).toEqual(['rejected', false]);
});

test('--from a red run heals what failed there', async () => {
  const store = await drifted();
  expect((await store.run()).outcome).toBe('failed');
  expect((await store.json('heal', '--from', 'last', '--yes')).outcome).toBe('healed');
  expect(isMended(store)).toBe(true);
});

// util-linux's `script` gives the command a terminal.
test.runIf(process.platform === 'linux')('in a terminal, it shows the diff and asks', async () => {
  const store = await drifted();
  const answering = async (answer, ...args) => {
    const words = ['--quiet', '--return', '--command', `"$TRUEGREEN" heal ${args.join(' ')}`, '/dev/null'];
    const terminal = store.with({ env: { TRUEGREEN: bin, NO_COLOR: '1' } }).start('script', words, { stdio: 'pipe' });
    await expect.poll(() => terminal.printed.stdout).toContain('[a]ccept');
    terminal.child.stdin.write(`${answer}\n`);
    return terminal.done;
  };

  const skipped = await answering('s');
  expect(skipped.stdout).toMatch(/-.*'Place order'.*\s+\+.*'Complete purchase'/);
  expect([skipped.exit, isMended(store)]).toEqual([1, false]);
  expect([(await answering('a', '--from', 'last')).exit, isMended(store)]).toEqual([0, true]);
});

test('Ctrl-C during the verification changes no file', async () => {
  const store = await drifted();
  const heal = store.start(bin, ['heal', '--yes', '--format', 'json']);
  await expect.poll(() => heal.printed.stderr, { interval: 10 }).toContain('Verifying');
  heal.child.kill('SIGINT');

  const { exit, stdout } = await heal.done;
  expect([exit, JSON.parse(stdout).outcome]).toEqual([3, 'inconclusive']);
  expect(store.git('status', '--porcelain')).toBe('');
});

test('history --flaky lists a test that passed and failed on the same source', async () => {
  const store = project({
    'a.spec.ts': spec(`test('wavers', () => expect(process.env.MOOD).toBe('good'));
test('steady', () => expect(process.pid).toBeGreaterThan(0));`),
  });
  for (const MOOD of ['good', 'bad', 'good']) await store.with({ env: { MOOD } }).run();

  expect((await store.json('history', '--flaky')).flaky).toMatchObject([{ title: 'wavers' }]);
  expect((await store.cli('history', '--flaky')).stdout).toContain('wavers');
});
