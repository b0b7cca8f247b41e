// An app that keeps users and their orders in SQLite, a suite that makes some, and a way to kill that suite at any moment.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import sqlite from 'node-sqlite3-wasm';

export const ADMIN_TOKEN = 'adm1n-t0ken-5521';

/** A write takes `delayMs` to reach the database, and is made even if its client has gone. */
export async function shopWithDatabase(file, delayMs = 0) {
  const db = new sqlite.Database(file);
  db.exec(`CREATE TABLE users (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, role TEXT);
    CREATE TABLE orders (id TEXT PRIMARY KEY, user INTEGER REFERENCES users, note TEXT);
    INSERT INTO users (name, role) VALUES ('customer', 'member'); INSERT INTO orders VALUES ('theirs', 1, '')`);
  const shop = { db, heard: [], isBroken: false, events: new EventTarget() };
  const routes = {
    'POST users': (_, { name, role }) =>
      db.get('INSERT INTO users (name, role) VALUES (?, ?) RETURNING *', [name, role]),
    'GET users': (_, __, query) => db.all('SELECT * FROM users WHERE name = ?', [query.get('name')]),
    'DELETE users': (id) => db.get('DELETE FROM users WHERE id = ? RETURNING id', [id]),
    'PUT orders': (id, { user, note }) => db.get('INSERT INTO orders VALUES (?, ?, ?) RETURNING *', [id, user, note]),
    'DELETE orders': (id) => db.get('DELETE FROM orders WHERE id = ? RETURNING id', [id]),
  };
  const server = http.createServer(async (request, response) => {
    const url = new URL(request.url, 'http://shop');
    const [, table, id] = url.pathname.split('/');
    const body = await request.toArray().then((chunks) => Buffer.concat(chunks).toString(), String);
    shop.heard.push(`${request.method} ${table}`);
    shop.events.dispatchEvent(new Event('request'));
    if (request.headers.authorization !== `Bearer ${ADMIN_TOKEN}`) return response.writeHead(401).end();
    await sleep(delayMs);
    try {
      if (shop.isBroken && request.method === 'DELETE') throw new Error(`locked for ${ADMIN_TOKEN}`);
      const row = routes[`${request.method} ${table}`](id, JSON.parse(body || '{}'), url.searchParams);
      response.writeHead(row ? 200 : 404).end(JSON.stringify(row));
    } catch (error) {
      response.writeHead(500).end(error.message);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(shop, {
    url: `http://127.0.0.1:${server.address().port}`,
    rows: () => db.all('SELECT name FROM users UNION ALL SELECT id FROM orders').map(({ name }) => name),
    close: () => (server.close().closeAllConnections(), db.close()),
  });
}

/** What the app held before any test. */
export const THEIRS = ['customer', 'theirs'];

/** A user is made by request and has the app's own id. An order is made by a command, and keeps its user from going first. */
export const hookFiles = (url) => ({
  'truegreen.config.yaml': `profiles:
  default:
    baseUrl: ${url}
    env: { SHOP: '${url}' }
    headers: { Authorization: 'Bearer \${ENV:ADMIN_TOKEN}' }
  frozen: { baseUrl: '${url}', readOnly: true }
testData:
  user:
    effect: test-data
    timeout: 2s
    params:
      role: { type: string, oneOf: [member, admin], default: member }
    create: { http: POST /users, json: { name: '\${id}', role: '\${params.role}' } }
    find: { http: 'GET /users?name=\${id}' }
    remove: { http: 'DELETE /users/\${result.id}' }
  order:
    effect: test-data
    params:
      user: { type: integer }
      note: { type: string, default: '' }
    create: { command: [node, order.mjs, PUT, '\${id}', '\${params.user}', '\${params.note}'] }
    remove: { command: [node, order.mjs, DELETE, '\${id}'] }
  wipe:
    effect: destructive
    create: { http: 'DELETE /users/1?by=\${id}' }
    remove: { http: 'DELETE /users/\${id}' }
`,
  'order.mjs': `const [method, id, user, note] = process.argv.slice(2);
    const headers = { authorization: 'Bearer ' + process.env.ADMIN_TOKEN };
    const answer = await fetch(process.env.SHOP + '/orders/' + id, { method, headers, body: JSON.stringify({ user, note }) });
    if (answer.status >= 500) throw new Error(await answer.text());
    console.log('done\\n' + (await answer.text()));`,
});

export const BUSY_SPEC = `import { test, expect } from 'truegreen/playwright';
test.describe.configure({ mode: 'parallel' });
for (const name of ['a', 'b', 'c']) test(name, async ({ testData }) => {
  const user = await testData.create('user');
  const order = await testData.create('order', { user: user.result.id });
  await testData.create('user', { role: 'admin' });
  expect(order.result.user).toBe(user.result.id);
});`;

/**
 * Kills runs of BUSY_SPEC at seeded moments between their first request and their end, and cleans up after each. Every
 * third clean-up is killed too, and run again. Gives what each kill left, before and after.
 */
export async function killAndClean({ shop, bin, cwd, env, kills }) {
  const start = async (...args) => {
    const child = spawn(bin, args, { cwd, env, stdio: 'ignore' });
    const ended = once(child, 'exit').then(([exit]) => exit);
    await Promise.race([once(shop.events, 'request'), ended]);
    return { ended, killAfter: (ms) => Promise.race([sleep(ms), ended]).then(() => (child.kill('SIGKILL'), ended)) };
  };
  const whole = await start('run', '--workers=2');
  const began = performance.now();
  if ((await whole.ended) !== 0) throw new Error('The suite does not pass by itself.');
  const span = performance.now() - began;

  let seed = 10;
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  const ours = () => shop.rows().filter((name) => !THEIRS.includes(name)).length;
  const results = [];
  for (let kill = 0; kill < kills; kill++) {
    await (await start('run', '--workers=2')).killAfter(random() * span);
    const before = ours();
    if (kill % 3 === 2) await (await start('cleanup')).killAfter(random() * 100);
    const exit = await (await start('cleanup')).ended;
    // Anything that is still on its way would arrive now.
    await sleep(300);
    results.push({ before, exit, after: ours(), keptTheirs: shop.rows().length - ours() === THEIRS.length });
  }
  return results;
}
