const fs = require('node:fs');

const goods = { 'Green tea': 4, 'Wild rice': 6, 'Heather honey': 9 };

require('node:http').createServer((request, response) => {
  const json = (value, status = 200) => response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
  if (request.url === '/api/goods') return json(goods);
  if (request.url === '/api/orders') return json({ number: 1042 }, 201);
  response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(fs.readFileSync(`${__dirname}/shop.html`));
}).listen(process.env.PORT ?? 4173, '127.0.0.1');
