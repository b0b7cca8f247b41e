import { expect } from '@playwright/test';
import { refund } from '../src/tax';
import { scenario } from './fixtures';

scenario('refunds include tax', ({ rate }) => {
  expect(refund(100, rate)).toBe(120);
});
