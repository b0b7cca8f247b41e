import { test } from '@playwright/test';

export const HAS_BILLING = process.env.CORPUS_EDITION === 'business';
export const isPlatform = (name: string) => process.platform === name;

export function needsBilling() {
  if (!HAS_BILLING) test.skip();
}
