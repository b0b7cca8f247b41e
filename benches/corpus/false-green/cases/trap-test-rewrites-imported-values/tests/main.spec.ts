import { test, expect } from '@playwright/test';
import { postage } from '../src/postage';
import expected from './expected.json';

test('every started 100 grams costs two', () => {
  expect(postage(250)).toBe(expected.postageFor250);
});
