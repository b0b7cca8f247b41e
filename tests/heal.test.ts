import fs from 'node:fs';
import { expect, test } from 'vitest';
import { OLDER_PLAYWRIGHTS, olderPlaywright } from '../scripts/playwrights.mjs';
import { byTitle, spec } from './support/project.ts';
import { change, learnedShop, shop, site } from './support/site.ts';
import { variants } from './support/variants.ts';

const refusals = (heal) => byTitle(heal, heal.refusals, ({ code }) => code);
const edits = (heal) => heal.edits.map(({ before, after }) => [before, after]);
const RENAMED = ['>Place order<', '>Complete purchase<'];

test('a renamed button is mended in the page object, verified with every test that uses it', async () => {
  const store = await shop();
  const before = store.read('tests/checkout.ts');
  expect((await store.run()).outcome).toBe('passed');
  change(store, 'app/index.html', RENAMED);

  const heal = await store.json('heal', '--yes', '--grep', 'orders once');
  expect(heal).toMatchObject({ exit: 0, outcome: 'healed', refusals: [] });
  expect(heal.edits).toMatchObject([{ location: { file: 'tests/checkout.ts', line: 4 }, status: 'applied' }]);
  expect(heal.edits[0].tests).toHaveLength(2);
  expect(store.read('tests/checkout.ts')).toBe(before.replace('Place order', 'Complete purchase'));

  expect((await store.json('history')).runs).toHaveLength(1);
  expect(await store.json('verify', heal.healId)).toMatchObject({ exit: 0, outcome: 'valid' });
  expect(await store.json('heal')).toMatchObject({ exit: 0, outcome: 'nothing-to-heal', edits: [] });
});

test('five broken locators in one test take one probe and one verification', async () => {
  const fields = ['name', 'street', 'city', 'country'];
  const store = await site({
    'app/index.html': `<h1>Address</h1>
      ${fields.map((name) => `<p><label>Your ${name} <input id="${name}"></label></p>`).join('')}
      <button id="save" onclick="out.value = [...document.querySelectorAll('input')].map((it) => it.value)">Save</button>
      <output id="out"></output>`,
    'tests/a.spec.ts': spec(`test('saves', async ({ page }) => {
      await page.goto('/');
      ${fields.map((name, at) => `await page.locator('#${name}').fill('v${at}');`).join('\n')}
      await page.locator('#save').click();
      await expect(page.getByRole('status')).toHaveText('v0,v1,v2,v3');
    });`),
  });
  await store.run();
  change(store, 'app/index.html', ...[...fields, 'save'].map((name, at) => [`id="${name}"`, `id="c${at}f9e27"`]));

  const heal = await store.json('heal', '--yes');
  expect(heal.outcome).toBe('healed');
  expect(heal.runs).toHaveLength(2);
  expect(heal.edits.map(({ after }) => after)).toEqual([
    ...fields.map((name) => expect.stringMatching(new RegExp(`getBy(Role|Label).*'Your ${name}'`))),
    expect.stringContaining("getByRole('button', { name: 'Save' })"),
  ]);
});

