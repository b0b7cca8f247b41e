const { test, expect } = require('@playwright/test');

test.beforeEach(({ request }) => request.post('/reset'));

test('weak', async ({ request }) => {
  const response = await request.patch('/api/stock', { data: { tea: 30 } });
  await expect(response).toBeOK();
});

test('strong', async ({ request }) => {
  const response = await request.patch('/api/stock', { data: { tea: 30 } });
  expect(await response.text()).toBe('{"tea":30}');
  expect(await (await request.get('/api/stock')).text()).toBe('{"tea":30}');
});
