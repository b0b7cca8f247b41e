import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/*.test.ts'],
    globalSetup: 'tests/support/install.ts',
    // One more than two cores, since tests also wait.
    maxWorkers: 3,
    // The tests share no state in this process, and each new one would compile the schemas again.
    isolate: false,
    // Generous, because these are limits against hanging and never checks of speed.
    testTimeout: 180_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
});
