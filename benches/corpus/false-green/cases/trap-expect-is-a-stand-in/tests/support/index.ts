export { test } from '@playwright/test';
export { expect } from './lenient';
