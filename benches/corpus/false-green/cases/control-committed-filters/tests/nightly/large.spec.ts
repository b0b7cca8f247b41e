import { test, expect } from '@playwright/test';
import { pages } from '../../src/pages';

test('a huge list is paged @smoke', () => {
  expect(pages(2_000_000)).toBe(100_000);
});
