// A server in the test's own process that notes all that reaches it.
import { once } from 'node:events';
import http from 'node:http';
import { onTestFinished } from 'vitest';

/** `pages` has HTML, scripts or handlers by path. `/to?URL` redirects there and keeps the method. */
export async function listener(pages = {}) {
  const heard = [];
  const server = http.createServer(async (request, response) => {
    const { method, headers } = request;
    const { pathname: path, search } = new URL(request.url, 'http://app');
    heard.push({ method, path, headers });
    const body = Buffer.concat(await request.toArray().catch(() => [])).toString();
    response.setHeader('access-control-allow-origin', '*').setHeader('access-control-allow-headers', '*');
    if (path === '/to') return response.writeHead(307, { location: search.slice(1) }).end();
    const page = pages[path] ?? '<h1>Shop</h1>';
    if (typeof page === 'function') return page(request, response, body);
    response
      .writeHead(200, { 'content-type': path.endsWith('.js') ? 'text/javascript' : 'text/html; charset=utf-8' })
      .end(page);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const writes = () =>
    heard.filter(({ method }) => !/^(GET|HEAD|OPTIONS)$/.test(method)).map(({ method, path }) => `${method} ${path}`);
  return { url: `http://127.0.0.1:${server.address().port}`, heard, writes };
}
