// The two things that truegreen changes about a run, each only when the call asked for it.
import Module, { createRequire, register } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { LaunchOptions } from '@playwright/test';
import { packageFolder } from '../addon';
import { playwrightCore } from './internals/modules';
import type { Settings } from './messages';

export function apply({ browserPath, borrowedFrom }: Settings): void {
  if (browserPath !== null) useBrowser(browserPath);
  if (borrowedFrom !== null) lendPackages(borrowedFrom);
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
