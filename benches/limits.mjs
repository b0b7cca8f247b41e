// Each limit of docs/limits.md from both sides, with 4 GB of data and five minutes for each process.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { findChromium } from '../scripts/chromium.mjs';
import { prepare } from '../tests/support/lived-in.mjs';
import { LIMITS } from './limit-cases.mjs';
import { environment, project, report } from './measure.mjs';

/** @param {import('./measure.mjs').Bench} bench */
export default function benchmark(bench) {
  const chosen = LIMITS.filter(({ name }) => name.includes(bench.only ?? ''));
  const wrong = chosen.filter(({ name, limit, margin = 0, files, changed, words, isPast }) => {
    const sides = [limit - margin, limit + margin + 1].map((size) => {
      const cwd = project(bench, files(size));
      if (changed) prepare({ words: '', commits: true, files: changed(size) }, { folder: cwd });
      const [started, env] = [performance.now(), { ...environment(cwd), CHROMIUM_PATH: findChromium() }];
      const call = (more) => {
        const capped = `ulimit -d ${4 << 20}; exec node_modules/.bin/truegreen ${more} --format json`;
        const stdio = ['ignore', 'pipe', 'ignore'];
        return spawnSync('sh', ['-c', capped], { cwd, env, stdio, timeout: 300_000, maxBuffer: 1 << 29 }).stdout;
      };
      const printed = words(size).split('; ').map(call).at(-1).toString();
      const seconds = ((performance.now() - started) / 1000).toFixed(1);
      fs.rmSync(cwd, { recursive: true });
      return {
        size,
        seconds,
        printed,
        isPast: printed ? Boolean(isPast(JSON.parse(printed), printed, size)) : undefined,
      };
    });
    const holds = sides[0].isPast === false && sides[1].isPast === true;
    console.log(
      `${holds ? 'ok  ' : 'MISS'}  ${name}: ${sides.map((it) => `${it.size} in ${it.seconds} s`).join(', ')}`,
    );
    if (!holds)
      sides.forEach(({ isPast, printed }) => console.log(`      past it: ${isPast} ${printed.slice(0, 600)}`));
    return !holds;
  });
  report('limits that are not where they are said to be', wrong.length, { atMost: 0 }, `of ${chosen.length}`);
}
