import { once } from 'node:events';
import http from 'node:http';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../scripts/commands.mjs';
import { connect, serve } from './support/mcp';
import { project, spec } from './support/project';

const HELLO = JSON.stringify({
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'tests', version: '1' } },
});

test('HTTP needs the token, a loopback Host and its own Origin, and lives through bad bodies', async () => {
  const shop = project({});
  const { url, token, child, done } = await serve(shop);
  const status = async (headers, body = HELLO) => {
    const usual = {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    };
    const request = http.request(url, { method: 'POST', agent: false, headers: { ...usual, ...headers } });
    const [response] = await once(request.end(body), 'response');
    request.on('error', () => {}).destroy();
    return response.statusCode;
  };
  expect(new URL(url).hostname).toBe('127.0.0.1');
  expect(await status({ authorization: '' })).toBe(401);
  expect(await status({ authorization: `Bearer ${token}x` })).toBe(401);
  expect(await status({ host: 'shop.example' })).toBe(403);
  expect(await status({ origin: 'http://127.0.0.1:1' })).toBe(403);
  expect(await status({}, '{"jsonrpc": ')).toBe(400);
  expect(await status({}, HELLO.padEnd(4 << 20))).toBe(200);
  expect(await status({}, HELLO.padEnd((4 << 20) + 1))).toBe(413);
  expect(await status({ 'mcp-session-id': 'gone' })).toBe(404);
  expect(await status({ origin: new URL(url).origin })).toBe(200);

  const second = await shop.json('serve', '--port', new URL(url).port);
  expect(second).toMatchObject({ exit: 2, error: { code: 'port-in-use' } });
  child.kill('SIGTERM');
  expect((await done).exit).toBe(0);
});

test('a token of the user is in no test', async () => {
  const shop = project({ 'a.spec.ts': spec(`test('a', () => expect(process.env.TRUEGREEN_TOKEN).toBeUndefined());`) });
  const { call } = await connect(shop.with({ env: { TRUEGREEN_TOKEN: 'a-token-of-sixteen' } }));
  expect((await call('run')).outcome).toBe('passed');
  expect((await shop.with({ env: { TRUEGREEN_TOKEN: 'short' } }).json('serve')).error.message).toContain(
    'fewer than 16',
  );
});

// The other scenarios need tools and resources of the suite's own making, or capabilities that we do not declare.
const SCENARIOS = [
  'server-initialize',
  'ping',
  'tools-list',
  'resources-list',
  'server-sse-multiple-streams',
  'dns-rebinding-protection',
];

test('the official conformance suite passes for what is declared', async () => {
  // The suite imports a function that Node 20 lacks, and that these scenarios do not call.
  const shop = project({
    'hooks.mjs': `export const resolve = (name, context, next) => name === 'fs' && context.parentURL.includes('/conformance/')
      ? { url: 'data:text/javascript,export * from "node:fs"; export const globSync = undefined;', shortCircuit: true } : next(name, context);`,
    'register.mjs': `import { register } from 'node:module'; register('./hooks.mjs', import.meta.url);`,
  });
  const { url, token } = await serve(shop);
  // It has no way to send a token, so this adds one and passes on all else as it is.
  const proxy = http.createServer((request, response) => {
    const headers = { ...request.headers, authorization: `Bearer ${token}` };
    const onward = http.request(url, { method: request.method, headers }, (reply) => {
      reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    });
    request.pipe(onward.on('error', () => response.destroy()));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close().closeAllConnections());

  const suite = path.join(root, 'node_modules/@modelcontextprotocol/conformance/dist/index.js');
  for (const scenario of SCENARIOS) {
    const args = [
      '--import',
      './register.mjs',
      suite,
      'server',
      '--url',
      `http://127.0.0.1:${proxy.address().port}/mcp`,
      '--scenario',
      scenario,
    ];
    const { exit, stdout } = await shop.start(process.execPath, args).done;
    expect({ scenario, exit, stdout }).toEqual({
      scenario,
      exit: 0,
      stdout: expect.stringMatching(/Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/),
    });
  }
});
