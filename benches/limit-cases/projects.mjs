// What the limits' projects are made of, and how a document shows a limit.
export const MB = 1 << 20;

export const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const CONFIG = `module.exports = { reporter: 'null', use: { launchOptions: { executablePath: process.env.CHROMIUM_PATH } } };`;
export const CHECK = 'expect(process.pid).toBeGreaterThan(0);';
const spec = (body) => `const { test, expect } = require('truegreen/playwright');\n${body}\n`;
export const suite = (body, more) => ({ 'playwright.config.js': CONFIG, 'a.spec.js': spec(body), ...more });
export const one = (body, fixtures = '') => suite(`test('a', async ({ ${fixtures} }) => {\n${body}\n});`);
export const padded = (text, size, comment) =>
  text + `${comment} ${'x'.repeat(76)}\n`.repeat(size / 60).slice(0, size - text.length);

/** Serves what `answer` returns, for as long as the run goes. */
export const served = (answer, body, settings = '') => ({
  ...suite(body),
  'playwright.config.js': `${CONFIG} module.exports.webServer = { command: 'node server.js', port: 47613 };`,
  'server.js': `require('http').createServer((q, s) => q.resume().on('end', () => s.end(${answer}))).listen(47613, '127.0.0.1');`,
  'truegreen.config.yaml': `profiles:\n  default: { baseUrl: 'http://127.0.0.1:47613', ${settings} }\n`,
});

export const refuses = (pattern) => (document) => pattern.test(document.error?.message ?? '');
export const says =
  (pattern) =>
  (_, { printed }) =>
    pattern.test(printed);
export const isRed = ({ outcome }) => outcome !== 'passed';
export const isInvalid = ({ outcome }) => outcome !== 'valid';
export const [run, packs, assess, validate] = [
  'run',
  'run; result --test a --max-tokens 100000',
  'assess',
  'case validate',
].map((words) => () => words);
