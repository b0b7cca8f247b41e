import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { OLDER_PLAYWRIGHTS, olderPlaywright } from '../scripts/playwrights.mjs';
import { connect } from './support/mcp.ts';
import { modules, spec } from './support/project.ts';
import { change, site } from './support/site.ts';
import { variants } from './support/variants.ts';

const ORDERS = {
  'app/index.html': `<title>Orders</title><h1>Orders</h1><script>console.error('early'); null.open()</script>
    <script>for (let row = 0; row < 400; row++) document.write('<p>Order ' + row + (row === 20 ? '<output id="out">Unpaid</output>' : ''))</script>
    <button onclick="fetch('/api/pay?status=500', { method: 'POST' }).then(() => (out.value = 'Declined', window.scroll(0, 400)))">Pay</button>`,
  'tests/pay.spec.ts': spec(`test('pays', async ({ page }) => {
  await page.goto('/');
  await test.step('pay', () => Promise.all([page.waitForResponse(/pay/), page.getByRole('button').click()]));
  await expect(page.getByRole('status')).toHaveText('Paid');
});
test('opens', async ({ page }) => {
  await page.goto('/');
  await expect(page).toHaveTitle('Orders');
});`),
};

const packOf = async (shop, title, ...more) => (await shop.json('result', '--test', title, ...more)).packs?.[0];
const isPng = (shop, run, file) =>
  fs.readFileSync(shop.path('.truegreen/runs', run.runId, file), 'latin1').startsWith('\x89PNG');

test.each(
  variants(
    [['current', modules]],
    OLDER_PLAYWRIGHTS.map((version) => [version, olderPlaywright(version)]),
  ),
)('a failure’s pack ties what the page did to its steps, on Playwright %s', async (_, packages) => {
  const shop = await site(ORDERS, { packages });
  const run = await shop.run();
  const pack = await packOf(shop, 'pays');
  const stepOf = (it) => pack.steps.find(({ id }) => id === it.step).title;
  expect(pack.error).toMatchObject({
    code: 'assertion',
    source: { 5: expect.stringContaining("toHaveText('Paid')") },
  });
  expect(stepOf(pack.requests.find(({ status }) => status === 500))).toMatch(/^Click/);
  expect(pack.console.map((it) => [it.uncaught ?? false, stepOf(it).split(' ')[0]])).toEqual([
    [false, 'Navigate'],
    [true, 'Navigate'],
  ]);
  expect(pack.page.tree[pack.page.near]).toContain('status: Declined');
  expect([pack.marked, ...pack.screenshots].map((file) => isPng(shop, run, file))).toEqual([true, true]);
  expect(pack.gaps).toEqual([]);
  expect(JSON.stringify(pack).length).toBeLessThan(5_000);
  expect(await packOf(shop, 'opens')).toBeUndefined();
});

test('a budget keeps what is most telling and says what it left out, also over MCP', async () => {
  const shop = await site(ORDERS);
  const run = await shop.run();
  const { stdout, exit } = await shop.cli('result', '--test', 'pays', '--max-tokens', '900', '--format', 'json');
  expect([exit, stdout.length < 900 * 3]).toEqual([1, true]);
  const text = (await shop.cli('result', '--test', 'pays', '--max-tokens', '900')).stdout;
  expect(text).toMatch(/Received: "Declined"[^]*> 5 \|[^]*status=500 → 500[^]*left out .* lines of the tree/);
  expect((await packOf(shop, 'pays', '--max-tokens', '1')).error.message).toContain('toHaveText');
  expect((await shop.json('result', '--max-tokens', '900')).error.help).toContain('--test');

  const { client, call } = await connect(shop);
  const reply = await call('result', { test: 'pays' });
  expect([reply.text, reply.packs[0]]).toEqual([
    expect.stringMatching(/<untrusted>[^]*→ 500/),
    expect.stringContaining('→ 500'),
  ]);
  const { uri } = (await client.listResources()).resources.find((it) => it.uri.includes('/packs/'));
  expect((await client.readResource({ uri })).contents[0].text).toContain('Order 60');

  const { marked } = await packOf(shop, 'pays');
  fs.rmSync(shop.path('.truegreen/runs', run.runId, marked));
  const pruned = await packOf(shop, 'pays');
  expect([pruned.marked, pruned.gaps, pruned.screenshots.length]).toEqual([
    undefined,
    [expect.stringContaining('is gone')],
    1,
  ]);
});

