const baseURL = `http://127.0.0.1:${process.env.PORT ?? 4173}`;

module.exports = {
  workers: 1,
  use: { baseURL },
  webServer: { command: 'node ../../shop/server.js', url: baseURL },
};
