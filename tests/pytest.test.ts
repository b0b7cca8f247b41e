import fs from 'node:fs';
import { expect, test } from 'vitest';
import { connect } from './support/mcp';
import { checkout, serve } from './support/pages';
import { byTitle, codes, statuses } from './support/project';
import { functions, python } from './support/python';

const MIXED = `import pytest, unittest
@pytest.mark.parametrize("n", [1, 2])
def test_sum(n):
    assert n + n == 2
@pytest.mark.skip(reason="Not built yet")
def test_later(): ...
@pytest.mark.xfail(reason="Issue 7")
def test_known():
    assert int("1") == 2
@pytest.mark.xfail(reason="Issue 8", strict=True)
def test_mended():
    assert int("1") == 1
def test_fixture(absent): ...
class TestOld(unittest.TestCase):
    def test_style(self):
        for n in range(3):
            self.assertLess(n, 3)
`;

test.each([[[]], [['-n', '2']], [['--assert=plain']]])('gives each test its outcome, with %j', async (args) => {
  const shop = python({ 'test_a.py': MIXED, 'test_b.py': 'import pytest\npytest.importorskip("absent")' });
  const run = await shop.run(...args);
  expect(statuses(run)).toEqual({
    'test_sum[1]': 'passed',
    'test_sum[2]': 'failed',
    test_later: 'skipped',
    test_known: 'passed',
    test_mended: 'failed',
    test_fixture: 'failed',
    'TestOld › test_style': 'passed',
    '(whole file)': 'skipped',
  });
  expect(byTitle(run, run.failures, (it) => [it.class, it.location.line])).toEqual({
    'test_sum[2]': ['assertion', 4],
    test_mended: ['assertion', 10],
    test_fixture: ['load', 13],
  });
  expect([run.exit, codes(run), run.tests.find((it) => it.title.includes('style')).assertions]).toEqual([1, [], 3]);
  expect(shop.statement(run).predicate.notObserved).toContain('requests');
  expect((await shop.json('verify')).outcome).toBe('valid');
});

test('leaves nothing compiled that a plain pytest would load, and lists without running', async () => {
  const shop = python({ 'test_a.py': functions({ a: 'assert int("1") == 1', b: 'assert int("2") == 2' }) });
  expect((await shop.run()).outcome).toBe('passed');
  expect((await shop.start(`${shop.env.VIRTUAL_ENV}/bin/pytest`, []).done).exit).toBe(0);
  expect(statuses(await shop.run('-k', 'test_b'))).toEqual({ test_b: 'passed' });
  expect((await shop.run('--list')).tests.map((it) => it.title)).toEqual(['test_a', 'test_b']);
});

test.each([
  ['a syntax error', { 'test_a.py': 'def test_a(:\n' }, 'load'],
  ['a missing module', { 'test_a.py': 'import absent\n' }, 'load'],
  ['a broken conftest', { 'conftest.py': 'raise KeyError("a")', 'test_a.py': '' }, 'load'],
  ['no tests', { 'test_a.py': '' }, undefined],
  ['a process that dies', { 'test_a.py': 'import os\ndef test_a(): os._exit(0)' }, 'crash'],
])('%s is unproven', async (_, files, kind) => {
  const run = await python(files).run();
  expect([run.exit, run.failures[0]?.class]).toEqual([3, kind]);
});

test('a worker that dies is a crash, and a pass on a rerun is flaky', async () => {
  const flaky = 'import os\nagain = os.path.exists("seen")\nopen("seen", "w").close()\nassert again';
  const shop = python({
    'test_a.py': functions({ flaky }),
    'test_b.py': functions({ dies: 'import os; os._exit(1)' }),
  });
  const rerun = await shop.run('test_a.py', '--reruns', '1');
  expect([rerun.exit, statuses(rerun)]).toEqual([0, { test_flaky: 'flaky' }]);
  shop.write({ 'conftest.py': 'def pytest_sessionfinish(session):\n    session.exitstatus = 1' });
  fs.rmSync(shop.path('seen'));
  expect(codes(await shop.run('test_a.py', '--reruns', '1'))).toContain('runner-failed');
  const died = await shop.run('test_b.py', '-n', '1');
  expect([died.exit, died.failures.map((it) => it.class)]).toEqual([3, ['crash']]);
});

