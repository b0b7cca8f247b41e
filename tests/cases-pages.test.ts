// YAML cases beside specs, in Playwright's workers.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { bare, check, echoes, yaml } from './support/cases.ts';
import { connect } from './support/mcp.ts';
import {
  byTitle,
  chromium,
  codes,
  config,
  freePort,
  installed,
  passing,
  project,
  statuses,
} from './support/project.ts';
import { site } from './support/site.ts';
import { variants } from './support/variants.ts';

const FORM = `<title>Join</title><main><h1>Join the club</h1>
  <form id="form"><label>Name <input id="name" name="who"></label>
    <label>Country <select name="country"><option>Chile<option>Norway</select></label>
    <button id="send" class="primary">Join now</button></form><output id="out"></output><p hidden>Unseen</p></main>
  <script>form.onsubmit = (event) => { event.preventDefault(); out.value = 'Welcome from ' + form.country.value; location.hash = 'done' }</script>`;

const OPEN = '{ action: navigate, url: /join }';

test('the examples test the demo app by API and by page', async () => {
  const shop = project({ 'playwright.config.ts': null }).with({ env: { PORT: String(await freePort()) } });
  fs.cpSync(`${installed}/examples`, shop.folder, { recursive: true });
  const run = await shop.with({ cwd: 'cases/shop' }).run('--browser-path', chromium);
  expect(run).toMatchObject({ exit: 0, counts: { passed: 2, assertions: 8 }, reasons: [] });
});

test.each(variants(['module'], ['commonjs']))(
  'cases run beside specs in a %s package, under the same filters',
  async (type) => {
    const files = { 'cases/greets.case.yaml': echoes('greets, tags: [smoke]') };
    const shop = project({
      ...files,
      'package.json': JSON.stringify({ type }),
      'playwright.config.ts': config(
        `projects: [{ name: 'a', testDir: 'tests' }, { name: 'b', testDir: 'tests/inner' }]`,
      ),
      'tests/inner/a.spec.ts': passing('spec'),
      'tests/inner/page.case.yaml': yaml('page', [
        '{ action: navigate, url: "data:text/html,<title>Hi</title>" }',
        check('title_equals, expected: Hi'),
      ]),
      'tests/later.case.yaml': echoes('later, skip: not yet'),
    });
    const names = (run) => run.tests.map((it) => `${it.project} ${it.title} ${it.status}`.trim()).toSorted();
    const run = await shop.run();
    expect([run.outcome, codes(run), names(run)]).toEqual([
      'passed',
      [],
      ['a page passed', 'a spec passed', 'b page passed', 'b spec passed', 'greets passed', 'later skipped'],
    ]);
    expect((await bare(files).run()).tests[0].id).toBe(run.tests.find(({ title }) => title === 'greets').id);
    expect(names(await shop.run('--grep', '@smoke', '--project', 'b'))).toEqual(['greets passed']);
    expect((await shop.cli('run', '--list')).stdout).toContain('greets');
    shop.write({ 'cases/broken.case.yaml': 'steps:\n  - action: exce' });
    expect(await shop.run()).toMatchObject({ exit: 3, failures: [{ class: 'load', location: { line: 2 } }] });
  },
);

