// What truegreen changes about a run, each only when the call asked for it.
import fs from 'node:fs';
import Module, { createRequire, register } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { LaunchOptions } from '@playwright/test';
import { packageFolder } from '../addon';
import { loadCases } from './cases/loading';
import { playwrightCore } from './internals/modules';
import type { Settings } from './messages';

export function apply(settings: Settings): void {
  const { browserPath, borrowedFrom, overlay, cases } = settings;
  if (cases !== null) loadCases(cases, settings);
  if (browserPath !== null) useBrowser(browserPath);
  if (borrowedFrom !== null) lendPackages(borrowedFrom);
  if (Object.keys(overlay).length > 0) showOverlay(overlay);
}

function useBrowser(executablePath: string): void {
  const { chromium } = playwrightCore();
  const { launch, launchPersistentContext, launchServer } = chromium;
  const swap = <T extends LaunchOptions>(options?: T): T => ({ ...options, channel: undefined, executablePath }) as T;
  chromium.launch = (options) => launch.call(chromium, swap(options));
  chromium.launchServer = (options) => launchServer.call(chromium, swap(options));
  chromium.launchPersistentContext = (folder, options) => launchPersistentContext.call(chromium, folder, swap(options));
}

/** Lets a spec outside any project import Playwright and truegreen. */
function lendPackages(playwright: string): void {
  const fromPlaywright = createRequire(path.join(playwright, 'cli.js'));
  const runner = fromPlaywright.resolve('playwright/test');
  const lent: Record<string, string> = {
    '@playwright/test': runner,
    'playwright/test': runner,
    'truegreen/playwright': path.join(packageFolder, 'dist/playwright/fixtures.js'),
  };
  const loader = Module as unknown as { _resolveFilename(request: string, ...rest: unknown[]): string };
  const resolve = loader._resolveFilename;
  loader._resolveFilename = (request, ...rest) =>
    resolve.call(loader, Object.hasOwn(lent, request) ? lent[request]! : request, ...rest);

  const asModule = (file: string): string => pathToFileURL(file === runner ? file.replace(/\.js$/, '.mjs') : file).href;
  const urls = JSON.stringify(Object.entries(lent).map(([name, file]) => [name, asModule(file)]));
  const hook = `const lent = new Map(${urls});
    export const resolve = (name, context, next) => next(lent.get(name) ?? name, context);`;
  register(`data:text/javascript,${encodeURIComponent(hook)}`);
}

/** Also sent as text to the thread that loads ES modules. */
function readFrom(overlay: Record<string, string>, files: typeof fs): void {
  const { readFileSync } = files;
  files.readFileSync = ((file: string, options?: BufferEncoding | { encoding?: BufferEncoding }) => {
    if (!Object.hasOwn(overlay, file)) return readFileSync(file, options);
    const encoding = typeof options === 'string' ? options : options?.encoding;
    return encoding ? Buffer.from(overlay[file]!).toString(encoding) : Buffer.from(overlay[file]!);
  }) as typeof readFileSync;
}

/** Lets an edit be tried while the user's files stay as they are. */
function showOverlay(overlay: Record<string, string>): void {
  readFrom(overlay, fs);
  const hook = `import fs from 'node:fs';
    import { fileURLToPath } from 'node:url';
    let files;
    export const initialize = (overlay) => (${readFrom})((files = overlay), fs);
    export async function load(url, context, next) {
      const loaded = await next(url, context);
      const source = url.startsWith('file:') && loaded.source != null && files[fileURLToPath(url)];
      return source ? { ...loaded, source } : loaded;
    }`;
  register(`data:text/javascript,${encodeURIComponent(hook)}`, { data: overlay });
}
