import { expect } from '@playwright/test';

export async function arrives(outbox, letter) {
  await expect(() => {
    expect(outbox.delivered).toContain(letter);
  }).toPass({ timeout: 10_000, intervals: [2_000] });
}