test('steps on a page pass and fail with their class, line and evidence', async () => {
  const within = ', timeout: 300ms';
  const shop = await site({
    'app/join.html': FORM,
    'all.case.yaml': yaml(
      'all',
      [
        OPEN,
        `{ action: fill, selector: "getByLabel('\${label}')", value: Zelda Quillfeather }`,
        '{ action: select, selector: select, label: Norway }',
        check('value_contains, selector: "#name", expected: Quill'),
        `{ action: if, condition: { type: element_visible, selector: .banner }, then: [{ action: click, selector: .banner }] }`,
        '{ action: press, selector: "#name", key: Enter }',
        '{ action: wait, condition: { type: url_contains, expected: "#done" }, capture: { said: { from: text, selector: output, pattern: "from (.*)" } } }',
        '{ action: screenshot }',
        check('var_equals, variable: said, expected: Norway'),
        check('text_matches, selector: "getByRole(\'heading\', { name: /club/ })", expected: "(?i)^JOIN"'),
        check('element_hidden, selector: p'),
        check('element_count, selector: option, expected: 2'),
        check('url_equals, expected: "/join#done"'),
      ],
      'vars: { label: Name }\n',
    ),
    'hidden.case.yaml': yaml('hidden', [OPEN, check('text_contains, expected: Unseen', within)]),
    'lost.case.yaml': yaml('lost', [OPEN, `{ action: click, selector: .absent${within} }`]),
    'mixed.case.yaml': yaml('mixed', [OPEN, '{ action: exec, command: "false" }']),
    'idle.case.yaml': yaml('idle', [OPEN, '{ action: wait, condition: { type: element_visible, selector: h1 } }']),
  });
  const run = await shop.run();
  expect(statuses(run)).toMatchObject({ all: 'passed', idle: 'passed' });
  expect(byTitle(run, run.reasons, ({ code }) => code)).toEqual({ idle: 'no-assertions' });
  expect(byTitle(run, run.failures, (it) => `${it.class} ${it.location.file}:${it.location.line}`)).toEqual({
    hidden: 'assertion hidden.case.yaml:5',
    lost: 'locator lost.case.yaml:5',
    mixed: 'assertion mixed.case.yaml:5',
  });
  const { packs } = await shop.json('result', '--test', run.tests.find(({ title }) => title === 'lost').id);
  expect([packs[0].steps.map(({ title }) => title.trim()), packs[0].screenshots.length]).toEqual([
    ['navigate /join', 'click .absent'],
    1,
  ]);
  expect(JSON.stringify(shop.events(run))).not.toContain('Quillfeather');
});

test('heal mends the locators of a case and keeps its comments, and refuses a bug', async () => {
  const text = `# Joining is free.\r
steps:\r
  - ${OPEN}\r
  - action: fill # any name will do\r
    selector: '#name'\r
    value: Zelda\r
    timeout: 1\r
  - { action: click, timeout: 1, selector: "getByRole('button', { name: 'Join now' })" } # sends it\r
  - ${check('text_contains, selector: output, expected: Welcome', ', timeout: 1')}\r
`;
  const shop = await site({ 'app/join.html': FORM, 'a.case.yaml': text });
  expect((await shop.run()).outcome).toBe('passed');
  shop.write({ 'app/join.html': FORM.replace('id="name"', 'id="full-name"').replace('Join now', 'Join today') });
  expect(await shop.json('heal', '--yes')).toMatchObject({ exit: 0, outcome: 'healed' });
  const mended = shop.read('a.case.yaml');
  expect(mended.replace(/selector: .*\r/, "selector: '#name'\r")).toBe(text.replace('Join now', 'Join today'));
  expect((await shop.run()).outcome).toBe('passed');
  shop.write({ 'app/join.html': shop.read('app/join.html').replace(/<button.*<\/button>/, '') });
  expect([(await shop.json('heal', '--yes')).outcome, shop.read('a.case.yaml')]).toEqual(['refused', mended]);
});

test('an element in words pauses for the agent once, is recorded, and replays', async () => {
  const shop = await site({
    'app/join.html': FORM,
    'a.case.yaml': yaml('a', [
      OPEN,
      '{ action: fill, ai_locator: the field for a name, value: Zelda Quillfeather }',
      '{ action: click, ai_locator: { description: the button that sends the form, allow: outreach } }',
      check('text_contains, selector: output, expected: Welcome'),
    ]),
  });
  expect((await shop.run()).failures[0].message).toContain('no recording');
  const { call } = await connect(shop);
  const numberOf = ({ text }, name) => Number(new RegExp(`(\\d+)\\W+\\w+ "${name}"`).exec(text)[1]);
  const first = await call('run', { provider: 'agent', warm: false });
  const second = await call('answer', { action: 'fill', control: numberOf(first, 'Name'), value: 'value' });
  expect(await call('answer', { action: 'click', control: numberOf(second, 'Join now') })).toMatchObject({
    outcome: 'passed',
  });
  const recordings = fs
    .readdirSync(shop.path('a.case.yaml-goals'))
    .map((name) => shop.read(`a.case.yaml-goals/${name}`));
  expect([recordings.length, recordings.join().includes('Zelda')]).toEqual([2, false]);
  expect(await shop.run('--goals', 'replay')).toMatchObject({ exit: 0, reasons: [] });
});