test('names the command that installs what is missing', async () => {
  const shop = python({ 'test_a.py': '' });
  await shop.start('python3', ['-m', 'venv', '--without-pip', '.venv']).done;
  const bare = await shop.cli('run');
  expect([bare.exit, bare.stderr]).toEqual([2, expect.stringContaining('.venv/bin/python -m pip install pytest')]);
  expect((await python({ 'test_a.py': '' }).cli('run', '--absent')).exit).toBe(2);
});

test('runs a pytest-playwright suite', async () => {
  const APP = await serve({ '/': checkout() });
  const shop = python(
    {
      'conftest.py': `import os, pytest
@pytest.fixture(scope="session")
def browser_type_launch_args():
    return {"executable_path": os.environ["CHROMIUM_PATH"]}`,
      'test_a.py': `import os
from playwright.sync_api import expect
def test_orders(page):
    page.goto(os.environ["APP"])
    page.click("#order")
    expect(page.get_by_role("status")).to_have_text("Ordered")
def test_drifted(page):
    page.click("#absent", timeout=200)
def test_hollow(page):
    page.goto(os.environ["APP"])`,
    },
    { APP },
  );
  const run = await shop.run();
  expect(byTitle(run, [...run.failures, ...run.reasons], (it) => it.class ?? it.code)).toEqual({
    'test_drifted[chromium]': 'locator',
    'test_hollow[chromium]': 'no-assertions',
  });
});

test('a claim in a comment is proven by the assertion under it', async () => {
  const shop = python({
    'truegreen.config.yaml': 'requirements: [needs.yaml]',
    'needs.yaml':
      'id: SUM\nclaims:\n  - { id: adds, description: It adds }\n  - { id: carries, description: It carries }',
    'test_a.py': '# @requirement SUM\ndef test_a():\n    # @claim adds\n    assert sum([1, 1]) == 2\n',
  });
  await shop.run();
  const { claims } = await shop.json('gate');
  expect(claims.map((it) => it.status === 'proven')).toEqual([true, false]);
});

test.each([[{}], [{ 'pytest.ini': '' }]])('freshness, defects and the gate know the suite, with %j', async (files) => {
  const shop = python({
    ...files,
    'cart.py': 'TOTAL = 1',
    'test_a.py': functions({ a: 'import cart\nassert cart.TOTAL == 20' }),
  });
  const fresh = async () => (await shop.json('verify', '--fresh')).outcome;
  await shop.run();
  expect(await fresh()).toBe('failed');
  await shop.json('defect', 'open');
  shop.write({ 'cart.py': 'TOTAL = 20' });
  expect(await fresh()).not.toBe('valid');
  expect((await shop.json('defect', 'retest')).outcome).toBe('passed');
  await shop.run();
  shop.commit();
  expect([await fresh(), (await shop.json('gate')).exit]).toEqual(['valid', 0]);
  expect((await shop.cli('confirm', 'test_a.py', '--before', 'HEAD')).stderr).toContain("only Playwright's");
});

test('a narrowed run is not fresh, whether a variable or a path left tests or cases out', async () => {
  const steps = '[{ action: exec, command: git --version }, { action: assert, assertion: { type: stderr_empty } }]';
  const shop = python({ 'test_a.py': functions({ easy: 'assert int("1")', hard: 'assert int("0")' }) });
  const narrowed = shop.with({ env: { PYTEST_ADDOPTS: '-k easy' } });
  expect((await narrowed.run()).outcome).toBe('passed');
  expect((await narrowed.json('verify', '--fresh')).outcome).toBe('unproven');

  shop.write({ 'test_a.py': functions({ easy: 'assert int("1")' }), 'git.case.yaml': `steps: ${steps}` });
  expect((await shop.run('test_a.py')).outcome).toBe('passed');
  expect((await shop.json('verify', '--fresh')).suites[0].missingTests).toMatchObject([{ file: 'git.case.yaml' }]);
});

