import { test, expect } from '@playwright/test';
import { requirePostcode } from './postcode';

test('a short postcode is refused', async () => {
  await expect(requirePostcode('123')).rejects.toThrow('five digits');
});

test('the refusal shows the input', async () => {
  const error = await requirePostcode('abcde').catch(caught => caught);
  expect(error.message).toContain('abcde');
});

test('an empty postcode is refused', async () => {
  let message = '';
  try {
    await requirePostcode('');
  } catch (error) {
    message = (error as Error).message;
  }
  expect(message).toContain('five digits');
});