test('an action that the test’s time ran out on keeps its call log, whenever that was', async () => {
  const shop = await site({
    'app/index.html': '<button>Pay</button><div style="position: fixed; inset: 0">Loading</div>',
    'tests/covered.spec.ts':
      spec(`for (const ms of [2_000, 2_250]) test('is covered for ' + ms, async ({ page }, info) => {
  await page.goto('/');
  info.setTimeout(2_000 + ms);
  await page.getByRole('button').click({ timeout: 0 });
});`),
  });
  const { failures } = await shop.run();
  const covered = { class: 'locator', message: expect.stringContaining('intercepts pointer'), location: { line: 5 } };
  expect(failures).toMatchObject([covered, covered]);
});

test('a visual comparison has its three images and the baseline’s digest', async () => {
  const shop = await site({
    'app/index.html': '<h1>Blue</h1>',
    'tests/look.spec.ts': spec(`test('looks', async ({ page }) => {
  await page.goto('/');
  await expect(page.locator('h1')).toHaveScreenshot('title.png');
});`),
  });
  await shop.run('-u');
  change(shop, 'app/index.html', ['Blue', 'Green']);
  const run = await shop.run();
  const {
    comparisons: [compared],
    gaps,
    marked,
  } = await packOf(shop, 'looks');
  const baseline = fs.readFileSync(shop.path(compared.baseline));
  expect(compared.baselineDigest).toBe(createHash('sha256').update(baseline).digest('hex'));
  expect([compared.expected, compared.actual, compared.diff, marked].every((file) => isPng(shop, run, file))).toBe(
    true,
  );
  expect(gaps).toEqual([]);
});

test('what could not be captured is a gap, the rest is kept, and no result changes', async () => {
  const shop = await site({
    'app/index.html': '<h1>Orders</h1>',
    'tests/gaps.spec.ts': spec(`test.beforeEach(({ page }) => page.goto('/'));
test('closes', async ({ context }) => {
  await context.close();
  expect(process.pid).toBe(0);
});
test('crashes', async ({ page, context }) => {
  (await context.newCDPSession(page)).send('Page.crash').catch(() => {});
  await page.getByText('Paid').click({ timeout: 8_000 });
});
test('hangs', async ({ page }) => {
  await page.evaluate(() => void setTimeout(() => { for (;;); }));
  expect(process.pid).toBe(0);
});
test('dies', () => process.exit(1));
test('recovers', async ({ page }) => {
  await expect(() => expect(page.locator('h1')).toHaveText('Orders')).toPass();
});`),
  });
  const run = await shop.run();
  expect(run.tests.map(({ status }) => status)).toEqual(['failed', 'failed', 'failed', 'failed', 'passed']);
  for (const title of ['closes', 'crashes', 'hangs', 'dies']) {
    const { gaps, error, steps } = await packOf(shop, title);
    expect([title, gaps.length > 0, error.message.length > 0, steps[0].title]).toEqual([
      title,
      true,
      true,
      expect.stringMatching(/^Navigate/),
    ]);
  }
});

test('an unproven test has a pack, `always` gives passes one, and under `required` a gap blocks', async () => {
  const shop = await site({
    'app/index.html': '<h1>Orders</h1>',
    'tests/a.spec.ts': spec(`test.beforeEach(({ page }) => page.goto('/'));
test('swallows', ({ page }) => expect(page.locator('h1')).toHaveText('Paid').catch(() => {}));
test('shows', ({ page }) => expect(page.locator('h1')).toHaveText('Orders'));
test('closes', async ({ page }) => {
  await expect(page.locator('h1')).toHaveText('Orders');
  await page.close();
});
test('crashes', async ({ page, context }) => {
  await expect(page.locator('h1')).toHaveText('Orders');
  (await context.newCDPSession(page)).send('Page.crash').catch(() => {});
  await page.waitForEvent('crash');
});`),
  });
  await shop.run('-g', 'swallows');
  expect(await packOf(shop, 'swallows')).toMatchObject({
    error: { code: 'swallowed-assertion' },
    screenshots: [expect.any(String)],
  });

  shop.write({ 'truegreen.config.yaml': 'evidence: always' });
  expect((await shop.run('--grep-invert', 'swallows')).outcome).toBe('passed');
  expect(await packOf(shop, 'shows')).toMatchObject({
    error: null,
    gaps: [],
    page: { tree: expect.arrayContaining([expect.stringContaining('Orders')]) },
  });

  shop.write({ 'truegreen.config.yaml': 'evidence: required' });
  const run = await shop.run('--grep-invert', 'swallows');
  expect([run.outcome, run.reasons.map(({ code, test }) => [code, test])]).toEqual([
    'unproven',
    [['evidence-gap', run.tests[2].id]],
  ]);
});
