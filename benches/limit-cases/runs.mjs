// The limits of runs, of the source and of records.
import fs from 'node:fs';
import path from 'node:path';
import { assess, CHECK, isRed, MB, one, packs, padded, refuses, run, says, served, suite, times } from './projects.mjs';

const helpers = (count, matcher) =>
  suite(`${times(count - 1, (at) => `const h${at} = (page) => h${at + 1}(page);`).join('\n')}
const h${count - 1} = (page) => expect(page).${matcher};
test('a', ({ page }) => h0(page));`);
const table = (rows) =>
  one(
    `for (const name of [${times(rows, (at) => `'r${at}'`)}]) await expect(page.getByText(name)).toBeVisible();`,
    'page',
  );
/** Causes are not told apart by their digits. */
const word = (number) => `x${number}`.replace(/\d/g, (digit) => 'ghijklmnop'[digit]);
const failing = (expected) =>
  JSON.stringify({
    steps: [
      { action: 'exec', command: 'git --version' },
      { action: 'assert', assertion: { type: 'stdout_contains', expected } },
    ],
  });

/** Each of the tests attaches the archive that this line of Python fills. */
const traced = (tests, fill) => ({
  ...served(
    `''`,
    `test.beforeAll(() => void require('child_process').execSync('python3 trace.py'));
for (let at = 0; at < ${tests}; at++) test('t' + at, ({}, info) => {
  info.attachments.push({ name: 'trace', contentType: 'application/zip', path: require('path').resolve('trace.zip') });
  ${CHECK}
});`,
    'traces: true',
  ),
  'trace.py': `import base64, os, zipfile\nwith zipfile.ZipFile('trace.zip', 'w') as z:\n  ${fill}\n`,
});
const hasAGap = ({ captures }) => captures.some(({ what, gap }) => what === 'trace' && gap);

const calling = (calls, answer) =>
  served(
    answer,
    `test('a', async ({ request }) => {
  test.setTimeout(120_000);
  for (let at = 0; at < ${calls}; at++) await request.get('/noise');
  expect(await (await request.get('/last', { failOnStatusCode: true })).json()).toEqual({ a: 1 });
});`,
  );

const reportIn = (folder) => fs.readFileSync(path.join(folder, 'r.html'), 'utf8');
const since = () => 'assess --since HEAD';

export default [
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
    name: "a pack's calls",
    limit: 20,
    files: (size) =>
      served(
        `'{}'`,
        `test('a', async ({ request }) => {
  for (let at = 0; at < ${size}; at++) await request.get('/call/' + at);
  throw new Error('no');
});`,
      ),
    words: packs,
    isPast: ({ packs }) => packs[0].leftOut.requests > 0,
  },
  {
    name: "a pack's failed requests",
    limit: 20,
    files: (size) =>
      one(
        `await page.route('**', (route) => route.fulfill({ status: 404 }));
await page.setContent('${times(size, (at) => `<img src="http://127.0.0.1:47613/${at}.png">`).join('')}');
throw new Error('no');`,
        'page',
      ),
    words: packs,
    isPast: ({ packs }) => packs[0].leftOut.requests > 0,
  },
  {
    name: "a pack's comparisons",
    limit: 5,
    files: (size) => ({
      ...one(`for (let at = 0; at < ${size}; at++) expect.soft('now ' + at).toMatchSnapshot('s' + at + '.txt');`),
      ...Object.fromEntries(times(size, (at) => [`a.spec.js-snapshots/s${at}-${process.platform}.txt`, 'before'])),
    }),
    words: packs,
    isPast: ({ packs }) => packs[0].leftOut.comparisons > 0,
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
    isPast: ({ defects }, { size }) => defects[0].tests.length < size,
  },
  {
    name: "a defect's steps",
    limit: 30,
    // The assertion is a step too.
    files: (size) =>
      one(`for (let at = 1; at < ${size}; at++) await test.step('s' + at, () => {});\nexpect(process.title).toBe('');`),
    words: () => 'run; defect open',
    isPast: ({ defects }) => defects[0].steps[0] !== 's1',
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
    name: 'rows of a table, for --since',
    limit: 200,
    files: (size) => table(size),
    changed: (size) => table(size - 1),
    words: since,
    isPast: ({ findings }) => findings.length === 0,
  },
  {
    name: "a report's causes",
    limit: 200,
    // Cases, since Playwright starts a new worker after each failure.
    files: (size) => Object.fromEntries(times(size, (at) => [`c${at}.case.yaml`, failing(word(at))])),
    words: () => 'run; report --out r.html',
    isPast: (_, { cwd }) => !reportIn(cwd).includes('"moreGroups":0'),
  },
  {
    name: "a report's claims",
    limit: 500,
    files: (size) => ({
      ...one(CHECK),
      'r.yaml': `id: a\nclaims:\n${times(size, (at) => `- { id: c${at}, description: promise ${at}. }\n`).join('')}`,
      'truegreen.config.yaml': 'requirements: r.yaml',
    }),
    words: () => 'run; gate; report --out r.html',
    isPast: (_, { cwd, size }) => new Set(reportIn(cwd).match(/promise \d+\./g)).size < size,
  },
  {
    name: 'a file in a trace',
    limit: 64 * MB,
    margin: 1,
    files: (size) => traced(1, `z.writestr('a.txt', 'a' * ${size})`),
    words: run,
    isPast: hasAGap,
  },
  {
    name: 'a trace, in files of 16 MB',
    limit: 32,
    files: (size) => traced(1, `for at in range(${size}): z.writestr(f'{at}.txt', 'a' * (16 << 20))`),
    words: run,
    isPast: hasAGap,
  },
  {
    // Redacted and packed again, 50 MB of Base64 take 38.
    name: "a run's evidence, in traces of 38 MB",
    limit: 26,
    margin: 2,
    files: (size) => traced(size, `z.writestr('a.txt', base64.encodebytes(os.urandom(37 << 20)))`),
    words: run,
    isPast: hasAGap,
  },
  {
    name: 'calls that prove notes',
    limit: 2_000,
    files: (size) => calling(size - 1, `'{"a":1}'`),
    words: () => 'prove --faults status --exclude noise',
    isPast: ({ faults }) => faults.length === 0,
  },
  {
    name: 'answers that prove notes, of 500 KB',
    limit: 31,
    margin: 1,
    files: (size) => calling(size, `q.url === '/last' ? '{"a":1}' : JSON.stringify({ a: 'a'.repeat(500_000) })`),
    words: () => 'prove --faults field --exclude noise',
    isPast: ({ faults }) => faults.length === 0,
  },
];
