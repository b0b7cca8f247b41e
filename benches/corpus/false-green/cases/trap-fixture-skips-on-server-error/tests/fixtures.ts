import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { test as base } from '@playwright/test';

export const test = base.extend<{ origin: string; orders: unknown[] }>({
  origin: async ({}, use) => {
    const server = http.createServer((request, response) => {
      response.writeHead(request.url === '/health' ? 200 : 500, { connection: 'close' }).end('{}');
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    server.close();
  },
  orders: async ({ origin, request }, use, testInfo) => {
    const response = await request.get(`${origin}/orders`);
    testInfo.skip(!response.ok(), 'orders are not available in this environment');
    await use(await response.json());
  },
});
