// A small shop, and commands that between them write every format that truegreen stores.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';

const page = (label, outcome = 'Ordered') => `<!doctype html><html lang="en"><title>Shop</title><main><h1>Shop</h1>
<button id="order" onclick="fetch('/api/orders', { method: 'POST' }).then(() => (out.value = '${outcome}'))">${label}</button>
<button onclick="out.value = 'Hello'">Greet</button><output id="out"></output><img src="/api/logo"></main>`;

const spec = (body) => `const { test, expect } = require('truegreen/playwright');\n\n${body}\n`;

export const FILES = {
  '.gitignore': 'node_modules\ntest-results\nout\n',
  'package.json': '{}',
  'playwright.config.js': `module.exports = {
  workers: 1,
  reporter: 'dot',
  expect: { timeout: 1500 },
  use: {
    baseURL: process.env.SHOP,
    actionTimeout: 1500,
    launchOptions: { executablePath: process.env.CHROMIUM_PATH },
  },
};
`,
  'index.html': page('Place order'),
  'price.js': 'module.exports = 0;\n',
  'script.yaml': 'goals:\n  Say hello: [{ action: click, control: Greet }]\n',
  'user.js': `process.exit(process.argv[2] === 'remove' && process.env.LOCKED ? 1 : 0);\n`,
  'requirements.yaml': `id: order
claims:
  - { id: placed, description: The page says so. }
  - { id: legible, description: It can be read., manual: true }
`,
  'tests/order.spec.js': spec(`test('orders', async ({ page }) => {
  await page.goto('/');
  await page.getByRole('button', { name: 'Place order' }).click();
  // @claim order/placed
  await expect(page.getByRole('status')).toHaveText('Ordered');
});`),
  'tests/more.spec.js': spec(`test('greets', async ({ page, goal }) => {
  await page.goto('/');
  await goal('Say hello');
  await expect(page.getByRole('status')).toHaveText('Hello');
});

test('checks nothing', async ({ testData }) => {
  await testData.create('user');
});`),
};

const FIX = {
  'price.js': 'module.exports = 4;\n',
  'tests/price.spec.js': spec(`test('costs 4', () => expect(require('../price')).toBe(4));`),
};

const CONFIG = `version: 1
requirements: requirements.yaml
profiles:
  staging: { baseUrl: 'https://staging.shop.example', tier: staging }
testData:
  user:
    effect: test-data
    create: { command: [node, user.js, create, '\${id}'] }
    remove: { command: [node, user.js, remove, '\${id}'] }
`;

/**
 * Each is a command and its exit code. Before it, the user commits if `commits`, and then saves `files`.
 * `words` is given the documents of the named steps so far.
 */
export const STEPS = [
  { words: 'init' },
  { words: 'case new tools/version', files: { 'truegreen.config.yaml': CONFIG } },
  { words: 'agent install cursor' },
  { words: 'run --provider script --model script.yaml', exit: 3 },
  { words: 'accept --all' },
  { words: 'plan --shards 2 --out out/plan.json' },
  { words: 'run --plan out/plan.json --part 1 --out out/parts/1' },
  { words: 'run --plan out/plan.json --part 2 --out out/parts/2' },
  { words: 'merge out/parts', name: 'merged' },
  { words: 'prove order.spec --faults status', exit: 1 },
  { words: 'scan SHOP --checks seo,accessibility', name: 'scan' },
  { words: ({ scan }) => `repro ${scan.findings[0].id} --out out/found.spec.js` },
  { words: 'run order.spec', files: { 'index.html': page('Place order', 'Lost') }, exit: 1, name: 'failed' },
  {
    words: ({ failed }) =>
      `triage --no-rerun --test ${failed.tests[0].id} --cause product-bug --confidence high --cite error --why lost`,
  },
  { words: 'defect open' },
  { words: 'report' },
  { words: 'export allure --out out/allure' },
  { words: 'confirm price.spec --before HEAD --repeat 1', commits: true, files: FIX },
  { words: 'defect retest', files: { 'index.html': page('Place order') } },
  { words: 'heal order.spec', files: { 'index.html': page('Place my order') }, exit: 1, name: 'heal' },
  { words: ({ heal }) => `heal --accept ${heal.edits[0].id}` },
  { words: 'run', env: { LOCKED: '1' }, commits: true, name: 'passed' },
  { words: 'cleanup', env: { LOCKED: '1' }, exit: 1 },
  { words: 'plan --shards 2 --out out/last-plan.json' },
  { words: 'approve requirement order' },
  { words: 'approve claim order/legible' },
  { words: 'approve permit POST https://mail.example/send --profile staging --effect notification --expires 90d' },
  { words: 'gate', name: 'gate' },
  { words: ({ gate }) => `approve waiver ${gate.reasons[0].id} --expires 90d` },
];

/** An Ed25519 key of all zeros, in PKCS #8, since a gate counts only runs whose signer it knows. */
export const TRUEGREEN_SIGNING_KEY = Buffer.from('302e020100300506032b657004220420'.padEnd(96, '0'), 'hex').toString(
  'base64',
);

export function save(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
}

/** Does what the user does before a step, and gives its command. */
export function prepare(step, { folder, url, documents }) {
  const identity = ['-c', 'user.name=tests', '-c', 'user.email=tests@example.com'];
  for (const words of step.commits ? ['init', 'add --all', 'commit --message=work'] : [])
    execFileSync('git', [...identity, ...words.split(' ')], { cwd: folder, stdio: 'ignore' });
  save(folder, step.files ?? {});
  const words = typeof step.words === 'string' ? step.words : step.words(documents);
  return [...words.replace('SHOP', url).split(' '), '--format=json'];
}

export async function serve(folder) {
  const server = http.createServer((request, response) => {
    const file = path.join(folder, 'index.html');
    const isPage = !request.url.startsWith('/api/') && fs.existsSync(file);
    response.setHeader('content-type', isPage ? 'text/html' : 'application/json');
    response.end(isPage ? fs.readFileSync(file) : '{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}
