// What a step says to the runner.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';

/** @type {(name: string) => string} */
export const input = (name) => (process.env[`INPUT_${name}`] ?? '').trim();

/** @type {(name: string, value: string) => void} */
export function setOutput(name, value) {
  const end = randomUUID();
  fs.appendFileSync(process.env.GITHUB_OUTPUT, `${name}<<${end}\n${value}\n${end}\n`);
}

/** @type {(level: string, message: string, properties?: Record<string, string | number>) => void} */
export function annotate(level, message, properties = {}) {
  const pairs = Object.entries(properties).map(
    ([name, it]) => `${name}=${String(it).replace(/[%\r\n:,]/g, encodeURIComponent)}`,
  );
  console.log(`::${level} ${pairs.join()}::${message.replace(/[%\r\n]/g, encodeURIComponent)}`);
}

/**
 * What tests print meanwhile is no command to the runner.
 * @type {<T>(work: () => T) => T}
 */
export function withoutCommands(work) {
  const token = randomUUID();
  console.log(`::stop-commands::${token}`);
  try {
    return work();
  } finally {
    console.log(`::${token}::`);
  }
}

/** @returns {{ number: number, head: { ref: string, sha: string }, isOfAFork: boolean } | undefined} */
export function pullRequest() {
  const { pull_request: pull } = JSON.parse(fs.readFileSync(process.env.GITHUB_EVENT_PATH, 'utf8'));
  return pull && { ...pull, isOfAFork: pull.head.repo?.full_name !== process.env.GITHUB_REPOSITORY };
}
