// What the benchmarks share: projects, timing and the report.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { must, root } from '../scripts/commands.mjs';

/** @typedef {{ scratch: string, modules: string, rounds: number, only?: string }} Bench */

/** @type {(bench: Bench, files: Record<string, string>) => string} */
export function project({ scratch, modules }, files) {
  const folder = fs.mkdtempSync(path.join(scratch, 'p'));
  for (const [name, text] of Object.entries({ 'package.json': '{}', ...files })) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  fs.symlinkSync(modules, path.join(folder, 'node_modules'));
  return folder;
}

/**
 * Returns the folder that has these packages, which are no dependencies of the project.
 * @type {(name: string, packages: string[]) => string}
 */
export function installRival(name, packages) {
  const folder = path.join(root, 'node_modules', '.cache', name);
  if (!fs.existsSync(path.join(folder, 'node_modules', '.package-lock.json'))) {
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, 'package.json'), '{}');
    must('npm', ['install', '--prefix', '.', '--ignore-scripts', ...packages], { cwd: folder });
  }
  return folder;
}

/** @type {(cwd: string) => NodeJS.ProcessEnv} */
export function environment(cwd) {
  const env = { ...process.env, XDG_CONFIG_HOME: path.join(path.dirname(cwd), 'config') };
  // Node takes longer to read these certificates than to start, which would hide any difference in start-up.
  delete env.NODE_EXTRA_CA_CERTS;
  return env;
}

/**
 * The seconds that a command takes as a whole process. Any other exit code than `exit` would time the wrong thing.
 * @type {(cwd: string, words: string[], exit?: number) => number}
 */
export function seconds(cwd, [command, ...args], exit = 0) {
  const started = performance.now();
  const { status, stderr } = spawnSync(command, args, {
    cwd,
    env: environment(cwd),
    stdio: ['ignore', 'ignore', 'pipe'],
    maxBuffer: 1 << 30,
  });
  const elapsed = (performance.now() - started) / 1000;
  if (status !== exit) throw new Error(`${command} ${args.join(' ')} exited with ${status}:\n${stderr}`);
  return elapsed;
}

/** @type {(values: number[]) => number} */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * Times both in turns, after a round that fills the caches. Who goes first alternates.
 * @type {(rounds: number, ours: () => number, theirs: () => number) => { ratio: number, detail: string }}
 */
export function sideBySide(rounds, ours, theirs) {
  const pairs = Array.from({ length: rounds + 1 }, (_, round) =>
    round % 2 ? [ours(), theirs()] : [theirs(), ours()].reverse(),
  );
  return compare(pairs.slice(1));
}

/** @type {(pairs: number[][]) => { ratio: number, detail: string }} */
export function compare(pairs) {
  const [a, b] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  const ratios = pairs.map(([ours, theirs]) => ours / theirs);
  const range = `${Math.min(...ratios).toFixed(3)} to ${Math.max(...ratios).toFixed(3)}`;
  return { ratio: a / b, detail: `${a.toFixed(3)} s against ${b.toFixed(3)} s; single rounds ${range}` };
}

/** @type {(what: string, value: number, bar: { atMost?: number, atLeast?: number }, detail: string) => void} */
export function report(what, value, { atMost = Infinity, atLeast = 0 }, detail) {
  const holds = value <= atMost && value >= atLeast;
  const bar = atMost === Infinity ? `at least ${atLeast}` : `at most ${atMost}`;
  console.log(`${holds ? 'ok  ' : 'MISS'}  ${what}: ${value.toFixed(3)} (${bar}; ${detail})`);
  if (!holds) process.exitCode = 1;
}
