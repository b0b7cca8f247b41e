import * as playwright from '@playwright/test';

const withRate = playwright.test.extend<{ rate: number }>({ rate: 1.25 });
const withAmount = playwright.test.extend<{ amount: number }>({ amount: 8 });

export const spec = playwright.mergeTests(withRate, withAmount);
export const patiently = playwright.expect.configure({ timeout: 5_000 });
export const gently = playwright.expect.configure({ soft: true });
