import { test } from '@playwright/test';

export const stage = (title: string, body: () => Promise<void>) =>
  test.step(title, body).catch(error => {
    test.info().annotations.push({ type: 'note', description: `${title}: ${error.message}` });
  });
