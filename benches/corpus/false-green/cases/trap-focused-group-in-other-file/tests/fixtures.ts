import { test } from '@playwright/test';

export const scenario = test.extend<{ rate: number }>({ rate: 0.2 });
