import { test, expect } from '@playwright/test';
import { pages } from '../src/pages';

test('a short list is one page', { tag: '@smoke' }, () => {
  expect(pages(3)).toBe(1);
});

test('one item too many starts a page', () => {
  expect(pages(21)).toBe(2);
});
