import { test, expect } from '@playwright/test';

const median = (values: number[]) => [...values].sort((a, b) => a - b)[values.length >> 1];

function explain(values: number[], cause: unknown): never {
  throw new Error(`wrong median of ${values.join(', ')}`, { cause });
}

test('finds the middle value', async ({}, testInfo) => {
  const values = [9, 1, 5];
  try {
    expect(median(values)).toBe(5);
  } catch (error) {
    await testInfo.attach('values', { body: JSON.stringify(values) });
    throw error;
  }
});

test('sorts by number', () => {
  const values = [100, 20, 3];
  try {
    expect(median(values)).toBe(20);
  } catch (error) {
    explain(values, error);
  }
});

test('leaves its input alone', () => {
  const values = [2, 1, 3];
  try {
    median(values);
    expect(values).toEqual([2, 1, 3]);
  } finally {
    values.length = 0;
  }
});
