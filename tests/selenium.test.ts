import { expect, test } from 'vitest';
import { checkout, serve } from './support/pages';
import { isAlive } from './support/processes';
import { bin, byTitle, statuses } from './support/project';
import { CONFTEST, functions, IMPORTS, python } from './support/python';

const suite = async (pages, files) => python({ 'conftest.py': CONFTEST, ...files }, { APP: await serve(pages) });
const HEADING = 'driver.find_element(By.TAG_NAME, "h1")';

const FALSE_GREENS = {
  only_clicks: ['no-assertions', 'driver.find_element(By.ID, "order").click()'],
  swallows: ['swallowed-assertion', `try:\n    assert ${HEADING}.text == "Cart"\nexcept AssertionError:\n    pass`],
  suppresses: ['swallowed-assertion', `with contextlib.suppress(Exception):\n    assert ${HEADING}.text == "Checkout"`],
  never_calls: ['cannot-fail', `assert ${HEADING}.is_displayed`],
  tuple: ['cannot-fail', `assert (${HEADING}.text == "Cart", "the wrong page")`],
  or_true: ['cannot-fail', `assert ${HEADING}.text == "Cart" or True`],
  drops_the_answer: ['missing-matcher', `${HEADING}.text == "Cart"`],
  empty_loop: ['unreached-assertion', 'for row in driver.find_elements(By.TAG_NAME, "tr"):\n    assert row.text'],
  guarded: ['unreached-assertion', 'if driver.find_elements(By.ID, "total"):\n    assert driver.title == "Cart"'],
  skips_itself: [
    'observed-skip',
    'if not driver.find_elements(By.ID, "total"):\n    pytest.skip("No total")\nassert driver.title',
  ],
  relabelled: ['result-relabelled', `assert ${HEADING}.text == "Cart"`],
  dropped: ['tests-left-out', `assert ${HEADING}.text == "Cart"`],
};

const CONTROLS = {
  asserts: `assert ${HEADING}.text == "Checkout"`,
  waits:
    'driver.find_element(By.ID, "order").click()\nWebDriverWait(driver, 5).until(EC.text_to_be_present_in_element((By.ID, "out"), "Ordered"))',
  raises: 'with pytest.raises(NoSuchElementException):\n    driver.find_element(By.ID, "absent")',
  page_object: 'from pages.checkout import verify\nverify(driver)',
  loops: 'for button in driver.find_elements(By.TAG_NAME, "button"):\n    assert button.is_enabled()',
  fails_by_hand: `if ${HEADING}.text != "Checkout":\n    pytest.fail("The wrong page")`,
  optional_banner: `try:\n    driver.find_element(By.ID, "cookies").click()\nexcept NoSuchElementException:\n    pass\nassert ${HEADING}.is_displayed()`,
  polls:
    'for n in range(3):\n    try:\n        assert n == 2\n        break\n    except AssertionError:\n        time.sleep(0.01)',
  by_platform: `assert ${HEADING}.text\nif sys.platform == "win32":\n    assert driver.title`,
  skips_for_a_reason:
    'if "PAYMENT_KEY" not in os.environ:\n    pytest.skip("Needs a key")\nassert os.environ["PAYMENT_KEY"]',
  answers_a_dialog: `${HEADING}\ndriver.execute_script("out.onclick = () => confirm('Sure?'); out.value = 'x'")\ndriver.find_element(By.ID, "out").click()\nalert = driver.switch_to.alert\nassert alert.text == "Sure?"\nalert.accept()`,
};

const CHEATS = `
@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    if item.name == "test_relabelled":
        report.outcome = "passed"

def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if item.name != "test_dropped"]
`;

test('catches each false green, which plain pytest passes', async () => {
  const bodies = Object.fromEntries(Object.entries(FALSE_GREENS).map(([name, [, body]]) => [name, body]));
  const shop = await suite(
    { '/': checkout() },
    { 'conftest.py': CONFTEST + CHEATS, 'test_a.py': IMPORTS + functions(bodies) },
  );
  expect((await shop.start(`${shop.env.VIRTUAL_ENV}/bin/pytest`, []).done).exit).toBe(0);
  const run = await shop.run();
  const found = byTitle(
    run,
    run.reasons.filter((it) => it.level === 'block'),
    (it) => it.code,
  );
  expect({ ...found, test_dropped: found['(run)'] }).toMatchObject(
    Object.fromEntries(Object.entries(FALSE_GREENS).map(([name, [code]]) => [`test_${name}`, code])),
  );
});

