// Readiness checks, their fixes, and `doctor --profile`.
import { expect, test } from 'vitest';
import { listener } from './support/listener.ts';
import { codes, config, freePort, project, spec } from './support/project.ts';

const SPEC = spec(`const note = (name) => require('node:fs').appendFileSync('../ran', name);
  test('plain', () => (note('plain'), expect(process.pid).not.toBe(0)));
  test('pays', { tag: '@pay' }, () => (note('pays'), expect(process.pid).not.toBe(0)));`);

const json = (value) => (_, response) => response.end(JSON.stringify(value));

test('a blocked run lists every blocker with no value, and starts nothing', async () => {
  const app = await listener({
    '/health': json({ db: 'val-found', n: 1 }),
    '/down': (_, it) => it.writeHead(503).end('val-body'),
  });
  const shop = project({
    'a.spec.ts': SPEC,
    'playwright.config.ts': `process.env.FROM_CONFIG = 'on';\n${config()}`,
    'seed.json': '\ufeff{"users": 0}',
    'truegreen.config.yaml': `profiles:
  default: { baseUrl: '${app.url}' }
readiness:
  - { env: FROM_CONFIG, value: on }
  - { http: /health, pointer: /n, value: 1.0 }
  - { http: /down, status: 503 }
  - env: MISSING
  - { env: MODE, value: val-wanted }
  - file: auth.json
  - { file: seed.json, pointer: /users, value: 3 }
  - { name: The database, http: GET /health, pointer: /db, value: val-wanted }
  - http: /down
`,
  }).with({ env: { MODE: 'val-set' } });
  const run = await shop.run();
  expect([run.exit, shop.has('../ran'), JSON.stringify(run).includes('val-')]).toEqual([3, false, false]);
  expect(run.reasons.map(({ message }) => message)).toEqual([
    'MISSING is not ready: it is not set.',
    'MODE is not ready: it has another value.',
    'auth.json is not ready: it does not exist.',
    'seed.json is not ready: /users has another value.',
    'The database is not ready: /db has another value.',
    '/down is not ready: it answered 503.',
  ]);
  expect(run.reasons[2].location).toMatchObject({ file: 'truegreen.config.yaml', line: 9 });
  expect([app.heard.length, (await shop.json('verify')).outcome]).toEqual([4, 'valid']);
  expect((await shop.run('--report-only')).exit).toBe(1);
});

test('a check waits for the app’s own server, a tagged one only for its tests, and a fix runs only when asked', async () => {
  const port = await freePort();
  const shop = project({
    'a.spec.ts': SPEC,
    'playwright.config.ts': config(
      `webServer: { command: 'node app.cjs', port: ${port} }, globalTeardown: './down.ts'`,
    ),
    'app.cjs': `require('node:http').createServer((request, response) =>
      response.writeHead(request.url === '/pay' && !require('node:fs').existsSync('../$(paid) ;') ? 503 : 200).end()).listen(${port});`,
    'down.ts': `export default () => require('node:fs').writeFileSync('../down', '');`,
    'truegreen.config.yaml': `readiness:
  - http: http://127.0.0.1:${port}/health
  - http: http://127.0.0.1:${port}/pay
    tags: [pay]
    fix: [node, -e, 'fs.writeFileSync(process.argv[1], "")', '../$(paid) ;']
`,
  });
  const blocked = await shop.run();
  expect([blocked.exit, codes(blocked), shop.has('../ran'), shop.has('../down')]).toEqual([
    3,
    ['not-ready'],
    false,
    true,
  ]);
  expect([blocked.reasons[0].help, blocked.runnerExit]).toEqual([expect.stringContaining('--apply-fixes'), 1]);
  expect((await shop.run('-g', 'plain')).exit).toBe(0);
  expect([(await shop.run('--apply-fixes')).exit, shop.read('../ran')]).toEqual([0, 'plainplainpays']);
});

test('a deadline ends a fix that hangs', async () => {
  const shop = project({
    'a.spec.ts': SPEC,
    'truegreen.config.yaml': `readiness:\n  - { file: never, fix: [node, -e, 'setInterval(() => {}, 99)'] }`,
  });
  const run = await shop.run('--apply-fixes', '--deadline=4s');
  expect([run.exit, codes(run), shop.has('../ran')]).toEqual([3, ['interrupted'], false]);
});

test('`doctor --profile` reaches the app and tries the credentials', async () => {
  const app = await listener({
    '/': ({ headers }, response) => response.writeHead(headers['x-gate'] === 'right-gate' ? 200 : 401).end(),
    '/login': (_, response, body) => response.writeHead(JSON.parse(body).password === 'ri"ght-word' ? 200 : 403).end(),
  });
  const shop = project({
    'truegreen.config.yaml': `profiles:
  live:
    baseUrl: ${app.url}
    headers: { X-Gate: '\${ENV:GATE}' }
    readiness: [{ name: The login, http: POST /login, json: { password: '\${ENV:WORD}' } }]
`,
  });
  const doctor = async (env, ...args) => {
    const { checks } = await shop.with({ env }).json('doctor', ...args);
    return checks.filter(({ name }) => /^(app|readiness|profile)$/.test(name)).map((it) => `${it.name} ${it.outcome}`);
  };
  expect([await doctor({}), await doctor({}, '--profile=live'), app.heard]).toEqual([[], ['profile not-ready'], []]);
  expect(await doctor({ GATE: 'wrong-gate', WORD: 'wrong-word' }, '--profile=live')).toEqual([
    'profile ready',
    'app not-ready',
    'readiness not-ready',
  ]);
  expect(await doctor({ GATE: 'right-gate', WORD: 'ri"ght-word' }, '--profile=live')).toEqual([
    'profile ready',
    'app ready',
    'readiness ready',
  ]);
});
