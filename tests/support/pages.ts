// Serves pages from an object that the test may change, on loopback.
import { once } from 'node:events';
import http from 'node:http';
import { onTestFinished } from 'vitest';

export async function serve(pages) {
  const server = http.createServer((request, response) => {
    const { pathname } = new URL(request.url, 'http://app');
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(pages[pathname] ?? '{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export const checkout = ({ id = 'order', words = 'Place order', api = '/api/orders' } = {}) => `<h1>Checkout</h1>
  <label>Password <input id="password" type="password"></label>
  <button id="${id}" onclick="fetch('${api}', { method: 'POST' }).then(() => (out.value = 'Ordered'))">${words}</button>
  <button>Save for later</button><output id="out"></output>`;
