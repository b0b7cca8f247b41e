// A project with a backend that keeps notes, and one page that runs whatever script its address holds.
import { config, freePort, project, spec } from './project.ts';

const SERVER = `
const zlib = require('node:zlib');
let notes = [];
const page = (script) => \`<!doctype html><h1>Notes</h1><button>Save</button><output></output><ul></ul><script type="module">
  const [button, out, list] = ['button', 'output', 'ul'].map((name) => document.querySelector(name));
  const call = (url, body) => fetch(url, body && { method: 'POST', body: JSON.stringify(body) })
    .then((response) => (response.ok ? response.json() : Promise.reject(new Error('refused'))));
  const show = (rows) => (list.innerHTML = rows.map((row) => '<li>' + row).join(''));
  \${script}</script>\`;
const NOTES = "call('/api/notes').then(show); button.onclick = () => call('/api/notes', { text: 'Milk' }).then(() => (out.value = 'Saved'));";
require('node:http').createServer(async (request, response) => {
  const url = new URL(request.url, 'http://app');
  const body = Buffer.concat(await request.toArray()).toString();
  const send = (type, content, more) => response.writeHead(200, { 'content-type': type, 'access-control-allow-origin': '*', ...more }).end(content);
  const json = (value) => send('application/json', JSON.stringify(value));
  switch (request.method + ' ' + url.pathname) {
    case 'GET /': return send('text/html', page(url.searchParams.get('script') ?? NOTES));
    case 'GET /api/notes': return json(notes);
    case 'DELETE /api/notes': return json((notes = []));
    case 'POST /api/notes': {
      const { text } = JSON.parse(body);
      return notes.includes(text) ? response.writeHead(409).end() : json({ count: notes.push(text) });
    }
    case 'POST /graphql': return json({ data: body.includes('mutation') ? { pay: true } : { me: 'Ada' } });
    case 'POST /api/moved': return response.writeHead(303, { location: '/api/notes' }).end();
    case 'GET /worker.js': return send('text/javascript', 'onactivate = () => clients.claim(); onfetch = (it) => it.respondWith(fetch(it.request));');
    case 'GET /api/packed': return send('application/json', zlib.gzipSync('{"id":12345678901234567890123,"price":42}'), { 'content-encoding': 'gzip' });
    case 'GET /api/image': return send('image/png', Buffer.from([137, 255, 0]));
    case 'GET /api/huge': return json(['x'.repeat(2e6)]);
    case 'GET /api/stream': return response.writeHead(200, { 'content-type': 'application/x-ndjson' }).write('{"a":1}\\n');
    default: return json({});
  }
}).listen(process.argv[2], '127.0.0.1');`;

/** In its specs, `open(page, script)` loads the page with that script. */
export async function backend(specs, { settings = '', files = {}, ...options } = {}) {
  const port = await freePort();
  const own = `
    webServer: { command: 'node server.cjs ${port}', port: ${port} },
    use: { baseURL: 'http://127.0.0.1:${port}', launchOptions: { executablePath: process.env.CHROMIUM_PATH } },
    ${settings}`;
  const open = `const open = (page, script) => page.goto('/?script=' + encodeURIComponent(script));\n`;
  const written = Object.entries(specs).map(([name, body]) => [`${name}.spec.ts`, spec(open + body)]);
  const base = { 'playwright.config.ts': config(own), 'server.cjs': SERVER, ...Object.fromEntries(written) };
  return project({ ...base, ...files }, options);
}

/** Each test's results, as in `{ weak: { 'POST /api/notes lost-write': 'survived' } }`. */
export function results({ tests, faults }) {
  const of = (test) => faults.filter((fault) => fault.test === test.id);
  const entry = ({ request, kind, variant, result }) => [`${request} ${variant ?? kind}`, result];
  return Object.fromEntries(tests.map((test) => [test.title, Object.fromEntries(of(test).map(entry))]));
}
