// `truegreen/playwright`: Playwright's `test` with truegreen's fixtures. It also runs under plain `playwright test`.
import { createRequire } from 'node:module';
import type * as Playwright from '@playwright/test';
import { asPartOfPlaywright, callerOf } from './internals/frames';
import type { Control, ControlState, Device, Target } from './target/types';
import { markAsOracle } from './worker/oracles';
import { stepRecorder } from './hosts';

export type { Control, ControlMap, Device, Target } from './target/types';

/** Runs `body` as a named step of the test, and records in the run how it ended. */
export type Step = <T>(name: string, body: () => T | Promise<T>) => Promise<T>;

export interface GoalOptions {
  /** What the goal may type or select, by name. A model sees only the names, and a recording holds only those. */
  params?: Record<string, string | number | boolean>;
  /** The most actions that a model may take. The default is 20. */
  maxActions?: number;
  /** The most time for the goal. While a model works it out, the default is five minutes and the test's own clock stands still. */
  timeoutMs?: number;
  /** The kinds of control that would otherwise stop it. */
  allow?: ('purchase' | 'deletion' | 'outreach')[];
  /** Where it may go, besides the page's origin and that of `baseURL`. */
  origins?: string[];
  /** Another page than the test's own. */
  page?: Playwright.Page;
}

/** Reaches a goal that is said in plain words. It proves nothing, so assert after it. */
export type Goal = (text: string, options?: GoalOptions) => Promise<void>;

export interface OracleOptions {
  /** The part to compare, as a JSON Pointer such as `/orders/0/status`. */
  pointer?: string;
  /** How long to go on reading. The default is the timeout of `expect`. */
  timeoutMs?: number;
  /** Another page than the test's own, whose login to use. */
  page?: Playwright.Page;
}

/**
 * Asserts on the truth behind the page, and reads it again until the matcher holds. An address is read by GET with the
 * page's own login, and a 404 gives null. A function may read it in any other way.
 */
export type Oracle = (
  source: string | (() => unknown),
  options?: OracleOptions,
) => ReturnType<typeof Playwright.expect.poll<unknown>>;

/** Data that the hooks under `testData` in truegreen.config.yaml make. It is removed after the test, newest first. */
export interface TestData {
  /** `id` is the hook's `${id}`, and `result` is what its `create` answered or printed. */
  create<Result = any>(
    hook: string,
    params?: Record<string, string | number | boolean>,
  ): Promise<{ id: string; result: Result }>;
}

export interface TruegreenFixtures {
  step: Step;
  goal: Goal;
  oracle: Oracle;
  testData: TestData;
  target: Target;
}

export interface TruegreenOptions {
  /** What `target` runs on. With none, that is the web at `baseURL`. */
  device: Device | undefined;
}

type ControlMatcher<Args extends unknown[] = []> = (
  this: Playwright.ExpectMatcherState,
  control: Control,
  ...args: [...Args, options?: { timeout?: number }]
) => Promise<Playwright.MatcherReturnType>;

export type ControlMatchers = {
  toBeShown: ControlMatcher;
  toBeGone: ControlMatcher;
  toShowText: ControlMatcher<[text: string | RegExp]>;
  toHaveState: ControlMatcher<[state: ControlState]>;
  toBeInvalid: ControlMatcher;
};

type Targets = typeof import('./target');

/** What one worker's targets share. Each part is started when it is first needed. */
interface TargetHome {
  browser?: Promise<Playwright.Browser>;
  machines?: InstanceType<Targets['Machines']>;
}

const CONTROL_TIMEOUT_MS = 10_000;

// So its calls are steps at the user's line.
const targets = (): Targets => asPartOfPlaywright(() => require('./target') as Targets);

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

export const expect: Playwright.Expect<ControlMatchers> = playwright.expect.extend<ControlMatchers>({
  toBeShown(control, options) {
    return targets().presence(this, control, true, options);
  },
  toBeGone(control, options) {
    return targets().presence(this, control, false, options);
  },
  toShowText(control, text, options) {
    return targets().text(this, control, text, options);
  },
  toHaveState(control, state, options) {
    return targets().states(this, control, state, options);
  },
  toBeInvalid(control, options) {
    return targets().states(this, control, { invalid: true }, options);
  },
});

export const test: Playwright.TestType<
  Playwright.PlaywrightTestArgs & Playwright.PlaywrightTestOptions & TruegreenFixtures & TruegreenOptions,
  Playwright.PlaywrightWorkerArgs & Playwright.PlaywrightWorkerOptions
> = playwright.test.extend<TruegreenFixtures & TruegreenOptions, { _targetHome: TargetHome }>({
  device: [undefined, { option: true }],
  _targetHome: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const home: TargetHome = {};
      await use(home);
      await Promise.allSettled([home.machines?.stop(), home.browser?.then((browser) => browser.close())]);
    },
    { scope: 'worker', box: true },
  ],
  // It cannot ask for `page`, which would start a browser for a test on a device.
  target: [
    async ({ device, baseURL, actionTimeout, browserName, playwright: browsers, _targetHome: home }, use, info) => {
      const { Machines, openDevice, openWeb, targetOn } = targets();
      const surface = device
        ? await openDevice(device, (home.machines ??= new Machines()), info)
        : await openWeb(await (await (home.browser ??= browsers[browserName].launch())).newContext(), baseURL);
      await use(targetOn(surface, actionTimeout || CONTROL_TIMEOUT_MS, playwright.test.step));
      await surface.close();
    },
    // An emulator may take minutes to start, and has a limit of its own.
    { box: true, timeout: 0 },
  ],
  step: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const step: Step = async (name, body) => {
        const end = stepRecorder.get()?.(name);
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
  goal: [
    async ({ page, baseURL, actionTimeout }, use, info) => {
      const { Goal: OneGoal } = require('./goal/goal') as typeof import('./goal/goal');
      const texts: string[] = [];
      const goal: Goal = async (text, options = {}) => {
        const [at, repeats] = [callerOf(goal), texts.filter((earlier) => earlier === text).length];
        texts.push(text);
        const one = new OneGoal(text, options, { page, info, baseURL, actionTimeout, repeats, at });
        await playwright.test.step(`Goal: ${one.title}`, () => one.reach(), { box: true, location: at });
      };
      await use(goal);
    },
    { box: true },
  ],
  oracle: [
    async ({ page: own, baseURL }, use) => {
      // So its requests are no steps at a line of ours.
      const { Reader } = asPartOfPlaywright(() => require('./oracle') as typeof import('./oracle'));
      const reader = new Reader(baseURL);
      await reader.listenTo(own);
      const oracle: Oracle = (source, { pointer = '', timeoutMs: timeout, page = own } = {}) => {
        const read = reader.of(source, page, pointer);
        const message = `The oracle reads ${typeof source === 'string' ? `GET ${source}` : 'by a function'}`;
        markAsOracle(read, oracle);
        return expect.poll(read, { message: pointer ? `${message}, at ${pointer}` : message, timeout });
      };
      await use(oracle);
    },
    { box: true },
  ],
  testData: [
    async ({ baseURL }, use, info) => {
      const scope = new (require('./test-data') as typeof import('./test-data')).Scope(info, baseURL);
      const create = (hook: string, params = {}): Promise<unknown> =>
        playwright.test.step(`Create ${hook}`, () => scope.create(hook, params), {
          box: true,
          location: callerOf(create),
        });
      await use({ create } as TestData);
      await scope.close();
    },
    // Each hook has a timeout of its own.
    { box: true, timeout: 0 },
  ],
});
