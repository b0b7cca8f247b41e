// The Action's steps, against a stand-in for GitHub's API and a bare repository; and the hooks, under real pre-commit.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../scripts/commands.mjs';
import { venv } from '../scripts/frameworks.mjs';
import { passing, project, spec } from './support/project';
import { shop as orders } from './support/site';

async function github(comments = []) {
  const server = http.createServer(async (request, response) => {
    const page = Number(/&page=(\d+)/.exec(request.url)?.[1]);
    if (request.url === '/user' || request.headers.authorization !== 'Bearer token')
      return response.writeHead(403).end('{}');
    if (request.method === 'POST')
      comments.push({ id: comments.length, user: { type: 'Bot' }, ...(await json(request)) });
    if (request.method === 'PATCH') Object.assign(comments[request.url.split('/').pop()], await json(request));
    response.end(JSON.stringify(page ? comments.slice((page - 1) * 100, page * 100) : {}));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { comments, url: `http://127.0.0.1:${server.address().port}` };
}

async function job(shop, api, inputs = {}, { from = 'shop/shop', event = 'pull_request', sha } = {}) {
  const pull = { number: 1, head: { ref: 'feature', sha, repo: { full_name: from } } };
  shop.write({ '../event.json': JSON.stringify({ pull_request: pull }), '../output': '', '../summary': '' });
  const env = {
    GITHUB_API_URL: api.url,
    GITHUB_SERVER_URL: api.url,
    GITHUB_EVENT_NAME: event,
    GITHUB_EVENT_PATH: shop.path('../event.json'),
    GITHUB_OUTPUT: shop.path('../output'),
    GITHUB_REPOSITORY: 'shop/shop',
    GITHUB_STEP_SUMMARY: shop.path('../summary'),
    GITHUB_WORKSPACE: shop.folder,
    RUNNER_TEMP: shop.path('..'),
    ...Object.fromEntries(
      Object.entries({ COMMAND: 'run', COMMENT: 'true', ...inputs }).map(([name, it]) => [`INPUT_${name}`, it]),
    ),
  };
  const step = (name, more) =>
    shop.with({ env: { ...more, ...env } }).start(process.execPath, [path.join(root, 'action/main.mjs'), name]).done;
  const tested = await step('test');
  const findings = /^findings<<.*\n(.*)/m.exec(shop.read('../output'))?.[1];
  const told = findings && (await step('tell', { INPUT_FINDINGS: findings, INPUT_TOKEN: 'token' }));
  return { ...tested, told, summary: shop.read('../summary') };
}

test('annotates lines, writes the summary, and keeps one comment of its own up to date', async () => {
  const others = Array.from({ length: 120 }, (_, id) => ({
    id,
    body: '<!-- truegreen: --> mine',
    user: { type: 'User' },
  }));
  const [api, shop] = [
    await github(others),
    project({ 'a,b.spec.ts': spec(`test('a', () => expect(process.pid, 'x\\n::error::y').toBe(0));`) }),
  ];
  const red = await job(shop, api);
  expect([red.exit, api.comments.length]).toEqual([1, 121]);
  expect(red.stdout).toMatch(/^::error title=truegreen%3A assertion,file=a%2Cb.spec.ts,line=2::.*x%0A::error::y/m);
  expect(red.stdout.replace(/^::stop-commands::(.*)$[^]*^::\1::$/m, '')).not.toMatch(/^\s*::error::y/m);
  expect(api.comments[120].body).toContain(red.summary.trim());

  shop.write({ 'a,b.spec.ts': passing('a') });
  const green = await job(shop, api);
  expect([green.exit, api.comments.length, green.summary]).toEqual([0, 121, expect.stringMatching(/passed/i)]);
  expect(api.comments[120].body).toContain(green.summary.trim());
});

test('no input makes an unproven run green, and a comment that cannot be written fails nothing', async () => {
  const [api, shop] = [await github(), project({ 'a.spec.ts': spec(`test('a', () => {});`) })];
  const { exit, told } = await job(shop, api, { ARGS: '--report-only\n', TOKEN: 'weak' });
  expect([exit, told.exit, told.stdout]).toEqual([1, 0, expect.stringContaining('pull-requests: write')]);
  expect((await job(shop, api, { COMMAND: 'status' })).exit).toBe(2);
  expect((await job(shop, api, {}, { from: 'other/shop', event: 'pull_request_target' })).stdout).toContain('secrets');
});

test('pushes verified repairs and stays red, and for a fork writes nothing', async () => {
  const [api, shop] = [await github(), await orders()];
  await shop.run();
  shop.write({ 'app/index.html': shop.read('app/index.html').replace('Place order', 'Place your order') });
  const sha = shop.commit();
  shop.git('init', '--bare', '../origin');
  shop.git('remote', 'add', 'origin', '../origin');
  shop.write({ 'app/notes.txt': 'Not a repair' });
  const inputs = { COMMAND: 'heal', COMMIT: 'true' };

  const fork = await job(shop, api, inputs, { from: 'other/shop', sha });
  expect([fork.exit, api.comments, shop.git('diff', 'HEAD'), fork.summary]).toEqual([
    1,
    [],
    '',
    expect.stringContaining('proposed'),
  ]);
  const own = await job(shop, api, inputs, { sha });
  expect([own.exit, own.told.stdout, api.comments.length]).toEqual([1, '', 1]);
  expect(shop.git('-C', '../origin', 'diff', '--name-only', sha, 'feature')).toBe('tests/checkout.ts');
});

test('the hooks run under pre-commit', async () => {
  const hooks = project(
    { '.pre-commit-hooks.yaml': fs.readFileSync(path.join(root, '.pre-commit-hooks.yaml')) },
    { packages: null },
  );
  const listed = ['assess', 'run', 'heal'].map((name) => ({ id: `truegreen-${name}` }));
  const repos = [{ repo: hooks.folder, rev: hooks.commit(), hooks: listed }];
  const shop = project({
    '.gitignore': 'node_modules\ntest-results',
    '.pre-commit-config.yaml': JSON.stringify({ repos }),
    'a.spec.ts': passing('a'),
  });
  const ended = async () => {
    shop.commit();
    const { stdout } = await shop.start(path.join(venv, 'bin/pre-commit'), [
      'run',
      '--all-files',
      '--hook-stage=pre-push',
    ]).done;
    return stdout.match(/(?<=^truegreen \w+\.+)\w+$/gm);
  };
  expect(await ended()).toEqual(['Passed', 'Passed', 'Passed']);
  shop.write({ 'a.spec.ts': spec(`test('a', () => { throw new Error('a'); }); test('b', () => {});`) });
  expect(await ended()).toEqual(['Failed', 'Failed', 'Failed']);
});
