// `truegreen/playwright`: Playwright's `test` with truegreen's fixtures. It also runs under plain `playwright test`.
import { createRequire } from 'node:module';
import type * as Playwright from '@playwright/test';
import { callerOf } from './internals/frames';
import { stepRecorder } from './worker/steps';

/** Runs `body` as a named step of the test, and records in the run how it ended. */
export type Step = <T>(name: string, body: () => T | Promise<T>) => Promise<T>;

export interface TruegreenFixtures {
  step: Step;
}

/** The Playwright that is running, since a second copy would refuse to load. */
function runningPlaywright(): typeof Playwright {
  for (const [from, name] of [
    [require.main?.filename ?? __filename, 'playwright/test'],
    [__filename, '@playwright/test'],
  ] as const) {
    const load = createRequire(from);
    try {
      load.resolve(name);
    } catch {
      continue;
    }
    return load(name) as typeof Playwright;
  }
  throw new Error('truegreen/playwright needs Playwright. Install it with `npm install -D @playwright/test`.');
}

const playwright = runningPlaywright();

export const expect: typeof Playwright.expect = playwright.expect;

export const test: Playwright.TestType<
  Playwright.PlaywrightTestArgs & Playwright.PlaywrightTestOptions & TruegreenFixtures,
  Playwright.PlaywrightWorkerArgs & Playwright.PlaywrightWorkerOptions
> = playwright.test.extend<TruegreenFixtures>({
  step: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const step: Step = async (name, body) => {
        const end = stepRecorder()?.(name);
        let passed = false;
        try {
          const result = await playwright.test.step(name, () => body(), { location: callerOf(step) });
          passed = true;
          return result;
        } finally {
          end?.(passed);
        }
      };
      await use(step);
    },
    { box: true },
  ],
});
