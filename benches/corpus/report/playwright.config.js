const baseURL = `http://127.0.0.1:${process.env.PORT ?? 4173}`;

module.exports = {
  workers: 2,
  retries: 1,
  fullyParallel: true,
  reporter: 'dot',
  expect: { timeout: 1_000 },
  use: { baseURL, actionTimeout: 1_000, viewport: { width: 880, height: 480 }, launchOptions: { executablePath: process.env.CHROMIUM_PATH } },
  webServer: { command: 'node app/server.js', url: baseURL },
};
