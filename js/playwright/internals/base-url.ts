// Puts a profile's address in the place of `baseURL`, the way that Playwright's own flags override a config.
import type { FullConfig } from '@playwright/test/reporter';
import { intercept } from './connection';

interface Init {
  method?: string;
  params?: { runnerParams?: { config?: { configCLIOverrides?: { use?: object } } } };
}

export function overrideInWorker(baseURL: string): void {
  process.prependListener('message', (message) => {
    const { method, params } = (message ?? {}) as Init;
    const overrides = method === '__init__' ? params?.runnerParams?.config?.configCLIOverrides : undefined;
    if (overrides) overrides.use = { ...overrides.use, baseURL };
  });
}

/** Tells of each `baseURL` that a browser's or a `request` context is made with. `test.use` wins over any override. */
export function onBaseUrl(listener: (baseURL: string) => void): void {
  intercept(({ method, params, send }) => {
    if (/^(newContext|newRequest|launchPersistentContext)/.test(method) && typeof params.baseURL === 'string')
      listener(params.baseURL);
    return send();
  });
}

/** For global set-up and reporters. */
export function overrideInRunner(config: FullConfig, baseURL: string): void {
  for (const { use } of config.projects) use.baseURL = baseURL;
}
