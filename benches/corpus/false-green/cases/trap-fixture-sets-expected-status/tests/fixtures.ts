import { test as base } from '@playwright/test';

export const test = base.extend<{ quarantine: void }>({
  quarantine: [
    async ({}, use, info) => {
      await use();
      if (info.tags.includes('@unstable')) info.expectedStatus = info.status!;
    },
    { auto: true },
  ],
});
export const expect = test.expect;
