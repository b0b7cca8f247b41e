import { test as base, expect } from '@playwright/test';
import { signIn, version } from '../src/shop';

const test = base.extend<{ customer: { greeting: string } }>({
  customer: async ({}, use) => {
    await use(signIn('Zoë'));
  },
});

test('reports its version', () => {
  expect(version()).toBe('2.4');
});

test.describe('accents', () => {
  test.fail(true, 'the greeting drops accents');

  test('the greeting keeps the name', ({ customer }) => {
    expect(customer.greeting).toBe('Hello, Zoë');
  });
});