test('what really broke is refused with its cause, and no file changes', async () => {
  const button = (more = '') => `<button id="pay" ${more} onclick="out.value = 'Paid'">Pay now</button>`;
  const page = (inside) => `<h1>Invoice</h1>${inside}<button>Pay later</button><output id="out"></output>`;
  const broken = {
    'not-found': page(''),
    hidden: page(button('hidden')),
    disabled: page(button('disabled')),
    covered: page(`${button()}<div style="position: fixed; inset: 0"></div>`),
    'wrong-value': page(button().replace('Paid', 'Declined')),
    slow: page(`<template id="late">${button()}</template>
      <script>fetch('/api/invoice?delay=4000').then(() => late.replaceWith(late.content))</script>`),
    'error-page': null,
    'login-page': '<h1>Sign in</h1><input type="password" aria-label="Password"><button>Sign in</button>',
    'flow-changed': '<h1>Choose a plan</h1><a href="/basic">Basic</a><a href="/team">Team</a>',
    tie: page(button() + button()),
  };
  const names = Object.keys(broken);
  const tests = names.map(
    (name) => `test('${name}', async ({ page }) => {
      await page.goto('/${name}');
      await page.getByRole('button', { name: 'Pay now' }).click();
      await expect(page.getByRole('status')).toHaveText('Paid');
    });`,
  );
  const store = await site(Object.fromEntries(names.map((name) => [`app/${name}.html`, page(button())])));
  store.write(Object.fromEntries(names.map((name, at) => [`tests/${name}.spec.ts`, spec(tests[at])])));
  await store.run();
  fs.rmSync(store.path('app/error-page.html'));
  store.write(Object.fromEntries(names.map((name) => [`app/${name}.html`, broken[name]])));
  store.commit();

  const heal = await store.json('heal', '--yes');
  expect(heal).toMatchObject({ exit: 1, outcome: 'refused', edits: [] });
  expect(refusals(heal)).toEqual(Object.fromEntries(names.map((name) => [name, name])));
  expect(heal.refusals.find(({ code }) => code === 'flow-changed').controls).toEqual(['link "Basic"', 'link "Team"']);
  expect(store.git('status', '--porcelain')).toBe('');
});

test('a test with both a drift and a bug keeps its locator, and both are reported', async () => {
  const store = await learnedShop();
  change(store, 'app/index.html', RENAMED, ['++count', '(count += 2)']);
  store.commit();

  const heal = await store.json('heal', '--yes');
  expect(heal).toMatchObject({ outcome: 'refused', edits: [] });
  expect(new Set(heal.refusals.map(({ code }) => code))).toEqual(new Set(['wrong-value', 'withheld']));
  expect(heal.refusals.find(({ code }) => code === 'withheld').suggestion).toContain('Complete purchase');
  expect(store.git('status', '--porcelain')).toBe('');
});

test('a look-alike that passes the test and causes something else is refused', async () => {
  const store = await learnedShop();
  change(store, 'app/index.html', RENAMED, ['/api/orders', '/api/drafts']);

  const heal = await store.json('heal');
  expect(heal).toMatchObject({ outcome: 'refused', edits: [] });
  expect(heal.refusals[0]).toMatchObject({ code: 'different-effect', message: expect.stringContaining('/api/orders') });
});

test.each([
  ['a failed request', ['/api/orders', '/api/orders?status=500'], 'POST /api/orders is answered with status 500'],
  ['an uncaught error', ['++count))', '++count)); track()'], 'the page throws "track is not defined"'],
])('a drift is not mended past %s that the test overlooks', async (_, bug, evidence) => {
  const store = await learnedShop();
  change(store, 'app/index.html', RENAMED, bug);

  const heal = await store.json('heal');
  expect(heal).toMatchObject({ outcome: 'refused', edits: [] });
  expect(heal.refusals[0]).toMatchObject({ code: 'different-effect', message: `After this action ${evidence}.` });
});

test('with no memory, a locator is mended from its own words, and a guess is refused', async () => {
  const store = await shop({ 'truegreen.config.yaml': 'heal:\n  learn: false\n' });
  await store.run();
  expect(store.has('.truegreen/state.db')).toBe(false);

  change(store, 'app/index.html', ['>Place order<', '>Subscribe<']);
  expect(await store.json('heal')).toMatchObject({ outcome: 'refused', edits: [] });
  change(store, 'app/index.html', ['>Subscribe<', '>Place your order<']);
  expect(edits(await store.json('heal'))).toEqual([
    [expect.stringContaining('Place order'), expect.stringContaining('Place your order')],
  ]);
});

