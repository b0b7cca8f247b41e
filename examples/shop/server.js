// A shop with three goods and one cart, kept in memory.
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');

const prices = { Tea: 4, Rice: 6, Honey: 9 };
const cart = new Map();

function describeCart() {
  const items = [...cart].map(([name, count]) => ({ name, count, price: prices[name] }));
  return { items, total: items.reduce((sum, item) => sum + item.price * item.count, 0) };
}

const server = http.createServer((request, response) => {
  const url = new URL(request.url, 'http://shop');
  if (url.pathname !== '/api/cart') {
    response.setHeader('content-type', 'text/html; charset=utf-8');
    return response.end(fs.readFileSync(path.join(__dirname, 'shop.html')));
  }
  const name = url.searchParams.get('add');
  if (request.method === 'POST' && !Object.hasOwn(prices, name)) response.statusCode = 404;
  else if (request.method === 'POST') cart.set(name, (cart.get(name) ?? 0) + 1);
  else if (request.method === 'DELETE') cart.clear();
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify(describeCart()));
});

server.listen(Number(process.env.PORT ?? 4173), '127.0.0.1');
