import { test as base } from '@playwright/test';

export const test = base.extend<{ richText: boolean }>({ richText: [false, { option: true }] });
export const SHARED = Boolean(process.env.CORPUS_SHARED_EDITING);
