// Does Playwright's own start-up work early. Nothing here reads a file of the project.
import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';
import { library, playwrightFolder, playwrightTest, REHEARSAL } from './modules';

interface Transform {
  requireOrImport(file: string): Promise<unknown>;
}

/** As Playwright loads a spec. What goes wrong here will go wrong again where it can be reported. */
async function loadAsSpec(file: string): Promise<void> {
  try {
    const module = library<Transform & { transform: Transform }>('transform/transform.js', 'common/index.js');
    await (module?.transform ?? module)?.requireOrImport?.(file);
  } catch {}
}

export function loadProgram(): void {
  library('program.js');
}

/** This also starts the thread that loads ES modules. */
export const loadTestApi = (): Promise<void> => loadAsSpec(path.join(playwrightFolder(), 'test.js'));

export const importTestApi = (): Promise<void> => loadAsSpec(path.join(playwrightFolder(), 'test.mjs'));

/** Playwright searches each file for a source map when a stack first names it, and its own bundles are megabytes long. */
export function rehearseStacks(): void {
  const isPlaywrights = (file: string): boolean => /[\\/]playwright(-core)?[\\/]lib[\\/].*\.js$/.test(file);
  for (const filename of Object.keys(require.cache).filter(isPlaywrights))
    vm.runInThisContext('new Error().stack', { filename });
}

interface Fixtures {
  FixturePool: new (lists: unknown, onError: () => void) => unknown;
}

/** Playwright reads the parameters of each of its own fixtures from its text, and remembers them. */
export function rehearseFixtures(): void {
  try {
    const module = library<Fixtures & { fixtures: Fixtures }>('common/fixtures.js', 'common/index.js');
    const test = playwrightTest().test as unknown as Record<symbol, { fixtures: unknown }>;
    const key = Object.getOwnPropertySymbols(test).find(({ description }) => description === 'testType')!;
    void new (module?.fixtures ?? module)!.FixturePool!(test[key]!.fixtures, () => {});
  } catch {}
}

const SPEC = `import type { Page } from '@playwright/test';
import path from 'node:path';
export class Form {
  constructor(private readonly page: Page) {}
  async save(name?: string): Promise<void> {
    await this.page.getByRole('button', { name: \`\${name ?? path.sep}\` }).click();
  }
}
export const { stack } = new Error();
export default [async ({ page }: { page: Page }) => new Form(page)];`;

/** Compiles what the cache cannot hold, so that Babel is loaded and has run before an edited spec needs it. */
export async function rehearseCompiling(parent: string, goesOn: () => boolean): Promise<void> {
  const folder = path.join(parent, REHEARSAL);
  fs.mkdirSync(folder, { recursive: true });
  // Playwright remembers what it finds on its way up from a file, so the way ends here.
  for (const name of ['tsconfig.json', 'package.json']) fs.writeFileSync(path.join(folder, name), '{}');
  for (const name of ['a.ts', 'b.mts', 'c.ts']) {
    if (!goesOn()) return;
    fs.writeFileSync(path.join(folder, name), `${SPEC} // ${Math.random()}`);
    await loadAsSpec(path.join(folder, name));
  }
}
