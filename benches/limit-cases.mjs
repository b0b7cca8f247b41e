// For each limit: a project of a given size, what is `changed` after a commit, the commands to try, and how the last one's document shows that it is past it.
const MB = 1 << 20;

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const CONFIG = `module.exports = { reporter: 'null', use: { launchOptions: { executablePath: process.env.CHROMIUM_PATH } } };`;
const CHECK = 'expect(process.pid).toBeGreaterThan(0);';
const spec = (body) => `const { test, expect } = require('truegreen/playwright');\n${body}\n`;
const suite = (body, more) => ({ 'playwright.config.js': CONFIG, 'a.spec.js': spec(body), ...more });
const one = (body, fixtures = '') => suite(`test('a', async ({ ${fixtures} }) => {\n${body}\n});`);
const padded = (text, size, comment) =>
  text + `${comment} ${'x'.repeat(76)}\n`.repeat(size / 60).slice(0, size - text.length);

const EXEC = { action: 'exec', command: 'git --version' };
const ASSERT = { action: 'assert', assertion: { type: 'exit_code', expected: 0 } };
const SET = { action: 'set', vars: { a: 1 } };
const loop = (rounds, ...body) => ({ action: 'loop', max_iterations: rounds, body });
const aCase = (steps, more) => ({ 'a.case.yaml': JSON.stringify({ ...more, steps: [EXEC, ASSERT, ...steps] }) + '\n' });
const printing = (bytes, more) => ({ action: 'exec', command: `head -c ${bytes} /dev/zero | tr '\\0' a`, ...more });

/** Serves what `answer` returns, for as long as the run goes. */
const served = (answer, body, settings = '') => ({
  ...suite(body),
  'playwright.config.js': `${CONFIG} module.exports.webServer = { command: 'node server.js', port: 47613 };`,
  'server.js': `require('http').createServer((q, s) => q.resume().on('end', () => s.end(${answer}))).listen(47613, '127.0.0.1');`,
  'truegreen.config.yaml': `profiles:\n  default: { baseUrl: 'http://127.0.0.1:47613', ${settings} }\n`,
});

const helpers = (count, matcher) =>
  suite(`${times(count - 1, (at) => `const h${at} = (page) => h${at + 1}(page);`).join('\n')}
const h${count - 1} = (page) => expect(page).${matcher};
test('a', ({ page }) => h0(page));`);
const since = () => 'assess --since HEAD';

const refuses = (pattern) => (document) => pattern.test(document.error?.message ?? '');
const says = (pattern) => (_, printed) => pattern.test(printed);
const isRed = ({ outcome }) => outcome !== 'passed';
const isInvalid = ({ outcome }) => outcome !== 'valid';
const [run, packs, assess, validate] = [
  'run',
  'run; result --test a --max-tokens 100000',
  'assess',
  'case validate',
].map((words) => () => words);

