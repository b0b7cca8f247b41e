// The project's root, and its own truegreen.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/** @type {(name: string, folder?: string) => string | undefined} */
function nearestWith(name, folder = process.cwd()) {
  if (fs.existsSync(path.join(folder, name))) return folder;
  return path.dirname(folder) === folder ? undefined : nearestWith(name, path.dirname(folder));
}

export const projectRoot = () => nearestWith('truegreen.config.yaml') ?? nearestWith('.git') ?? process.cwd();

/** @type {(command: string, ...words: string[]) => { exit: number | null, document: any }} */
export function truegreen(command, ...words) {
  const script = 'node_modules/truegreen/dist/bin.js';
  const folder = nearestWith(script);
  if (!folder) throw new Error("truegreen is not installed. Install the project's packages first, as with `npm ci`.");
  // Tests are not to write this step's outputs.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(INPUT_|GITHUB_(OUTPUT|ENV|PATH|STATE)$)/.test(name)),
  );
  const options = { env, encoding: 'utf8', stdio: ['ignore', 'pipe', 1], maxBuffer: 1 << 30 };
  const { status, stdout } = spawnSync(
    process.execPath,
    [path.join(folder, script), command, '--format=json', ...words],
    options,
  );
  if (!stdout.startsWith('{')) throw new Error(`\`truegreen ${command}\` ended with no result.`);
  const document = JSON.parse(stdout);
  if (document.error) throw new Error(`${document.error.message} ${document.error.help}`);
  return { exit: status, document };
}
