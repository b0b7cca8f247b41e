// Finds the modules of the Playwright that this process runs. Each probe gives undefined where a version has moved on.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type * as Playwright from '@playwright/test';

let folder: string | undefined;

/** The folder of the `playwright` package. */
export function playwrightFolder(): string {
  return (folder ??= path.dirname(createRequire(process.argv[1]!).resolve('playwright/package.json')));
}

function load(name: string): unknown {
  return createRequire(path.join(playwrightFolder(), 'index.js'))(name);
}

export function playwrightCore(): typeof Playwright {
  return load('playwright-core') as typeof Playwright;
}

export function playwrightTest(): typeof Playwright {
  return load('./test.js') as typeof Playwright;
}

/** The first of these files under `lib` that exists. Up to 1.59 there was one for each module; since then, bundles. */
export function libraryFile(...candidates: string[]): string | undefined {
  return candidates.map((name) => path.join(playwrightFolder(), 'lib', name)).find((file) => fs.existsSync(file));
}

export function library<T>(...candidates: string[]): Partial<T> | undefined {
  const file = libraryFile(...candidates);
  return file === undefined ? undefined : (load(file) as Partial<T>);
}

/** Changes what later importers of a module get. Its exports are getters, so they are copied. */
export function replaceExports<T>(file: string, change: (exports: Partial<T>) => Partial<T>): void {
  const original = load(file) as Partial<T>;
  const copy = Object.defineProperty({ ...original, ...change(original) }, '__esModule', { value: true });
  require.cache[file]!.exports = copy;
}

/** Names one more reporter, which comes after those of the config. */
export const REPORTER_VARIABLE = 'PW_TEST_REPORTER';

interface CompilationCache {
  serializeCompilationCache(): { sourceMaps: [string, unknown][]; fileDependencies: [string, string[]][] };
}

/** Names the files that a standby loads for practice. */
export const REHEARSAL = 'truegreen-rehearsal';

/** The project's files that this process has loaded. Only Playwright's own cache knows of ES modules. */
export function loadedFiles(isOurs: (file: string) => boolean): string[] {
  const module = library<CompilationCache & { cc: CompilationCache }>(
    'transform/compilationCache.js',
    'common/index.js',
  );
  const cache = (module?.cc ?? module)?.serializeCompilationCache?.();
  const files = new Set([
    ...Object.keys(require.cache),
    ...(cache?.sourceMaps ?? []).map(([name]) => name),
    ...(cache?.fileDependencies ?? []).flatMap(([name, dependencies]) => [name, ...dependencies]),
  ]);
  return [...files].filter(
    (file) =>
      path.isAbsolute(file) &&
      !file.split(path.sep).some((name) => name === 'node_modules' || name === REHEARSAL) &&
      !isOurs(file),
  );
}
