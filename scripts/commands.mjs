// Running other programs from the project's scripts.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

export const root = path.dirname(import.meta.dirname);

/**
 * Returns whether the command succeeded. Its output goes to standard error, where it cannot spoil `npm pack --json`.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function attempt(command, args, options = {}) {
  const shell = command === 'npm' && process.platform === 'win32';
  return spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2], shell, ...options }).status === 0;
}

/** @type {(...args: Parameters<typeof attempt>) => void} */
export function must(command, args, options) {
  if (!attempt(command, args, options)) fail(`\`${[path.basename(command), ...args].join(' ')}\` failed.`);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * The arguments for Node that run a command of an installed package.
 * @param {string} name
 * @param {string} command
 * @param {...string} args
 */
export function tool(name, command, ...args) {
  const folder = path.join(root, 'node_modules', name);
  const { bin } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
  return [path.join(folder, bin[command] ?? bin), ...args];
}
