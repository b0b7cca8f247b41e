import { test, expect } from './fixtures';

const nights = (arrival: number, departure: number) => departure - arrival + 1;

test('counts the nights of a stay', { tag: '@unstable' }, () => {
  expect(nights(3, 5)).toBe(2);
});