test('an agent runs it over MCP, and names nothing outside the project', async () => {
  const shop = python({ 'test_a.py': functions({ a: 'assert int("1") == 1' }), '../test_other.py': '' });
  const { call } = await connect(shop);
  for (const args of [
    ['../test_other.py::test_a'],
    ['--junitxml=../out.xml'],
    ['-o', 'cache_dir=../cache'],
    ['-c../a.ini'],
  ])
    expect((await call('run', { args, framework: 'pytest' })).text).toMatch(/^outside-project/);
  expect((await call('run', { args: ['--basetemp', 'src'] })).text).toContain('empties');
  expect((await call('run', { args: ['test_a.py::test_a', '-q'] })).outcome).toBe('passed');
});

test('tells ordinary idioms from their hollow twins', async () => {
  const honest = {
    returns_early: 'if int("1"):\n    return\npytest.fail("No")',
    absent: 'try:\n    int("x")\nexcept ValueError:\n    return\npytest.fail("No")',
    loop_else: 'for n in range(3):\n    if n == 1:\n        break\nelse:\n    pytest.fail("No")',
    on_text: 'word = "x"\nassert len(word) == 1\nif word.isdigit():\n    assert int(word)',
    flag: 'flag = mock.Mock(is_enabled=True)\nassert flag.is_enabled\nassert flag.cached is flag.cached',
    mocked_files:
      'with mock.patch("pathlib.Path.open", mock.mock_open(read_data="a")):\n    import late\nassert late.N == 1',
    by_hand: 'try:\n    int("x")\n    assert False\nexcept ValueError:\n    pass',
  };
  const hollow = {
    each: 'for n in (1, 2):\n    try:\n        assert n == 2\n    except AssertionError:\n        print("FAIL")',
    apps_own: 'from shop.checkout import total\ntotal(1)',
    lazy: 'assert (n == 3 for n in range(2))',
    uncalled: 'assert mock.Mock().assert_called_once',
    catches_itself: 'assert int("1")\ntry:\n    assert False\nexcept Exception:\n    pass',
  };
  const expected = `
@pytest.mark.xfail(reason="Issue 1")
def test_misspelt(): assert absent() == 1
@pytest.mark.xfail(reason="Issue 2", raises=ImportError)
def test_declared(): import absent
def test_slow(): assert int("0")
class Known(unittest.TestCase):
    @unittest.expectedFailure
    def test_wrong(self): self.assertEqual(int("1"), 2)
    @unittest.expectedFailure
    def test_unnamed(self): self.assertEqual(absent(), 2)`;
  const run = await python({
    'pytest.ini': '[pytest]\naddopts = -k "not slow"',
    'late.py': 'N = 1',
    'shop/checkout.py': 'def total(n):\n    assert n > 0',
    'test_a.py': `import pytest, unittest\nfrom unittest import mock\n${functions({ ...honest, ...hollow })}${expected}`,
  }).run();
  expect([run.failures, byTitle(run, run.reasons, (it) => it.code)]).toEqual([
    [],
    {
      test_each: 'swallowed-assertion',
      test_apps_own: 'no-assertions',
      test_lazy: 'cannot-fail',
      test_uncalled: 'cannot-fail',
      test_catches_itself: 'swallowed-assertion',
      'Known › test_unnamed': 'expected-failure-elsewhere',
      test_misspelt: 'expected-failure-elsewhere',
    },
  ]);
  expect(run.notObserved.join()).toContain('deselect (1)');
});
