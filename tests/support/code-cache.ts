// Has the tests' copy of Playwright start from compiled code. The older Playwrights run without it.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/** The first files that a runner, a worker and a loader's thread load. NODE_OPTIONS would keep truegreen from starting early. */
const ENTRANCES = [
  'playwright-core/lib/bootstrap.js',
  'playwright/lib/index.js',
  'playwright/lib/common/index.js',
  'playwright/lib/matchers/expect.js',
  'playwright/lib/transform/esmLoader.js',
];

const TYPICAL = `import { test, expect, type Page } from '@playwright/test';
test('a', async ({ page }: { page: Page }) => {
  await page.route('**', (route) => route.fulfill({ contentType: 'text/html', body: '<button>Go</button>' }));
  await page.goto('http://127.0.0.1/');
  await page.getByRole('button').click();
  await expect(page.getByRole('button')).toHaveText('Go');
  expect([await page.title()]).toEqual(['']);
});`;

export function cacheCompiledCode(modules, executablePath) {
  const hook = path.join(modules, '.code-cache', 'index.cjs');
  fs.cpSync(path.join(import.meta.dirname, 'cached-compile.cjs'), hook);
  for (const file of ENTRANCES.map((name) => path.join(modules, name))) {
    const text = fs.readFileSync(file, 'utf8');
    fs.writeFileSync(
      file,
      text.replace('"use strict";', (it) => `${it}require(${JSON.stringify(hook)});`),
    );
  }

  const cwd = fs.mkdtempSync(path.join(modules, '..', 'typical-'));
  const config = { use: { launchOptions: { executablePath } } };
  fs.writeFileSync(path.join(cwd, 'playwright.config.ts'), `export default ${JSON.stringify(config)};`);
  fs.writeFileSync(path.join(cwd, 'a.spec.ts'), TYPICAL);
  const env = { PATH: process.env.PATH, HOME: cwd, FILLS_CODE_CACHE: '1' };
  execFileSync(process.execPath, [path.join(modules, '@playwright/test/cli.js'), 'test'], { cwd, env });
  fs.rmSync(cwd, { recursive: true });
}
