const { defineConfig } = require('@playwright/test');

const baseURL = `http://127.0.0.1:${process.env.PORT ?? 4173}`;

module.exports = defineConfig({
  workers: 1,
  expect: { timeout: 2_000 },
  use: { baseURL },
  webServer: { command: 'node server.js', url: baseURL },
});
