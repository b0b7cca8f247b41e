// The manual's TypeScript, run as it is printed, against an app that does what it expects.
import path from 'node:path';
import { expect, test } from 'vitest';
import { root, tool } from '../scripts/commands.mjs';
import { listener } from './support/listener.ts';
import { blocks } from './support/manual.ts';
import { config, project, statuses } from './support/project.ts';

const holding = (language, words) => blocks(language).find(([, block]) => block.includes(words))[1];
const json = (value) => (_, response) =>
  response.setHeader('content-type', 'application/json').end(JSON.stringify(value));

test('its specs pass, its API calls answer, and its check of a signature holds', async () => {
  let order = '';
  const app = await listener({
    '/': `<label>Email <input></label><button type="submit" onclick="greeting.append('Hello, Lea')">Go</button><p id="greeting">`,
    '/cart': '<output>Total: €8</output>',
    '/join': `<label>Name <input></label><button onclick="document.body.innerHTML = '<h1>Review</h1>'">Continue</button>`,
    '/order': '<output>Order 1 is saved.</output>',
    '/add': (request, response, body) => response.end((order = body)),
    '/users/7': (_, response) => response.setHeader('content-type', 'text/html').end(`<p>${order}</p>`),
    '/api/users': json({ id: 7 }),
    '/api/orders': json([{}]),
  });
  const specs = blocks('ts').filter(([, block]) => block.startsWith('import { test,'));
  const shop = project({
    ...Object.fromEntries(
      specs.map(([, block], at) => [`e${at}.spec.ts`, block.replace('// …', "await page.goto('/order');")]),
    ),
    'playwright.config.ts': config(`projects: [{ name: 'chromium', use: { baseURL: '${app.url}' } }]`),
    'truegreen.config.yaml': `${holding('yaml', 'scripts/order.mjs')}profiles: { default: { baseUrl: '${app.url}' } }`,
    'scripts/order.mjs': `await fetch('${app.url}/add', { method: 'POST', body: process.argv[3] }); console.log('{}');`,
    'script.yaml': holding('yaml', 'control: Continue'),
    'devices.ts': holding('ts', 'defineConfig<'),
    'api.mts': holding('ts', "from 'truegreen';"),
    'api.mjs': `${holding('ts', "from 'truegreen';")} console.log(outcome, failures.length, fresh.outcome);`,
  });
  const run = await shop.run('--provider', 'script', '--model', 'script.yaml');
  expect([run.failures, run.reasons, Object.values(statuses(run))]).toEqual([[], [], specs.map(() => 'passed')]);
  expect(shop.read(run.goals[0].recording)).toBe(holding('json', '"goal"'));

  const node = async (...args) => (await shop.start(process.execPath, args).done).stdout;
  expect(await node('api.mjs')).toBe('passed 0 valid\n');
  const types = ['--typeRoots', path.join(root, 'node_modules/@types'), '--types', 'node'];
  const sources = ['api.mts', 'devices.ts', ...specs.map((_, at) => `e${at}.spec.ts`)];
  expect(
    await node(...tool('typescript', 'tsc', '--noEmit', '--strict', '--module', 'nodenext', ...types, ...sources)),
  ).toBe('');

  shop.write({ 'receipt.json': shop.read(run.receipt) });
  const key = `const publicKey = crypto.createPublicKey(fs.readFileSync(process.env.HOME + '/.config/truegreen/signing-key.pem'));`;
  expect(await node('--print', key + holding('js', 'DSSEv1'))).toBe('true\n');
});
