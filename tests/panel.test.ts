// The panel, in Chromium. With PANEL_PICTURES set to a folder, it leaves a picture of each screen there.
import { createRequire } from 'node:module';
import { chromium as browsers, expect as shows } from '@playwright/test';
import { expect, onTestFinished, test } from 'vitest';
import { check, echoes, exec, yaml } from './support/cases.ts';
import { serve } from './support/mcp.ts';
import { bin, chromium } from './support/project.ts';
import { change, shop as orders, site } from './support/site.ts';

const see = shows.configure({ timeout: 60_000 });
const CONFIG = { 'truegreen.config.yaml': 'cases: { allowExec: true }\nwarm: { auto: false }' };

async function open(shop) {
  const [server, browser] = await Promise.all([serve(shop), browsers.launch({ executablePath: chromium })]);
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 860 } });
  const troubles = [];
  page.on('pageerror', ({ message }) => troubles.push(message));
  page.on('request', (it) => it.url().startsWith(new URL(server.url).origin) || troubles.push(it.url()));
  await page.goto(server.panel);
  const press = (name, role = 'button') => page.getByRole(role, { name, exact: true }).click();

  /** Each screen is held to axe, light and dark. */
  async function look(name) {
    await page.evaluate(createRequire(import.meta.url)('axe-core').source);
    for (const colorScheme of ['dark', 'light']) {
      await page.emulateMedia({ colorScheme });
      if (process.env.PANEL_PICTURES)
        await page.screenshot({ path: `${process.env.PANEL_PICTURES}/${name}-${colorScheme}.png` });
      const { violations } = await page.evaluate(() =>
        globalThis.axe.run({ runOnly: ['wcag2a', 'wcag2aa'], iframes: false }),
      );
      troubles.push(...violations.map(({ id, nodes }) => `${name} ${colorScheme} ${id} ${nodes[0].html}`));
    }
  }
  return { page, server, troubles, press, look };
}

test('a person writes a case, mends it, runs it, answers its pause and opens the report', async () => {
  const shop = await site({
    ...CONFIG,
    'app/index.html': `<title>Shop</title><h1>Corner shop</h1><button onclick="out.value = 'Tea is in the cart'">Add tea</button><button>Add rice</button><output id="out"></output>`,
    'cases/cases.md': 'The corner shop, by page and by command.',
    'cases/version.case.yaml': echoes('Greets <b>everyone</b>'),
  });
  const { page, troubles, press, look } = await open(shop);
  expect(page.url()).not.toContain('token');
  await press('Cases', 'link');
  await see(page.getByRole('link', { name: 'Greets <b>everyone</b>' })).toBeVisible();
  await page.getByLabel('File').fill('cases/tea');
  await page.getByLabel('Template').selectOption('page');
  await page.getByLabel('expected').fill('Corner shop');
  await page.getByLabel(/^name/).fill('Adds tea');
  await look('new-case');
  await press('Start writing');

  const [editor, problems] = [
    page.getByRole('textbox', { name: 'Case' }),
    page.getByRole('list', { name: 'Problems' }),
  ];
  const suggestion = (name) => page.getByRole('option', { name, exact: true });
  await editor.press('Control+End');
  await page.keyboard.insertText('  - action: ');
  await page.keyboard.type('cl');
  await see(page.getByRole('option')).toContainText(['click', 'close']);
  await suggestion('click').click();
  await page.keyboard.insertText(
    '\n    ai_locater: the button that adds tea\n  - { action: assert, assertion: { type: ',
  );
  await page.keyboard.type('text_');
  await see(suggestion('text_contains')).toBeVisible();
  await look('completion');
  await suggestion('text_contains').click();
  await page.keyboard.type(', exp');
  await suggestion('expected').click();
  await page.keyboard.insertText('in the cart } }');
  await see(problems).toContainText('There is no key ai_locater here. Did you mean ai_locator?');
  await see(page.locator('.cm-lintRange-error')).toHaveText('ai_locater');
  await press('Run');
  await see(page.getByRole('alert')).toContainText('It has 1 mistake, so it was not saved.');
  await look('mistake');
  await problems.getByRole('button').click();
  await page.keyboard.press('Control+Delete');
  await page.keyboard.insertText('ai_locator');
  await see(problems).toHaveText('No mistakes.');
  await press('Run');

  const question = page.getByRole('group', { name: 'Question' });
  await see(question).toContainText('Click the button that adds tea');
  await see(page.getByRole('heading', { level: 1 })).toHaveText('Running');
  await see(page.locator('.row', { hasText: 'Adds tea' }).getByRole('img')).toHaveAccessibleName('running');
  await question.getByLabel('button "Add tea"').check();
  await look('question');
  await press('Answer');
  await see(page.getByRole('heading', { level: 1 })).toHaveText('Passed');
  await see(question).toBeHidden();
  await look('passed');
  await press('Open the report', 'link');
  await see(page.frameLocator('iframe').getByText('Receipt verified.')).toBeVisible();
  await look('report');

  await page.goto(`${new URL(page.url()).origin}/#/cases/cases/tea.case.yaml`);
  await page.reload();
  await editor.press('Control+End');
  await page.keyboard.insertText('\n# mine');
  shop.write({ 'cases/tea.case.yaml': echoes('theirs') });
  await press('Save');
  await see(page.getByRole('alert')).toContainText('The file has changed');
  expect([shop.read('cases/tea.case.yaml'), troubles]).toEqual([echoes('theirs'), []]);
});

