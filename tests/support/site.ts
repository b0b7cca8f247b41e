// A project whose tests visit the pages in its `app` folder, which Playwright serves on loopback.
import { config, copiesOf, freePort, project, spec } from './project.ts';

const SERVER = `
const fs = require('node:fs');
require('node:http').createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://app');
  response.statusCode = Number(searchParams.get('status') ?? 200);
  if (pathname.startsWith('/api/')) return setTimeout(() => response.end('{}'), Number(searchParams.get('delay')));
  const file = 'app' + (pathname === '/' ? '/index' : pathname) + '.html';
  response.writeHead(fs.existsSync(file) ? 200 : 500, { 'content-type': 'text/html; charset=utf-8' });
  response.end(fs.existsSync(file) ? fs.readFileSync(file) : '<h1>Internal Server Error</h1>');
}).listen(process.argv[2], '127.0.0.1');`;

export async function site(files, options) {
  const port = await freePort();
  const settings = `
    timeout: 10_000,
    expect: { timeout: 1_500 },
    webServer: { command: 'node server.cjs ${port}', port: ${port} },
    projects: [{ use: { baseURL: 'http://127.0.0.1:${port}', actionTimeout: 1_500 } }],`;
  const base = { 'playwright.config.ts': config(settings), 'server.cjs': SERVER };
  return project({ ...base, '.gitignore': 'node_modules\ntest-results\n', ...files }, options);
}

/** Two tests that order through one page object. */
export function shop(files, options) {
  const own = {
    'app/index.html': `<h1>Checkout</h1><script>let count = 0</script>
      <button data-testid="order" onclick="fetch('/api/orders', { method: 'POST' }).then(() => (out.value = 'Orders: ' + ++count))">Place order</button>
      <button>Save for later</button><output id="out"></output>`,
    'tests/checkout.ts': `export class Checkout {
  constructor(private page) {}
  order() {
    return this.page.getByRole('button', { name: 'Place order' }).click();
  }
}
`,
    'tests/shop.spec.ts': spec(`import { Checkout } from './checkout';
for (const [title, times] of [['once', 1], ['twice', 2]]) {
  test('orders ' + title, async ({ page }) => {
    await page.goto('/');
    for (let done = 0; done < times; done++) await new Checkout(page).order();
    await expect(page.getByRole('status')).toHaveText('Orders: ' + times);
  });
}`),
  };
  return site({ ...own, ...files }, options);
}

/** The shop after a green run, which has taught it its locators. */
export const learnedShop = copiesOf(async () => {
  const store = await shop();
  await store.run();
  return store;
});

/** Changes text in a file, and fails where there is none to change. */
export function change(project, file, ...pairs) {
  let text = project.read(file);
  for (const [before, after] of pairs) {
    if (!text.includes(before)) throw new Error(`${file} does not hold ${before}`);
    text = text.replaceAll(before, () => after);
  }
  project.write({ [file]: text });
}
