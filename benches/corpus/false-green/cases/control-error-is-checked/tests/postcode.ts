import { expect } from '@playwright/test';

export async function requirePostcode(text: string) {
  expect(text, 'a postcode has five digits').toMatch(/^\d{5}$/);
}
