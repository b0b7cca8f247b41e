import { expect, test } from 'vitest';
import { isAlive } from './support/processes';
import { bin, codes, config, freePort, passing, project, spec, statuses } from './support/project';

const server = (port) => ({
  'playwright.config.ts': config(
    `timeout: 0, webServer: { command: 'node server.js', url: 'http://127.0.0.1:${port}', reuseExistingServer: true }`,
  ),
  'server.js': `require('http').createServer((_, response) => response.end(String(process.pid))).listen(${port}, '127.0.0.1');`,
});

/** Starts a run with a server and a browser, and returns once its second test hangs. */
async function hangingRun({ hang = 'await new Promise(() => {})', args = [] } = {}) {
  const port = await freePort();
  const shop = project({
    ...server(port),
    'a.spec.ts': `${passing('finishes')}
      test('hangs', async ({ browser, request }) => {
        const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
        const server = Number(await (await request.get('http://127.0.0.1:${port}')).text());
        const pids = { runner: process.ppid, worker: process.pid, server, browser: processInfo.find(({ type }) => type === 'browser').id };
        require('fs').writeFileSync('pids.json', JSON.stringify(pids));
        ${hang};
      });`,
  });
  const started = shop.start(bin, ['run', '--format', 'json', ...args]);
  await expect.poll(() => shop.has('pids.json') && shop.read('pids.json')).toMatch(/}$/);
  const pids = JSON.parse(shop.read('pids.json'));
  expect(Object.values(pids).map(isAlive)).toEqual([true, true, true, true]);
  return { shop, ...started, pids };
}

async function expectInterrupted({ shop, pids }) {
  await expect.poll(() => Object.keys(pids).filter((name) => isAlive(pids[name])), { timeout: 20_000 }).toEqual([]);
  const result = await shop.json('result', '--wait');
  expect(statuses(result)).toEqual({ finishes: 'passed', hangs: 'interrupted' });
  expect([result.exit, result.outcome, result.status, codes(result)]).toEqual([
    3,
    'unproven',
    'interrupted',
    ['interrupted'],
  ]);
}

test.each(['SIGINT', 'SIGTERM'])('%s leaves nothing behind, and a signed record', async (signal) => {
  const run = await hangingRun();
  run.child.kill(signal);
  expect((await run.done).exit).toBe(3);
  await expectInterrupted(run);
  expect((await run.shop.json('verify')).outcome).toBe('valid');
});

test.each([
  ['the supervisor', ({ child }) => [child.pid]],
  ['the runner', ({ pids }) => [pids.runner]],
  ['both', ({ child, pids }) => [child.pid, pids.runner]],
])('kill -9 of %s leaves nothing behind, even with a test stuck in a loop', async (_, victims) => {
  const run = await hangingRun({ hang: 'for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)' });
  for (const pid of victims(run)) process.kill(pid, 'SIGKILL');
  await expectInterrupted(run);
});

test('status and cancel work from another process on a detached run', async () => {
  const run = await hangingRun({ args: ['--detach'] });
  const { exit, stdout } = await run.done;
  const { runId, outcome } = JSON.parse(stdout);
  expect([exit, outcome]).toEqual([0, 'waiting']);
  expect(await run.shop.json('status')).toMatchObject({
    runId,
    status: 'running',
    counts: { passed: 1 },
    running: [{ title: 'hangs' }],
  });
  expect(await run.shop.json('result')).toMatchObject({ exit: 3, outcome: 'waiting' });
  expect((await run.shop.json('prune', '--keep', '0')).removed).toEqual([]);
  expect(await run.shop.json('cancel')).toMatchObject({ exit: 0, runId, status: 'interrupted' });
  await expectInterrupted(run);
});

test('a deadline ends a run whose global set-up ignores the interrupt', async () => {
  const shop = project({
    'playwright.config.ts': config(`globalSetup: './up.ts'`),
    'up.ts': `export default () => { require('fs').writeFileSync('pid', String(process.pid)); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); };`,
    'a.spec.ts': passing('a'),
  });
  const run = await shop.run('--deadline', '8s');
  expect(run).toMatchObject({
    exit: 3,
    status: 'interrupted',
    reasons: [{ message: expect.stringContaining('deadline') }],
  });
  expect(isAlive(shop.read('pid'))).toBe(false);
});

test('runs side by side keep their own files and records', async () => {
  const shop = project({
    'a.spec.ts': spec(`
      import fs from 'node:fs';
      test('keeps its file', async ({}, info) => {
        fs.writeFileSync(info.outputPath('mine'), process.env.ME);
        fs.writeFileSync('../' + process.env.ME, '');
        await expect.poll(() => fs.existsSync('../one') && fs.existsSync('../two'), { timeout: 0 }).toBe(true);
        expect(fs.readFileSync(info.outputPath('mine'), 'utf8')).toBe(process.env.ME);
      });`),
  });
  const runs = await Promise.all(['one', 'two'].map((ME) => shop.with({ env: { ME } }).run()));
  expect(runs.map(({ outcome }) => outcome)).toEqual(['passed', 'passed']);
  for (const { runId } of runs) expect((await shop.json('verify', runId)).outcome).toBe('valid');
});

test('runs that need the same port take turns', async () => {
  const shop = project({ ...server(await freePort()), 'a.spec.ts': passing('a') });
  const runs = await Promise.all([shop.run(), shop.run()]);
  expect(runs).toMatchObject([0, 1].map(() => ({ outcome: 'passed', appServer: 'started' })));
});
