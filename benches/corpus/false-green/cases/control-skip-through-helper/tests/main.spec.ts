import { test, expect } from '@playwright/test';
import { isPlatform, needsBilling } from './environment';

const price = (seats: number) => seats * 8;

test('one seat costs eight', () => {
  expect(price(1)).toBe(8);
});

test('a team is billed by the seat', () => {
  needsBilling();
  expect(price(5)).toBe(40);
});

test('no seats cost nothing', ({ browserName }) => {
  test.skip(browserName !== 'webkit' || isPlatform('win32'));
  expect(price(0)).toBe(0);
});