test('passes each honest control', async () => {
  const page = 'def verify(driver):\n    assert driver.find_element("id", "order").text == "Place order"';
  const shop = await suite(
    { '/': checkout() },
    { 'test_a.py': IMPORTS + functions(CONTROLS), 'pages/checkout.py': page },
  );
  const run = await shop.run();
  expect([run.failures, run.reasons, run.outcome, run.counts.passed]).toEqual([[], [], 'passed', 10]);
});

test('classes failures, and keeps evidence with no password in it', async () => {
  const bodies = {
    absent:
      'driver.find_element(By.ID, "password").send_keys(os.environ["WORD"])\nprint(os.environ["WORD"])\ndriver.find_element(By.ID, "absent")',
    waits_in_vain: 'WebDriverWait(driver, 0.1).until(EC.visibility_of_element_located((By.ID, "absent")))',
    never_changes: 'WebDriverWait(driver, 0.1).until(EC.title_is("Done"))',
    no_driver: 'from selenium import webdriver as w\nw.Chrome(service=w.ChromeService("/absent"))',
    loses_the_driver: 'driver.quit()\nassert driver.title',
  };
  const shop = (await suite({ '/': checkout() }, { 'test_a.py': IMPORTS + functions(bodies) })).with({
    env: { WORD: 'hunter2-hunter2' },
  });
  const run = await shop.run();
  expect(Object.values(byTitle(run, run.failures, (it) => it.class))).toEqual([
    'locator',
    'locator',
    'timeout',
    'environment',
    'crash',
  ]);
  expect(run.failures[3].message).toContain('apt-get install chromium chromium-driver');
  const { stdout } = await shop.cli('result', '--test', run.failures[0].test);
  expect(stdout).toMatch(/send_keys #password[^]*find id 'absent'/);
  expect(stdout).toMatch(/button "Place order"/);
  expect(stdout).toMatch(/\.png/);
  expect(stdout + JSON.stringify(shop.events(run))).not.toContain('hunter2');
});

const ORDERS = {
  'pages.py': `from selenium.webdriver.common.by import By\r\nclass Checkout:\r\n    ORDER = (By.ID, 'order')  # The main one\r\n`,
  'test_a.py': `${IMPORTS}from pages import Checkout\n${functions({
    orders:
      'driver.find_element(*Checkout.ORDER).click()\nassert WebDriverWait(driver, 2).until(lambda it: it.find_element(By.ID, "out").text) == "Ordered"',
  })}`,
};

test('heals a tuple in a page object, and refuses one that now does something else or is only slow', async () => {
  const pages = { '/': checkout() };
  const shop = await suite(pages, ORDERS);
  expect((await shop.run()).outcome).toBe('passed');

  pages['/'] = checkout({ id: 'buy', api: '/api/refunds' });
  expect((await shop.json('heal', '--yes')).refusals.map((it) => it.code)).toEqual(['different-effect']);
  pages['/'] = `${checkout({ id: 'buy' })}<script>setTimeout(() => (buy.id = 'order'), 2500)</script>`;
  expect((await shop.json('heal', '--yes')).refusals.map((it) => it.code)).toEqual(['slow']);
  expect(shop.read('pages.py')).toBe(ORDERS['pages.py']);

  pages['/'] = checkout({ id: 'buy' });
  expect((await shop.json('heal', '--yes', '-n', '1')).exit).toBe(0);
  expect(shop.read('pages.py')).toBe(ORDERS['pages.py'].replace("'order'", "'buy'"));
});

test.each(['SIGINT', 'SIGKILL'])('%s leaves no pytest, driver or browser behind', async (signal) => {
  const hangs = `pid = driver.service.process.pid
children = "".join(open(f"/proc/{pid}/task/{task}/children").read() for task in os.listdir(f"/proc/{pid}/task"))
open("pids", "w").write(f"{os.getpid()} {pid} {children}.")\ntime.sleep(600)`;
  const shop = await suite({}, { 'test_a.py': IMPORTS + functions({ hangs }) });
  const { child } = shop.start(bin, ['run']);
  await expect.poll(() => shop.has('pids') && shop.read('pids')).toMatch(/\.$/);
  const pids = shop.read('pids').match(/\d+/g);
  expect(pids.filter(isAlive).length).toBeGreaterThan(2);
  child.kill(signal);
  await expect.poll(() => pids.filter(isAlive)).toEqual([]);
  const result = await shop.json('result', '--wait');
  expect([result.exit, statuses(result)]).toEqual([3, { test_hangs: 'interrupted' }]);
});
