const { defineConfig, devices } = require('@playwright/test');

const baseURL = `http://127.0.0.1:${process.env.PORT ?? 4174}`;

module.exports = defineConfig({
  workers: 1,
  expect: { timeout: 2_000 },
  use: { baseURL, launchOptions: { executablePath: process.env.CHROMIUM_PATH } },
  projects: [{ name: 'desktop' }, { name: 'phone', use: devices['Pixel 7'] }],
  webServer: { command: 'node server.js', url: baseURL },
});
