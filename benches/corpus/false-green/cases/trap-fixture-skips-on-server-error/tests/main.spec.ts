import { expect } from '@playwright/test';
import { test } from './fixtures';

test('the service is up', async ({ origin, request }) => {
  await expect(await request.get(`${origin}/health`)).toBeOK();
});

test('lists the open orders', ({ orders }) => {
  expect(orders).toHaveLength(2);
});
