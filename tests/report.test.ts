import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import { chromium as browsers } from '@playwright/test';
import axe from 'axe-core';
import { expect, onTestFinished, test } from 'vitest';
import { MARKUP, mixed } from './support/mixed.ts';
import { chromium, passing, project } from './support/project.ts';
import { change, shop } from './support/site.ts';

/** `troubles` gathers the page's errors, and whatever it tries to load. */
async function opened(store, options = {}) {
  const { path, exit } = await store.json('report');
  expect(exit).toBe(0);
  const browser = await browsers.launch({ executablePath: chromium });
  onTestFinished(() => browser.close());
  const [page, troubles] = [await browser.newPage({ offline: true, ...options }), []];
  await page
    .on('pageerror', (error) => troubles.push(error))
    .on('console', (it) => troubles.push(it.text()))
    .goto(pathToFileURL(store.path(path)).href);
  page.on('request', (request) => request.url().startsWith('data:') || troubles.push(request.url()));
  return { page, troubles };
}

async function violations(page) {
  for (const closed = page.locator('details:not([open]) > summary'); await closed.count();)
    await closed.first().click();
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

const rows = (page) => page.locator('.row .name bdi').allTextContents();

test('the report opens with the verdict, keeps text as text, and works by keyboard, in the dark and on a phone', async () => {
  const store = mixed();
  await store.run();
  const { page, troubles } = await opened(store);
  expect(await page.locator('h1, .headline, .next h2').allTextContents()).toEqual([
    'Failed',
    '1 of 5 tests failed and 1 proved nothing, for 2 causes.',
    'What to do next',
  ]);
  expect(await page.locator('.badge').allTextContents()).toEqual(['Product bug', 'Test bug', 'Flaky']);
  expect(await page.locator('.cause .traffic').textContent()).toContain(`${MARKUP} ���`);
  expect(await page.locator('.cause img').evaluate((it) => it.decode().then(() => it.naturalWidth))).toBe(1280);

  await page.keyboard.press('/');
  await page.keyboard.type('no-assertions');
  expect(await rows(page)).toEqual(['proves nothing']);
  await page.getByRole('button', { name: '1 flaky', exact: true }).press('Enter');
  expect(await rows(page)).toEqual(['races']);
  await page.keyboard.press('Enter');
  expect(await page.locator('.row[open]').textContent()).toContain('It passed on a retry');
  await page.getByRole('link', { name: /^fails/ }).click();
  await page.locator('.row[open] img').waitFor();
  await page.getByRole('button', { name: /^Only:/ }).click();

  expect(await violations(page)).toEqual([]);
  await page.getByRole('button', { name: /light and dark/ }).click();
  await page.setViewportSize({ width: 360, height: 700 });
  expect(await violations(page)).toEqual([]);
  const seen = () => [
    document.documentElement.scrollWidth,
    getComputedStyle(document.body).backgroundColor,
    globalThis.hit,
  ];
  expect([await page.evaluate(seen), troubles]).toEqual([[360, 'rgb(12, 15, 14)', undefined], []]);

  const { stdout } = await store.cli('report', '--format', 'markdown');
  expect(stdout).toMatch(/^## ❌ truegreen: failed\n[^]*What to do next[^]*\| Product bug \| 1 \|[^]*receipt\.json/);
  expect(stdout.replaceAll(/^(`{3,})text\n[^]*?^\1$/gm, '')).not.toMatch(/(?<!\\)<(img|\/script|!--)/);
});

test('it has trends, a timeline, and the records of heal, prove and confirm', async () => {
  const store = await shop();
  change(store, 'app/index.html', ['++count', '--count']);
  store.commit();
  change(store, 'app/index.html', ['--count', '++count']);
  await store.json('confirm', 'shop.spec.ts', '-g', 'once', '--before', 'HEAD', '--repeat', '1');
  await store.run();
  await store.json('prove', '-g', 'once', '--faults', 'lost-write');
  change(store, 'app/index.html', ['Place order', 'Place my order']);
  await store.run();
  await store.json('heal');
  const { page, troubles } = await opened(store, { colorScheme: 'dark' });
  expect(await page.locator('.badge').allTextContents()).toEqual(['Drift', 'Heal', 'Prove', 'Confirm']);
  expect([await violations(page), troubles]).toEqual([[], []]);
  expect(await page.locator('#records').textContent()).toMatch(
    /\+ .*Place my order.*never reached the server.*Confirmed/,
  );
  expect(await page.locator('#trends').textContent()).toContain('1 of 2 runs passed');
  await page.getByRole('img', { name: /^Worker 1: 2 attempts/ }).hover({ position: { x: 2, y: 2 } });
  expect(await page.locator('.readout').textContent()).toContain('orders once · failed');
});

test('a long list is drawn a page at a time, and --open hands the file to the system', async () => {
  const store = project({
    'a.spec.ts': passing(...Array.from({ length: 300 }, (_, row) => `row ${row}`)),
    'bin/xdg-open': '#!/bin/sh\necho "$1" > opened',
  });
  await store.run();
  const { page } = await opened(store);
  await page.getByRole('button', { name: 'Show more' }).click();
  expect([await page.locator('h1').textContent(), (await rows(page)).length]).toEqual(['Passed', 125]);

  fs.chmodSync(store.path('bin/xdg-open'), 0o755);
  await store
    .with({ env: { PATH: `${store.path('bin')}:${store.env.PATH}` } })
    .cli('report', '--open', '--out', 'shown.html');
  await expect.poll(() => store.has('opened') && store.read('opened')).toBe(`${store.path('shown.html')}\n`);
});