export const LIMITS = [
  {
    name: 'tests in a run',
    limit: 1_000_000,
    files: (size) => suite(`const body = () => {};\nfor (let at = 0; at < ${size}; at++) test('' + at, body);`),
    words: () => 'plan',
    isPast: refuses(/1,?000,?000/),
  },
  {
    name: 'shards',
    limit: 10_000,
    files: () => one(CHECK),
    words: (size) => `plan --shards ${size}`,
    isPast: refuses(/10,?000/),
  },
  {
    name: 'files in the project',
    limit: 500_000,
    margin: 5,
    files: (size) =>
      Object.fromEntries([...times(size - 3, (at) => [`d/${at % 999}/${at}`, '']), ...Object.entries(one(CHECK))]),
    words: run,
    isPast: refuses(/500,?000/),
  },
  {
    name: 'bytes of a source file',
    limit: 10 * MB,
    files: (size) => ({ 'a.spec.js': padded(one(CHECK)['a.spec.js'], size, '//') }),
    words: assess,
    isPast: says(/not-assessed/),
  },
  {
    name: 'nesting of a source file',
    limit: 2_000,
    margin: 10,
    files: (size) => one(`const a = ${'['.repeat(size)}${']'.repeat(size)}; ${CHECK}`),
    words: assess,
    isPast: says(/not-assessed/),
  },
  {
    name: 'what an attempt prints',
    limit: 72 * 1024,
    files: (size) => one(`process.stdout.write('a'.repeat(${size})); ${CHECK}`),
    words: () => 'run; result --logs',
    isPast: ({ logs }) => logs[0].omitted > 0,
  },
  {
    name: 'what a run prints, in attempts of 64 KB',
    limit: 4_096,
    margin: 200,
    files: (size) =>
      suite(
        `for (let at = 0; at < ${size}; at++) test(at + '.', () => { console.log('a'.repeat(65_535)); ${CHECK} });`,
      ),
    words: (size) => `run; result --logs --test ${size - 1}.`,
    isPast: ({ logs }) => logs.length === 0 || logs[0].omitted > 0,
  },
  {
    name: "a failure's message",
    limit: 8_000,
    margin: 20,
    files: (size) => one(`throw new Error('a'.repeat(${size}) + 'z');`),
    words: run,
    isPast: ({ failures }) => !failures[0].message.includes('az'),
  },
  {
    name: "a pack's steps",
    limit: 100,
    margin: 5,
    files: (size) =>
      one(`for (let at = 0; at < ${size}; at++) await test.step('s' + at, () => {});\nthrow new Error('no');`),
    words: packs,
    isPast: ({ packs }) => packs[0].leftOut.steps > 0,
  },
  {
    name: "a pack's console errors",
    limit: 20,
    files: (size) =>
      one(
        `await page.setContent('<script>${times(size, (at) => `console.error("${'e'.repeat(at + 1)}")`)}</script>');\nthrow new Error('no');`,
        'page',
      ),
    words: packs,
    isPast: ({ packs }) => packs[0].leftOut.console > 0,
  },
  {
    name: "a request's body, for the guard",
    limit: MB,
    margin: 100,
    files: (size) =>
      served(
        `'{}'`,
        `test('a', async ({ request }) => expect(await request.post('/graphql', { data: { query: '{ a }' + ' '.repeat(${size}) } })).toBeOK());`,
        'readOnly: true, harmless: [GraphQL /graphql]',
      ),
    words: run,
    isPast: isRed,
  },
  {
    name: 'the answer of a check',
    limit: 4 * MB,
    margin: 100_000,
    files: (size) =>
      served(
        `' '.repeat(${size}) + '{"a":1}'`,
        `test('a', () => { ${CHECK} });`,
        'readiness: [{ http: /, pointer: /a }]',
      ),
    words: run,
    isPast: isRed,
  },
  {
    name: 'pages in a crawl',
    limit: 1_000,
    files: () => one(CHECK),
    words: (size) => `scan 127.0.0.1:47613 --crawl ${size} --browser-path "$CHROMIUM_PATH"`,
    isPast: refuses(/1,?000/),
  },
  {
    name: 'bytes of requirements',
    limit: 10 * MB,
    files: (size) => ({ ...one(CHECK), 'r.yaml': padded('id: a\nclaims: [{ id: b, description: c }]\n', size, '#') }),
    words: () => 'assess --requirements r.yaml',
    isPast: refuses(/limit/),
  },
  {
    name: 'keys and values of requirements',
    limit: 250_000,
    margin: 100,
    files: (size) => ({
      ...one(CHECK),
      'r.yaml': `id: a\nclaims:\n${times(size / 5, (at) => `- { id: c${at}, description: d }\n`).join('')}`,
    }),
    words: () => 'assess --requirements r.yaml',
    isPast: refuses(/limit/),
  },
  {
    name: "a defect's tests",
    limit: 20,
    files: (size) =>
      suite(`for (let at = 0; at < ${size}; at++) test('t' + at, () => expect(process.title).toBe(''));`),
    words: () => 'run; defect open',
    isPast: ({ defects }, _, size) => defects[0].tests.length < size,
  },
  {
    name: 'helpers deep, for --since',
    limit: 7,
    files: (size) => helpers(size, "toHaveTitle('Shop')"),
    changed: (size) => helpers(size, 'toBeTruthy()'),
    words: since,
    isPast: ({ findings }) => !findings.some(({ code }) => code === 'matcher-loosened'),
  },
  {
    name: 'checks of a test, for --since',
    limit: 2_000,
    files: (size) =>
      one(times(size, (at) => `await expect(page.locator('#a${at}')).toBeVisible();`).join('\n'), 'page'),
    changed: (size) =>
      one(times(size - 1, (at) => `await expect(page.locator('#a${at}')).toBeVisible();`).join('\n'), 'page'),
    words: since,
    isPast: ({ findings }) => findings.length === 0,
  },
  {
    name: 'frames from a claim to its assertion',
    limit: 24,
    margin: 3,
    files: (size) => ({
      ...one(
        `const down = (left) => { if (left > 0) down(left - 1); else ${CHECK} };\n// @claim a/b\ndown(${size - 2});`,
      ),
      'r.yaml': 'id: a\nclaims: [{ id: b, description: c }]',
      'truegreen.config.yaml': 'requirements: r.yaml',
    }),
    words: () => 'run; gate',
    isPast: ({ claims }) => claims[0].evidence[0]?.showing !== 'passed',
  },
  {
    name: "a case's aliases, in MB",
    limit: 20,
    margin: 2,
    files: (size) => ({
      'a.case.yaml': `vars: { a: &a ${'a'.repeat(MB)}, b: [${times(size - 1, () => '*a')}] }\nsteps: ${JSON.stringify([EXEC, ASSERT])}`,
    }),
    words: validate,
    isPast: isInvalid,
  },
  {
    name: "bytes of a case's file",
    limit: 5 * MB,
    files: (size) => ({ 'a.case.yaml': padded(aCase([])['a.case.yaml'], size, '#') }),
    words: validate,
    isPast: isInvalid,
  },
  {
    name: 'nesting of a case',
    limit: 64,
    margin: 3,
    files: (size) => aCase([], { vars: { a: JSON.parse('['.repeat(size - 2) + ']'.repeat(size - 2)) } }),
    words: validate,
    isPast: isInvalid,
  },
  {
    name: 'calls of a case',
    limit: 16,
    files(size) {
      const flow = (at) => [`f${at}`, { steps: [at + 1 < size ? { action: 'call', flow: `f${at + 1}` } : SET] }];
      return aCase([{ action: 'call', flow: 'f0' }], { define: Object.fromEntries(times(size, flow)) });
    },
    words: validate,
    isPast: isInvalid,
  },
  { name: 'rounds of a loop', limit: 10_000, files: (size) => aCase([loop(size, SET)]), words: run, isPast: isRed },
  {
    name: 'steps of a case, in hundreds',
    limit: 1_000,
    margin: 25,
    files: (size) => aCase([loop(size, ...times(100, () => SET))]),
    words: run,
    isPast: isRed,
  },
  {
    name: 'commands that a case has going',
    limit: 100,
    files: (size) => aCase(times(size, () => ({ action: 'terminal', command: 'cat' }))),
    words: run,
    isPast: isRed,
  },
  {
    name: "a case's variable",
    limit: 16 * MB,
    margin: 10,
    files: (size) => aCase([printing(size, { capture: ['stdout'] }), { action: 'set', vars: { a: '${stdout}' } }]),
    words: run,
    isPast: isRed,
  },
  {
    name: "what a case's command prints",
    limit: 128 * MB,
    files: (size) => aCase([printing(size)]),
    words: run,
    isPast: isRed,
  },
];
