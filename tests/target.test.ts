import { expect, test } from 'vitest';
import { android, FAKE, RECORDER } from './support/android';
import { serve } from './support/pages';
import { isAlive } from './support/processes';
import { bin, byTitle, codes } from './support/project';

const spec = (body) => `import { test, expect } from 'truegreen/playwright';\n${body}\n`;

const SCENARIO = spec(`test('saves', async ({ target }) => {
  const { email, save, spinner } = target.controls({
    email: { label: 'Email' },
    save: { web: 'button', android: { id: 'save', text: 'Save "it\\'s"' } },
    spinner: { description: 'Spinner' },
  });
  await expect(email).toBeInvalid();
  await email.fill('lea@example.com');
  await expect(email).toShowText('lea@example.com');
  await expect(email).not.toShowText(/^$/);
  await expect(save).toHaveState({ enabled: true, checked: false });
  await save.tap();
  await target.scroll('down');
  await target.touch(5, 5);
  expect((await save.bounds()).width).toBeLessThan((await target.viewport()).width);
  await expect(save).toBeShown();
  await expect(spinner).toBeGone();
});`);

const PAGE = `<label>Email <input aria-invalid="true"></label><p aria-label="Spinner">…</p>
  <button onclick="setTimeout(() => document.querySelector('p').remove(), 200)">Save</button>`;

test('one scenario passes on Chromium and through real Appium, and the receipt names the device', async () => {
  const device = `{ package: 'com.shop', serial: 'R58M', build: '1.2', widthDp: 411, posture: 'closed', capabilities: ${FAKE} }`;
  const projects = `[{ name: 'web', use: { baseURL: '${await serve({ '/': PAGE })}' } }, { name: 'android', use: { device: ${device} } }]`;
  const shop = android(projects, { 'a.spec.ts': SCENARIO });
  const run = await shop.run();
  expect([run.failures, run.reasons, run.tests.map((it) => it.assertions), run.outcome]).toEqual([
    [],
    [],
    [7, 7],
    'passed',
  ]);
  expect(shop.statement(run).predicate.devices).toMatchObject([
    { name: 'R58M', display: '1080x2400 at 420 dpi', posture: 'closed', build: 'com.shop 1.2 (7)', owned: false },
  ]);
  expect(shop.read('../sdk/calls')).toContain('-s R58M shell pm clear com.shop');
  expect((await shop.playwright('--project=web')).exit).toBe(0);
});

test('a query is no assertion, a missing control is a locator failure, and another driver is experimental', async () => {
  const control = (value) => `target.controls({ it: { other: { using: 'xpath', value: '${value}' } } }).it`;
  const shop = android(`[{ use: { actionTimeout: 300, device: { capabilities: ${FAKE} } } }]`, {
    'a.spec.ts': spec(`test('asks', async ({ target }) => { await ${control('//node')}.isVisible(); });
      test('misses', ({ target }) => expect(${control('//absent')}).not.toShowText('x'));`),
  });
  const run = await shop.run();
  expect(byTitle(run, [...run.failures, ...run.reasons], (it) => it.class ?? it.code)).toEqual({
    asks: 'no-assertions',
    misses: 'locator',
  });
  expect(run.devices).toMatchObject([{ experimental: true }]);
});

test('a device that is unfit or not named is the environment’s failure', async () => {
  const devices = [{}, { serial: 'other' }, { serial: 'R58M', build: '2.0' }, { emulator: 'pixl' }, { serial: 'R58M' }];
  const projects = devices.map((device, at) => ({
    name: `p${at}`,
    use: { device: { package: 'com.shop', ...device } },
  }));
  const shop = android(
    JSON.stringify(projects),
    { 'a.spec.ts': spec(`test('a', ({ target }) => target.fingerprint());`) },
    RECORDER,
  );
  const run = await shop.run();
  expect([run.exit, ...new Set(run.failures.map((it) => it.class))]).toEqual([3, 'environment']);
  const said = [/No device is picked/, /not connected/, /1\.2 \(7\)/, /pixel/, /emulator that the run started/];
  expect(run.failures.map((it) => it.message)).toEqual(said.map((it) => expect.stringMatching(it)));
  expect((await shop.with({ env: { SCREEN: 'Asleep' } }).run('--project=p4')).failures[0].message).toContain('dark');
  expect((await shop.cli('doctor', '--android')).stdout).toMatch(/emulators +pixel[^]*devices +R58M/);
});

const OWNED = `[{ use: { device: { package: 'com.shop', emulator: 'pixel' } } }]`;
const started = (shop) => ['../appium.pid', '../sdk/emulator.pid'].map((file) => shop.read(file));

test('sends UiAutomator2’s commands on an emulator that it starts and stops, and a lost server is unproven', async () => {
  const body = `await target.terminate(); await target.activate(); await target.keyboard.press('Enter');
    await target.keyboard.hide(); await target.back(); expect(await target.foreground()).toBe('com.shop'); await target.fingerprint(9);`;
  const shop = android(OWNED, { 'a.spec.ts': spec(`test('a', async ({ target }) => { ${body} });`) }, RECORDER);
  const run = await shop.run();
  expect([run.exit, run.failures[0].message, run.devices[0].owned]).toEqual([
    3,
    expect.stringContaining('Appium is lost'),
    true,
  ]);
  const [session, ...commands] = shop
    .read('../commands')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(session.capabilities.alwaysMatch).toMatchObject({
    'appium:automationName': 'UiAutomator2',
    'appium:udid': expect.stringMatching(/^emulator-55/),
  });
  expect(
    commands.filter((it) => it.script).map(({ script, args }) => [script.slice('mobile: '.length), ...args]),
  ).toEqual([
    ['terminateApp', { appId: 'com.shop' }],
    ['activateApp', { appId: 'com.shop' }],
    ['pressKey', { keycode: 66 }],
    ['isKeyboardShown', {}],
    ['hideKeyboard', {}],
    ['getCurrentPackage', {}],
    ['fingerprint', { fingerprintId: 9 }],
  ]);
  expect(started(shop).filter(isAlive)).toEqual([]);
});

test('a killed run leaves no server and no emulator', async () => {
  const shop = android(
    OWNED,
    { 'a.spec.ts': spec(`test('a', ({ target }) => new Promise(() => target.back()));`) },
    RECORDER,
  );
  const { child } = shop.start(bin, ['run']);
  await expect.poll(() => shop.has('../commands')).toBe(true);
  child.kill('SIGKILL');
  await expect.poll(() => started(shop).filter(isAlive)).toEqual([]);
  expect(codes(await shop.json('result', '--wait'))).toEqual(['interrupted']);
});
