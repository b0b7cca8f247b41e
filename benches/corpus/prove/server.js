// A small shop with a page for each feature. FAULT, as JSON, makes it break one request by itself: the benchmark's
// reference uses that in place of truegreen.
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const zlib = require('node:zlib');

const products = [
  { id: 1, name: 'Green tea', cents: 450 },
  { id: 2, name: 'Basmati rice', cents: 620 },
  { id: 3, name: 'Wild honey', cents: 975 },
];
const fresh = () => ({
  orders: [],
  comments: [],
  messages: [],
  todos: ['Pay rent', 'Water plants'],
  cart: [],
  newsletter: false,
  stock: { tea: 12 },
});
let state = fresh();

const handlers = {
  'GET /api/orders': (s) => s.orders,
  'POST /api/orders': (s, body) => (s.orders.push({ item: body.item }), { ok: true }),
  'GET /api/products': () => products,
  'POST /api/search': (_, body) => ({ hits: products.map(({ name }) => name).filter((it) => it.includes(body.text)) }),
  'GET /api/me': () => ({ id: 77, name: 'Ada Lovelace', plan: 'Premium' }),
  'POST /graphql (Comments)': (s) => ({ data: { comments: s.comments } }),
  'POST /graphql (AddComment)': (s, { variables }) => (s.comments.push(variables), { data: { addComment: variables } }),
  'GET /api/todos': (s) => s.todos,
  'DELETE /api/todos/:id': (s, _, url) => void s.todos.splice(Number(url.pathname.split('/').pop()), 1),
  'GET /api/stock': (s) => s.stock,
  'PATCH /api/stock': (s, body) => Object.assign(s.stock, body),
  'POST /api/cart': (s, body) => {
    s.cart.push(products.find(({ id }) => id === body.id));
    return { total: s.cart.reduce((sum, { cents }) => sum + cents, 0) };
  },
  'GET /api/settings': (s) => ({ newsletter: s.newsletter }),
  'PUT /api/settings': (s, body) => Object.assign(s, body) && body,
  'GET /api/news': (_, __, url) => {
    const from = 2 * Number(url.searchParams.get('page'));
    return { stories: ['Spring sale', 'New branch', 'Longer hours', 'Tea tasting'].slice(from, from + 2) };
  },
  'GET /api/weather': () => ({ city: 'Lisbon', degrees: 23 }),
  'GET /api/messages': (s) => s.messages,
  'POST /api/messages': (s, body) => (s.messages.push(body), { queued: true }),
  'GET /api/sales': () => ({ revenue: 18450, best: 'Wild honey' }),
  'GET /api/heartbeat': () => ({ at: Date.now() }),
};

const fault = JSON.parse(process.env.FAULT ?? 'null');

function withField(value, { at, how }) {
  const holder = { value };
  const steps = ['value', ...at.split(/[.[\]]+/).filter(Boolean)];
  const [key, parent] = [steps.pop(), steps.reduce((inner, step) => inner?.[step], holder)];
  const old = parent?.[key];
  if (old === undefined) return value;
  if (how === 'dropped') delete parent[key];
  else if (how === 'shortened') old.pop();
  else parent[key] = typeof old === 'string' ? '#'.repeat(old.length) : typeof old === 'number' ? 2 * old + 1 : !old;
  return holder.value;
}

http
  .createServer(async (request, response) => {
    const url = new URL(request.url, 'http://shop');
    const sent = Buffer.concat(await request.toArray()).toString();
    const body = sent ? JSON.parse(sent) : {};
    const operation = body.operationName ? ` (${body.operationName})` : '';
    const name = `${request.method} ${url.pathname.replace(/\/\d+$/, '/:id')}${operation}`;
    if (name === 'POST /reset') state = fresh();
    if (!handlers[name]) {
      const pages = ['common', path.basename(url.pathname)].map((it) => path.join(__dirname, 'pages', `${it}.html`));
      const html = pages.filter(fs.existsSync).map((page) => fs.readFileSync(page, 'utf8'));
      response.setHeader('content-type', 'text/html; charset=utf-8');
      return response.end(`<!doctype html><title>Shop</title>${html.join('')}`);
    }

    const kind = fault?.request === name ? fault.kind : undefined;
    response.setHeader('content-type', 'application/json');
    if (kind === 'abort') return request.socket.destroy();
    if (kind === 'status') return response.writeHead(fault.status).end('{"error":"No"}');
    let value = structuredClone(handlers[name](kind === 'lost-write' ? structuredClone(state) : state, body, url));
    if (kind === 'delay') return undefined;
    if (value === undefined) return response.writeHead(204).end();
    if (kind === 'empty') value = Array.isArray(value) ? [] : {};
    if (kind === 'field') value = withField(value, fault);
    const text = JSON.stringify(value).slice(0, kind === 'malformed' ? -1 : undefined);
    if (name !== 'GET /api/sales') return response.end(text);
    return response.writeHead(200, { 'content-encoding': 'gzip' }).end(zlib.gzipSync(text));
  })
  .listen(Number(process.env.PORT), '127.0.0.1');
