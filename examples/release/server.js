// A shop whose accounts are kept in memory. It has one bug, which its page hides.
const { randomUUID } = require('node:crypto');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { json } = require('node:stream/consumers');

const prices = { Tea: 4, Rice: 6, Honey: 9 };
const accounts = new Map();

async function answer(request) {
  const route = `${request.method} ${request.url}`;
  if (route === 'GET /api/goods') return [200, prices];
  if (route === 'POST /api/login') {
    const token = randomUUID();
    accounts.set(`Bearer ${token}`, { orders: [] });
    return [200, { token }];
  }
  const account = accounts.get(request.headers.authorization);
  if (!account) return [401, { error: 'Sign in first.' }];
  if (route === 'GET /api/orders') return [200, account.orders];
  if (route !== 'POST /api/orders') return [404, { error: 'There is no such thing.' }];

  const items = await json(request);
  if (items.length === 0) return [400, { error: 'The basket is empty.' }];
  const order = { number: account.orders.length + 1, items };
  account.orders.concat(order);
  return [201, order];
}

const server = http.createServer(async (request, response) => {
  if (!request.url.startsWith('/api/')) {
    response.setHeader('content-type', 'text/html; charset=utf-8');
    return response.end(fs.readFileSync(path.join(__dirname, 'shop.html')));
  }
  const [status, body] = await answer(request);
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
});

server.listen(Number(process.env.PORT ?? 4174), '127.0.0.1');