test("it shows another's run live, cancels and reruns it, applies a repair, and describes REST", async () => {
  const shop = await orders(CONFIG);
  await shop.run();
  change(shop, 'app/index.html', ['Place order', 'Place your order']);
  await shop.json('heal');
  shop.write({
    'a.case.yaml': echoes('Says goodbye', 'goodbye'),
    'b.case.yaml': yaml('Asserts nothing', [exec('true')]),
    'c.case.yaml': echoes('Says hello'),
    'd.case.yaml': yaml('Takes its time', [exec('sleep 100', ', timeout: 100'), check('stdout_empty')]),
    'e.case.yaml': echoes('Comes last'),
  });
  const { page, server, troubles, press, look } = await open(shop);
  const { done } = shop.start(bin, ['run', 'case.yaml']);
  await see(page.getByRole('link', { name: /Running/ })).toBeVisible();
  await look('runs');
  await page.getByRole('link', { name: /Running/ }).click();
  await see(page.getByText('3 of 5 tests done.')).toBeVisible();
  await see(page.locator('.row', { hasText: 'Asserts nothing' })).toContainText('no-assertions');
  await look('live');
  await press('Cancel');
  expect((await done).exit).toBe(1);
  const cancelled = page.url();
  shop.write({ 'd.case.yaml': echoes('Is quick now') });
  await press('Run again');
  await see(page.getByText('5 of 5 tests done.')).toBeVisible();
  await see(page.getByRole('heading', { level: 1 })).toHaveText('Failed');
  expect(page.url()).not.toBe(cancelled);

  await press('Repairs', 'link');
  await see(page.locator('ins')).toContainText('Place your order');
  await look('repairs');
  await press('Apply');
  await see(page.getByText('Applied')).toBeVisible();
  expect(shop.read('tests/checkout.ts')).toContain('Place your order');

  await page.goto(new URL('/docs', server.url).href);
  await page.getByText('/api/case', { exact: true }).click();
  await see(page.getByText('The YAML to validate or save.')).toBeVisible();
  await look('docs');
  await page.evaluate(() => sessionStorage.clear());
  await page.reload();
  await page.getByLabel('Token').fill(server.token);
  await look('token');
  await press('Open');
  await see(page.getByRole('heading', { name: 'REST' })).toBeVisible();
  expect(troubles).toEqual([]);
});
