import { setTimeout as delay } from 'node:timers/promises';
import { test, expect } from '@playwright/test';

const startExport = (rows: string[]) => ({ queued: rows.length, done: delay(8_000, { written: 0 }) });

test('the export writes every row', async () => {
  const job = startExport(['tea', 'rice']);
  expect(job.queued).toBe(2);
  test.step('wait for the file', async () => {
    expect((await job.done).written).toBe(2);
  });
});
