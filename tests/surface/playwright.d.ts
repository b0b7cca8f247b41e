import type * as Playwright from '@playwright/test';
import type { Control, ControlState, Device, Target } from './target/types';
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
export type Oracle = (source: string | (() => unknown), options?: OracleOptions) => ReturnType<typeof Playwright.expect.poll<unknown>>;
/** Data that the hooks under `testData` in truegreen.config.yaml make. It is removed after the test, newest first. */
export interface TestData {
    /** `id` is the hook's `${id}`, and `result` is what its `create` answered or printed. */
    create<Result = any>(hook: string, params?: Record<string, string | number | boolean>): Promise<{
        id: string;
        result: Result;
    }>;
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
type ControlMatcher<Args extends unknown[] = []> = (this: Playwright.ExpectMatcherState, control: Control, ...args: [...Args, options?: {
    timeout?: number;
}]) => Promise<Playwright.MatcherReturnType>;
export type ControlMatchers = {
    toBeShown: ControlMatcher;
    toBeGone: ControlMatcher;
    toShowText: ControlMatcher<[text: string | RegExp]>;
    toHaveState: ControlMatcher<[state: ControlState]>;
    toBeInvalid: ControlMatcher;
};
export declare const expect: Playwright.Expect<ControlMatchers>;
export declare const test: Playwright.TestType<Playwright.PlaywrightTestArgs & Playwright.PlaywrightTestOptions & TruegreenFixtures & TruegreenOptions, Playwright.PlaywrightWorkerArgs & Playwright.PlaywrightWorkerOptions>;
