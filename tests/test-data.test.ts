// The `testData` fixture and `cleanup`, against an app with a real database.
import { expect, onTestFinished, test } from 'vitest';
import { ADMIN_TOKEN, BUSY_SPEC, hookFiles, killAndClean, shopWithDatabase, THEIRS } from './support/crashes.mjs';
import { goalSpec as dataSpec } from './support/goals.ts';
import { bin, byTitle, codes, project, statuses } from './support/project.ts';
import { variants } from './support/variants.ts';

async function withShop(spec, delayMs = 0) {
  const made = project({ 'a.spec.ts': spec }).with({ env: { ADMIN_TOKEN } });
  const shop = await shopWithDatabase(made.path('../shop.db'), delayMs);
  onTestFinished(shop.close);
  made.write(hookFiles(shop.url));
  return [made, shop];
}

const ONE_OF_EACH = `async ({ testData }) => {
  const user = await testData.create('user', { role: 'admin' });
  const note = '$(touch pwned); "a" \${ENV:ADMIN_TOKEN}';
  const order = await testData.create('order', { user: user.result.id, note });
  expect([user.result, order.result.note]).toEqual([{ id: expect.any(Number), name: user.id, role: 'admin' }, note]);
  if (process.env.CRASH) process.kill(process.pid, 'SIGKILL');
}`;

test('data is made by its hooks and removed in reverse, also after a worker dies and under plain Playwright', async () => {
  const [app, shop] = await withShop(dataSpec(`test('orders', ${ONE_OF_EACH});`));
  const inOrder = ['POST users', 'PUT orders', 'DELETE orders', 'DELETE users'];
  expect(await app.run()).toMatchObject({ exit: 0, reasons: [] });
  expect([shop.heard.splice(0), shop.rows(), app.has('pwned')]).toEqual([inOrder, THEIRS, false]);

  expect((await app.with({ env: { CRASH: '1' } }).run()).failures).toMatchObject([{ class: 'crash' }]);
  expect([shop.heard.splice(0), shop.rows()]).toEqual([inOrder, THEIRS]);

  expect(await app.playwright()).toMatchObject({ exit: 0 });
  expect([shop.heard.splice(0), shop.rows()]).toEqual([inOrder, THEIRS]);
  expect(await app.json('cleanup')).toMatchObject({ exit: 0, resources: [], cleanupId: null });
});

test('a wrong call or a denied effect reaches no hook, and is no failure of the app', async () => {
  const calls = {
    hook: `'usr'`,
    name: `'user', { rol: 'admin' }`,
    choice: `'user', { role: 'root' }`,
    type: `'order', { user: '1' }`,
    option: `'order', { user: 1, note: '--force' }`,
  };
  const [app, shop] = await withShop(
    dataSpec(`
      ${Object.entries(calls)
        .map(([title, call]) => `test('${title}', ({ testData }) => testData.create(${call}));`)
        .join('\n')}
      test('wipe', async ({ testData }) => expect(await testData.create('wipe').catch(String)).toContain('denied'));
      test('plain', async ({ testData }) => expect((await testData.create('user')).id).toMatch(/^tg/));`),
  );
  const run = await app.run('--grep-invert=plain');
  expect([run.exit, statuses(run).wipe, codes(run)]).toEqual([3, 'passed', ['effect-denied']]);
  expect(byTitle(run, run.failures, ({ message }) => message)).toEqual({
    hook: expect.stringContaining('Did you mean `user`?'),
    name: expect.stringContaining('Did you mean `role`?'),
    choice: expect.stringContaining('one of ["member","admin"]'),
    type: expect.stringContaining('`user` must be an integer'),
    option: expect.stringContaining('for an option'),
  });
  expect((await app.run('--profile=frozen', '--grep=plain')).reasons[0].message).toContain('frozen is read-only');
  expect(shop.heard).toEqual([]);
  expect((await app.json('cleanup')).resources).toEqual([]);
});

test('a failed clean-up is shown and stays in the ledger until `cleanup` finishes it', async () => {
  const [app, shop] = await withShop(dataSpec(`test('orders', ${ONE_OF_EACH});`));
  shop.isBroken = true;
  const run = await app.run();
  expect([run.outcome, codes(run)]).toEqual(['passed', ['cleanup-failed', 'cleanup-failed']]);
  expect(run.reasons[1].message).toMatch(
    /`user` tg\w+ was not removed, because the server answered 500: locked for \[\$ADMIN_TOKEN]/,
  );
  expect((await app.json('doctor')).checks).toContainEqual(expect.objectContaining({ name: 'test-data' }));
  expect(await app.json('cleanup')).toMatchObject({ exit: 1, outcome: 'partial' });
  shop.isBroken = false;

  const config = app.read('truegreen.config.yaml');
  app.write({ 'truegreen.config.yaml': config.replace('127.0.0.1', 'localhost') });
  expect((await app.json('cleanup')).resources[0].error).toContain('not where the app is now');
  app.write({ 'truegreen.config.yaml': config });
  expect(await app.json('cleanup', '--dry-run')).toMatchObject({ exit: 1, outcome: 'proposed' });
  expect([shop.rows().length, app.read('.truegreen/state.db').includes(ADMIN_TOKEN)]).toEqual([4, false]);

  const cleaned = await app.json('cleanup');
  const removed = { status: 'removed', runId: run.runId };
  expect(cleaned).toMatchObject({
    exit: 0,
    resources: [
      { hook: 'order', ...removed },
      { hook: 'user', ...removed },
    ],
  });
  expect(shop.rows()).toEqual(THEIRS);
  expect(await app.json('verify', cleaned.cleanupId)).toMatchObject({ outcome: 'valid', runs: [{ runId: run.runId }] });
  expect(await app.json('cleanup')).toMatchObject({ exit: 0, resources: [] });
});

test('`cleanup` leaves alone what a run is using, and can forget a resource', async () => {
  const [app, shop] = await withShop(
    dataSpec(
      `test('waits', async ({ testData }) => { await testData.create('user'); console.log('made'); await new Promise(() => {}); });`,
    ),
  );
  const running = app.start(bin, ['run']);
  await expect.poll(() => running.printed.stdout).toContain('made');
  const { resources } = await app.json('cleanup');
  expect(resources).toMatchObject([{ status: 'in-use' }]);
  running.child.kill('SIGKILL');
  await running.done;
  expect((await app.json('cleanup', '--forget', resources[0].id)).resources).toMatchObject([{ status: 'forgotten' }]);
  expect([(await app.json('cleanup')).resources, shop.rows().length]).toEqual([[], 3]);
});

test.each(variants([], [6]))(
  'after kill -9 at %i moments, `cleanup` leaves nothing of ours and all of theirs',
  async (kills) => {
    const [app, shop] = await withShop(BUSY_SPEC, 60);
    const results = await killAndClean({ shop, bin, cwd: app.folder, env: app.env, kills });
    expect(results).toMatchObject(results.map(() => ({ exit: 0, after: 0, keptTheirs: true })));
    expect(results.some(({ before }) => before > 0)).toBe(true);
  },
);
