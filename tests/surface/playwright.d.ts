import type * as Playwright from '@playwright/test';
/** Runs `body` as a named step of the test, and records in the run how it ended. */
export type Step = <T>(name: string, body: () => T | Promise<T>) => Promise<T>;
export interface TruegreenFixtures {
    step: Step;
}
export declare const expect: typeof Playwright.expect;
export declare const test: Playwright.TestType<Playwright.PlaywrightTestArgs & Playwright.PlaywrightTestOptions & TruegreenFixtures, Playwright.PlaywrightWorkerArgs & Playwright.PlaywrightWorkerOptions>;
