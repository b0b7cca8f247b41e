// `truegreen assess` beside eslint-plugin-playwright on the same files, and how it grows.
import path from 'node:path';
import { installRival, median, project, report, seconds, sideBySide } from './measure.mjs';

const ESLINT = ['eslint@9', 'eslint-plugin-playwright@2.12.2', '@typescript-eslint/parser@8', 'typescript@5'];

const SUPPORT = `import { test as base, expect, type Locator, type Page } from '@playwright/test';

export class Cart {
  readonly total: Locator;
  constructor(private readonly page: Page) {
    this.total = page.getByRole('status');
  }
  async add(name: string): Promise<void> {
    await this.page.getByRole('button', { name }).click();
  }
  async shows(total: string): Promise<void> {
    await expect(this.total).toHaveText(total);
  }
}

export const test = base.extend<{ cart: Cart }>({ cart: ({ page }, use) => use(new Cart(page)) });
export { expect };
`;

/** @type {(name: string) => string} */
const oneTest = (name) => `  test('orders item ${name}', async ({ page, cart, request }) => {
    await page.getByLabel('Search').fill('item ${name}');
    await cart.add('Add item ${name}');
    await cart.shows('Total: ${name}');
    await expect(page.getByRole('listitem')).toHaveCount(1);
    const response = await request.get('/api/cart');
    expect(await response.json()).toMatchObject({ items: [{ name: 'item ${name}' }] });
  });
`;

/** @type {(files: number) => Record<string, string>} */
function suite(files) {
  const spec = (file) => {
    const tests = Array.from({ length: 8 }, (_, number) => oneTest(`${file}.${number}`));
    const start = `import { test, expect } from '../support';\n\ntest.describe('shelf ${file}', () => {\n  test.beforeEach(({ page }) => page.goto('/'));\n\n`;
    return [`tests/shelf${file % 50}/t${file}.spec.ts`, `${start}${tests.join('\n')}});\n`];
  };
  return { 'tests/support.ts': SUPPORT, ...Object.fromEntries(Array.from({ length: files }, (_, file) => spec(file))) };
}

/** @param {import('./measure.mjs').Bench} bench */
export default function benchmark(bench) {
  const eslint = installRival('eslint', ESLINT);
  const config = `const load = require('node:module').createRequire(${JSON.stringify(`${eslint}/`)});
    const { configs } = load('eslint-plugin-playwright');
    module.exports = [{ ...configs['flat/recommended'], files: ['**/*.ts'], languageOptions: { parser: load('@typescript-eslint/parser') } }];`;
  const assess = (folder) => seconds(folder, ['node_modules/.bin/truegreen', 'assess']);
  const folder = project(bench, { ...suite(500), 'eslint.config.cjs': config });
  const lint = () => seconds(folder, [path.join(eslint, 'node_modules/.bin/eslint'), 'tests']);
  const { ratio, detail } = sideBySide(bench.rounds, lint, () => assess(folder));
  report('500 files, eslint-plugin-playwright ÷ truegreen assess', ratio, { atLeast: 30 }, detail);

  const [small, large] = [2_000, 20_000].map((files) => {
    const folder = project(bench, suite(files));
    return median(Array.from({ length: 3 }, () => assess(folder)));
  });
  report(
    'assess, 20,000 ÷ 2,000 files',
    large / small,
    { atMost: 12 },
    `${large.toFixed(2)} s against ${small.toFixed(2)} s`,
  );
}
