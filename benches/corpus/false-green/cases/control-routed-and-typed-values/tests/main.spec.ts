import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { test, expect } from '@playwright/test';

const app = `<h1 id="who"></h1><input aria-label="Motto" oninput="preview.textContent = value"><p id="preview"></p>
<script>fetch('/me').then(reply => reply.json()).then(me => (who.textContent = me.name))</script>`;

const server = http.createServer((_, response) => {
  response.writeHead(200, { 'content-type': 'text/html', connection: 'close' }).end(app);
});

test.beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
});

test.afterAll(() => {
  server.close();
});

test('the profile shows the name and previews the motto', async ({ page }) => {
  await page.route('**/me', route => route.fulfill({ json: { name: 'Ines Duarte' } }));
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  await expect(page.getByRole('heading')).toHaveText('Ines Duarte');
  await page.getByLabel('Motto').fill('Slow and steady');
  await expect(page.getByLabel('Motto')).toHaveValue('Slow and steady');
  await expect(page.locator('#preview')).toHaveText('Slow and steady');
});
