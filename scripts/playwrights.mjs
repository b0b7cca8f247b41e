// The older Playwright versions that the tests also run on: the oldest that runs, and the oldest that is qualified.
import path from 'node:path';
import { root } from './commands.mjs';

export const OLDER_PLAYWRIGHTS = ['1.56.0', '1.61.1'];

/**
 * The `node_modules` folder of that version.
 * @param {string} version
 */
export const olderPlaywright = (version) =>
  path.join(root, 'node_modules', '.cache', `playwright-${version}`, 'node_modules');
