import { test, expect } from '@playwright/test';
import { createOutbox } from '../src/outbox.js';
import * as delivery from './delivery.js';

test('a queued letter is delivered', async () => {
  const outbox = createOutbox();
  outbox.send('welcome');
  expect(outbox.queued).toHaveLength(1);
  delivery.arrives(outbox, 'welcome');
});
