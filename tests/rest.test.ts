// `serve`: REST, live events, several folders, and the server in the background.
import fs from 'node:fs';
import http from 'node:http';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { bare, check, echoes, exec, yaml } from './support/cases.ts';
import { serve } from './support/mcp.ts';
import { bin } from './support/project.ts';

const CONSENT = { 'truegreen.config.yaml': 'cases: { allowExec: true }', '.gitignore': 'go\n' };
const WAITS = yaml('waits', [exec('until test -e go; do sleep 0.05; done'), check('exit_code, expected: 0')]);

function client({ url, token }) {
  const send = (path, init = {}) =>
    fetch(new URL(path, url), { ...init, headers: { authorization: `Bearer ${token}`, ...init.headers } });
  const post = async (path, input = {}) => {
    const response = await send(`/api/${path}`, { method: 'POST', body: JSON.stringify(input) });
    return { http: response.status, ...(await response.json()) };
  };
  return { send, post };
}

const numbersIn = (text) =>
  [...text.matchAll(/^id: (\d+)\ndata: (.*)\n\n/gm)].map(([, id, data]) => [+id, JSON.parse(data).seq]);

test('REST needs the token and an agent’s consent, and keeps to the project and its limits', async () => {
  const shop = bare({ 'a.case.yaml': yaml('a', [exec('touch ran')]), '../secret.case.yaml': 'hidden' });
  fs.symlinkSync('../secret.case.yaml', shop.path('link.case.yaml'));
  const server = await serve(shop);
  const { send, post } = client(server);
  const status = async (...call) => (await send(...call)).status;
  for (const path of ['/', '/docs', '/openapi.json', '/api/live', '/api/events', `/api/live?token=${server.token}`])
    expect(await status(path, { headers: { authorization: '' } })).toBe(401);
  expect(await status('/api/live', { headers: { origin: 'http://127.0.0.1:1' } })).toBe(403);
  expect([
    await status('/api/run'),
    await status('/panel.js/../../package.json'),
    await status('/api/live?project=x'),
  ]).toEqual([405, 404, 404]);
  for (const path of ['../secret.case.yaml', 'link.case.yaml'])
    expect((await post('case', { action: 'show', path })).http).toBe(403);
  expect(JSON.stringify(await post('case', { action: 'validate' }))).not.toContain('hidden');
  fs.rmSync(shop.path('link.case.yaml'));
  expect([(await post('accept')).http, (await post('run', { out: 'x' })).http, (await post('run', [])).http]).toEqual([
    404, 400, 400,
  ]);
  expect(await status('/api/history', { method: 'POST', body: '{}'.padEnd(4 << 20) })).toBe(200);
  const flood = new Blob(['{}'.padEnd((4 << 20) + 1)]).stream();
  expect(await status('/api/run', { method: 'POST', body: flood, duplex: 'half' })).toBe(413);
  const { runId } = await post('run', { detach: true });
  expect([(await post('result', { run: runId, wait: true })).outcome, shop.has('ran')]).toEqual(['unproven', false]);

  const { paths } = await (await send('/openapi.json')).json();
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((it) => `${it} ${path}\n`),
  );
  await expect(routes.join('')).toMatchFileSnapshot('surface/routes.txt');
});

test('a viewer that comes back misses no event, and one that never reads holds no run up', async () => {
  const shop = bare({ ...CONSENT, 'a.case.yaml': WAITS });
  const server = await serve(shop);
  const { send, post } = client(server);
  const { done } = shop.start(bin, ['run', '--quiet', '--repeat-each', '300']);
  await expect.poll(async () => (await (await send('/api/live')).json()).running.length).toBe(1);
  await expect.poll(async () => (await post('status')).running?.length).toBeGreaterThan(0);
  const headers = { authorization: `Bearer ${server.token}` };
  const [idle] = await once(http.get(`${server.api}/runs/last/events`, { headers }), 'response');
  onTestFinished(() => void idle.destroy());

  const reader = (await send('/api/runs/last/events')).body.pipeThrough(new TextDecoderStream()).getReader();
  const first = numbersIn((await reader.read()).value).slice(0, 7);
  await reader.cancel();
  const rest = send('/api/runs/last/events', { headers: { 'last-event-id': '7' } }).then((it) => it.text());
  shop.write({ go: '' });
  expect((await done).exit).toBe(0);
  const stored = shop.events(await post('result')).map(({ seq }) => [seq, seq]);
  expect([...first, ...numbersIn(await rest)]).toEqual(stored);
  expect(numbersIn(Buffer.concat(await idle.toArray()).toString())).toEqual(stored);
});

test('a detached server serves several folders, reruns and cancels, and stops with its runs', async () => {
  const shop = bare({ 'one/a.case.yaml': echoes('a'), 'two/a.case.yaml': WAITS });
  for (const folder of ['one', 'two']) shop.with({ cwd: folder }).write(CONSENT);
  expect(await shop.json('serve', '--status')).toMatchObject({ exit: 1, running: false });
  const server = await shop.json('serve', '--detach', '--port', '0', 'one', 'two');
  onTestFinished(() => shop.cli('serve', '--stop'));
  expect(await shop.json('serve', '--status')).toEqual(server);
  expect((await shop.json('serve', '--detach', 'two')).pid).toBe(server.pid);
  expect(fs.statSync(shop.path('.truegreen/serve.json')).mode & 0o077).toBe(0);

  const { post } = client(server);
  expect(await post('run')).toMatchObject({ outcome: 'passed', tests: [{ title: 'a' }] });
  const { runId } = await post('run?project=two', { detach: true, args: ['a.case'] });
  expect(await post('cancel?project=two', { run: runId })).toMatchObject({ outcome: 'unproven' });
  expect(await post(`runs/${runId}/rerun?project=two`)).toMatchObject({ outcome: 'waiting', full: false });
  expect(await shop.json('serve', '--stop')).toMatchObject({ exit: 0, running: false });
  expect((await shop.with({ cwd: 'two' }).json('history')).runs.map(({ status }) => status)).toEqual([
    'interrupted',
    'interrupted',
  ]);
  expect((await shop.json('serve', '--status')).exit).toBe(1);
});
