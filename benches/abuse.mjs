// Each writing command is killed at seeded moments, and run on a disk that fills under it, once of each for a round.
// The disk is a small tmpfs, so this runs itself again in a mount namespace of its own, which needs Linux.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { findChromium } from '../scripts/chromium.mjs';
import { FILES, prepare, save, serve, STEPS } from '../tests/support/lived-in.mjs';
import { report } from './measure.mjs';

const PAGE = 4096;
const LAST_STEPS = [{ words: 'agent uninstall' }, { words: 'prune --keep 3' }];

/** @param {import('./measure.mjs').Bench} bench */
export default function benchmark(bench) {
  const words = ['--map-root-user', '--mount', process.execPath, import.meta.filename, JSON.stringify(bench)];
  if (spawnSync('unshare', words, { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}

/** @type {(folder: string, pattern: RegExp) => Map<string, string>} */
function filesIn(folder, pattern) {
  const names = execFileSync('find', ['.', '-type', 'f', '-not', '-path', './.git/*'], { cwd: folder }).toString();
  const wanted = names.split('\n').filter((name) => name && pattern.test(name));
  return new Map(wanted.map((name) => [name, fs.readFileSync(path.join(folder, name), 'latin1')]));
}

/** @param {import('./measure.mjs').Bench} bench */
async function abuse({ scratch, modules, rounds, only }) {
  const [disk, before, after] = ['disk', 'before', 'after'].map((name) => path.join(scratch, name));
  const [folder, filler] = [path.join(disk, 'shop'), path.join(disk, 'filler')];
  fs.mkdirSync(disk);
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=32m', 'disk', disk]);
  save(folder, FILES);
  fs.symlinkSync(modules, path.join(folder, 'node_modules'));
  const [{ url, close }, documents] = [await serve(folder), {}];
  Object.assign(process.env, { HOME: scratch, SHOP: url, CHROMIUM_PATH: findChromium() });
  const truegreen = createRequire(modules + path.sep)('truegreen');

  const copy = (from, to) => (fs.rmSync(to, { recursive: true, force: true }), execFileSync('cp', ['-a', from, to]));
  const free = () => fs.statfsSync(disk).bavail * PAGE;
  const stored = (where) =>
    [...filesIn(where, /^\.\/\.truegreen\/runs\/\w+\/receipt/).keys()].map((it) => it.split('/')[3]);
  const theirs = (where) => filesIn(where, /^\.\/(?!\.truegreen|test-results|out\/|(.*\/)?\.tmp)/);
  let seed = 15;
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;

  async function call(words, env, killAfterMs) {
    const [started, options] = [performance.now(), { cwd: folder, env: { ...process.env, ...env } }];
    const child = spawn(path.join(modules, '.bin/truegreen'), words, options);
    const timer = setTimeout(() => child.kill('SIGKILL'), killAfterMs ?? 120_000);
    // What a killed command started has ended once nobody holds its output.
    const [out, , [exit]] = await Promise.all([child.stdout.toArray(), child.stderr.toArray(), once(child, 'close')]);
    clearTimeout(timer);
    return { exit, printed: out.join(''), ms: performance.now() - started };
  }

  /** What is wrong with the project, and with the command's next try. */
  async function harm(step, words, { exit, printed }, isKill) {
    const [found, kept] = [[], stored(folder)];
    const { error, runId } = JSON.parse((exit !== null && printed) || '{}');
    if (exit === 0 && step.exit) found.push('it said yes');
    if (!isKill && (!printed || error?.code === 'internal')) found.push(`it gave no clear answer: ${printed}`);
    if (exit === 0 && runId && !kept.includes(runId)) found.push('it passed with no receipt');
    const due = words[0] === 'prune' ? stored(after) : stored(before);
    found.push(...due.filter((id) => !kept.includes(id)).map((id) => `${id} is lost`));
    for (const run of kept) {
      const { outcome, problems } = await truegreen.verify({ cwd: folder, run });
      const mayBeAlone = words[0] === 'prune' && !due.includes(run);
      if (outcome !== 'valid' && !mayBeAlone) found.push(`${run} is ${outcome}: ${problems[0].message}`);
    }
    for (const { runId, outcome } of (await truegreen.history({ cwd: folder, limit: 100 })).runs)
      if (outcome === 'passed' && (!kept.includes(runId) || (step.exit && !stored(before).includes(runId))))
        found.push(`${runId} is a false pass`);

    // Times and ids differ from one try to the next, and the length does not.
    const [old, whole, now] = [before, after, folder].map(theirs);
    for (const [name, text] of now)
      if (whole.has(name) && text !== old.get(name) && text.length !== whole.get(name).length)
        found.push(`${name} is cut`);
    found.push(...[...old.keys()].filter((name) => whole.has(name) && !now.has(name)).map((name) => `${name} is lost`));

    const again = await call(words, step.env);
    const isDoneAlready = /exists|already/.test(JSON.parse(again.printed).error?.message);
    if (again.exit !== (step.exit ?? 0) && !isDoneAlready) found.push(`it then exits ${again.exit}: ${again.printed}`);
    return found;
  }

  const tally = { kills: [0, 0, 0], 'full disks': [0, 0, 0] };
  for (const step of [...STEPS, ...LAST_STEPS]) {
    const words = prepare(step, { folder, url, documents });
    copy(folder, before);
    const [room, whole] = [free(), await call(words, step.env)];
    if (whole.exit !== (step.exit ?? 0))
      throw new Error(`${words.join(' ')} exited with ${whole.exit}: ${whole.printed}`);
    if (step.name) documents[step.name] = JSON.parse(whole.printed);
    const pages = Math.max(1, (room - free()) / PAGE);
    copy(folder, after);

    for (const kind of (only ?? words[0]) === words[0] ? Array(rounds).fill(Object.keys(tally)).flat() : []) {
      copy(before, folder);
      // A command writes late, so the moments lean towards its end.
      const [moment, left] = [Math.cbrt(random()) * whole.ms, Math.floor(random() * pages) * PAGE];
      if (kind === 'full disks') fs.writeFileSync(filler, Buffer.alloc(free() - left));
      const cut = await call(words, step.env, kind === 'kills' ? moment : undefined);
      fs.rmSync(filler, { force: true });
      const found = await harm(step, words, cut, kind === 'kills').catch((error) => [error.message]);
      const when = kind === 'kills' ? `killed at ${moment.toFixed()} ms` : `with ${left} bytes free`;
      if (found.length > 0) console.log(`${words.join(' ')}, ${when}: ${found.join('; ').slice(0, 700)}`);
      [found.length > 0, true, cut.exit !== whole.exit].forEach((counts, at) => (tally[kind][at] += counts));
    }
    copy(after, folder);
  }
  close();
  for (const [kind, [harmful, all, felt]] of Object.entries(tally))
    report(`${kind} that did harm`, harmful, { atMost: 0 }, `of ${all}, of which ${felt} cut the command short`);
}

if (process.argv[1] === import.meta.filename) await abuse(JSON.parse(process.argv[2]));
