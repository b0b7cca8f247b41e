import { expect, test } from 'vitest';
import { OLDER_PLAYWRIGHTS, olderPlaywright } from '../scripts/playwrights.mjs';
import { byTitle, installed, modules, statuses } from './support/project.ts';
import { site } from './support/site.ts';
import { variants } from './support/variants.ts';

const SERVER = `let reads = 0;
require('node:http').createServer(({ url, headers }, response) => {
  const send = (status, body, more) => response.writeHead(status, { 'content-type': 'application/json', ...more }).end(JSON.stringify(body));
  const isIn = headers.authorization === 'Bearer abc' && headers.cookie === 'session=1';
  if (url === '/moved') return send(302, '', { location: '/order' });
  if (url === '/order') return !isIn ? send(401, {}) : ++reads === 1 ? send(503, {}) : send(200, { 'a/b': [reads > 2 ? 'paid' : 'open'] });
  if (url === '/lost') return send(404, {});
  response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': 'session=1' });
  response.end('<p>Row</p>'.repeat(300) + '<output id="o"></output><script>fetch("/", { headers: { authorization: "Bearer abc" } }).then(() => (o.value = "Saved"))</script>');
}).listen(process.argv[2], '127.0.0.1');`;

const SPEC = `import { test, expect } from ${JSON.stringify(`${installed}/dist/playwright/fixtures.js`)};
test.describe(() => {
  test.beforeEach(async ({ page }) => {
    await page.goto('/');
    await expect(page.getByRole('status')).toHaveText('Saved');
  });
  test('settles', ({ oracle }) => oracle('/moved', { pointer: '/a~1b/0', timeoutMs: 5_000 }).toBe('paid'));
  test('is lost', async ({ oracle }) => {
    await oracle('/lost', { timeoutMs: 500 }).not.toBeNull();
  });
  test('is a page', ({ oracle }) => oracle('/typo', { timeoutMs: 5_000 }).not.toBeNull());
});
test('is signed out', ({ oracle }) => oracle('/order', { timeoutMs: 5_000 }).not.toBe('paid'));
test('by a function', ({ oracle }) => oracle(async () => ({ id: process.pid }), { pointer: '/id' }).toBeGreaterThan(0));
test('is not awaited', ({ oracle }) => {
  oracle(() => process.pid).toBeGreaterThan(0);
});`;

test.each(variants([['current', modules]], [[OLDER_PLAYWRIGHTS[0], olderPlaywright(OLDER_PLAYWRIGHTS[0])]]))(
  'the oracle reads with the page’s login until it settles, and an error is no value, on Playwright %s',
  async (_, packages) => {
    const shop = await site({ 'server.cjs': SERVER, 'a.spec.ts': SPEC }, { packages });
    const run = await shop.run();
    expect(statuses(run)).toMatchObject({ settles: 'passed', 'by a function': 'passed' });
    expect(byTitle(run, run.failures, ({ class: kind, message }) => `${kind} ${message}`)).toEqual({
      'is lost': expect.stringMatching(/^assertion .*GET \/lost[^]*Received: null/),
      'is a page': expect.stringContaining('no JSON'),
      'is signed out': expect.stringContaining('answered 401'),
    });
    expect(byTitle(run, run.reasons, ({ code }) => code)).toEqual({ 'is not awaited': 'unawaited-assertion' });
    const [{ error, page, steps, requests }] = (await shop.json('result', '--test', 'is lost')).packs;
    expect(steps.filter(({ depth }) => depth > 0)).toHaveLength(1);
    expect(requests.filter(({ step }) => !step)).toEqual([]);
    expect([error.location.line, page.tree[page.near]]).toEqual([9, expect.stringContaining('Saved')]);
  },
);
