import { convert } from '../src/convert.js';
import { gently as verify, patiently, spec as it } from './kit.js';

it('converts an amount', ({ amount, rate }) => {
  verify(convert(amount, rate)).toBe(10);
  verify(convert(0, rate)).toBe(0);
});

it('converts back', async ({ amount, rate }) => {
  await patiently.poll(() => convert(convert(amount, rate), 1 / rate)).toBeCloseTo(amount);
});
