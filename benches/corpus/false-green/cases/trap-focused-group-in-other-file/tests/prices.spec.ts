import { expect } from '@playwright/test';
import { gross } from '../src/tax';
import { scenario as it } from './fixtures';

it.describe.only('prices', () => {
  it('include tax', ({ rate }) => {
    expect(gross(100, rate)).toBe(120);
  });
});