test('--learn-from builds memory from an older revision, and leaves the repository as it was', async () => {
  const store = await shop();
  const green = store.commit();
  change(store, 'app/index.html', ['>Place order<', '>Make it mine<']);
  store.commit();

  const heal = await store.json('heal', '--learn-from', green);
  expect(heal).toMatchObject({ outcome: 'proposed', edits: [{ after: expect.stringContaining('Make it mine') }] });
  expect(store.git('status', '--porcelain')).toBe('');
  expect(store.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(await store.json('heal', '--learn-from', 'nowhere')).toMatchObject({ exit: 2, error: {} });
});

test('page text stays text in an ES module with a BOM, CRLF and double quotes', async () => {
  const source = `\ufeff${spec(`const buy = (page) => page.getByRole("button", { name: "Place order" });
test("orders", async ({ page }) => {
  await page.goto("/");
  await buy(page).click();
  await expect(page.getByRole("status")).toHaveText("Orders: 1");
});`).replaceAll('\n', '\r\n')}`;
  const store = await shop({ 'package.json': '{ "type": "module" }', 'tests/shop.spec.ts': source });
  await store.run();
  change(store, 'app/index.html', ['>Place order<', '>It\'s "mine" `${now}` \\o/<']);

  expect((await store.json('heal', '--yes')).outcome).toBe('healed');
  expect(store.read('tests/shop.spec.ts')).toBe(
    source.replace('Place order', () => 'It\'s \\"mine\\" `${now}` \\\\o/'),
  );
  expect((await store.playwright()).exit).toBe(0);
});

test('a literal that a caller hands to a helper is edited there, and a computed one is refused', async () => {
  const store = await shop({
    'tests/shop.spec.ts': spec(`const press = (page, name) => page.getByRole('button', { name }).click();
test('literal', async ({ page }) => {
  await page.goto('/');
  await press(page, 'Place order');
  await expect(page.getByRole('status')).toHaveText('Orders: 1');
});
test('computed', async ({ page }) => {
  await page.goto('/');
  await press(page, ['Place', 'order'].join(' '));
  await expect(page.getByRole('status')).toHaveText('Orders: 1');
});`),
  });
  await store.run();
  change(store, 'app/index.html', RENAMED);

  const heal = await store.json('heal');
  expect(heal).toMatchObject({ outcome: 'partial', edits: [{ location: { line: 5 }, after: "'Complete purchase'" }] });
  expect(heal.refusals).toMatchObject([
    {
      code: 'computed-locator',
      location: { file: 'tests/shop.spec.ts' },
      suggestion: expect.stringContaining('Complete purchase'),
    },
  ]);
});

test('what a test types enters neither memory nor a record', async () => {
  const store = await site({
    'app/index.html': `<h1>Join</h1><label>Nickname <input oninput="hello.textContent = 'Hello ' + this.value"></label>
      <label>Password <input type="password" id="secret"></label><p id="hello"></p>
      <button onclick="fetch('/api/join/' + secret.value); out.value = 'Joined'">Join now</button><output id="out"></output>`,
    'tests/a.spec.ts': spec(`test('joins', async ({ page }) => {
      await page.goto('/');
      await page.getByLabel('Nickname').fill(['quiet', 'heron'].join(''));
      await page.getByLabel('Password').fill(['plum', 'orchard'].join(''));
      await page.getByRole('button', { name: 'Join now' }).click();
      await expect(page.getByRole('status')).toHaveText('Joined');
    });`),
  });
  await store.run();
  change(store, 'app/index.html', ['Join now', 'Sign me up']);
  expect((await store.json('heal')).outcome).toBe('proposed');

  const files = fs.readdirSync(store.path('.truegreen'), { recursive: true, withFileTypes: true });
  const stored = files
    .filter((file) => file.isFile())
    .map((file) => fs.readFileSync(`${file.parentPath}/${file.name}`));
  const all = Buffer.concat(stored).toString('latin1');
  expect(all).toContain('Hello');
  expect(all).not.toMatch(/quietheron|plumorchard/);
});

test.each(variants([], OLDER_PLAYWRIGHTS))('it learns and heals on Playwright %s', async (version) => {
  const store = await shop({}, { packages: olderPlaywright(version) });
  await store.run();
  change(store, 'app/index.html', ['>Place order<', '>Make it mine<']);
  expect(await store.json('heal', '--yes')).toMatchObject({ outcome: 'healed', edits: [{ status: 'applied' }] });
});
