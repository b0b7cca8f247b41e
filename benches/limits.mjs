// Each limit of docs/limits.md from both sides, with 4 GB of data and five minutes for each process.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { findChromium } from '../scripts/chromium.mjs';
import { prepare } from '../tests/support/lived-in.mjs';
import ofCases from './limit-cases/cases.mjs';
import ofLearning from './limit-cases/learning.mjs';
import ofPages from './limit-cases/pages.mjs';
import ofRuns from './limit-cases/runs.mjs';
import { environment, project, report } from './measure.mjs';

/**
 * @typedef {object} Limit
 * @property {string} name
 * @property {number} limit
 * @property {number} [margin] How far from the limit each side stays, where the size cannot be made exactly.
 * @property {(size: number) => Record<string, string>} files
 * @property {(size: number) => Record<string, string>} [changed] What is written over them after a commit.
 * @property {(size: number, url: URL) => string | null} [serves] The pages at `url`.
 * @property {(size: number, url: string) => string} words The commands to try, with `; ` between them.
 * @property {(document: any, more: { printed: string, size: number, cwd: string }) => unknown} isPast
 */

/** @type {(bench: import('./measure.mjs').Bench, limit: Limit, size: number) => Promise<object>} */
async function tryAt(bench, { files, changed, serves, words, isPast }, size) {
  const cwd = project(bench, files(size));
  if (changed) prepare({ words: '', commits: true, files: changed(size) }, { folder: cwd });
  const server = http.createServer((request, response) => {
    const page = serves?.(size, new URL(request.url, 'http://app'));
    response.writeHead(page ? 200 : 404, { 'content-type': 'text/html' }).end(page);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const [started, env] = [performance.now(), { ...environment(cwd), CHROMIUM_PATH: findChromium() }];
  let printed = '';
  for (const call of words(size, `http://127.0.0.1:${server.address().port}/`).split('; ')) {
    const capped = `ulimit -d ${4 << 20}; exec node_modules/.bin/truegreen ${call} --format json`;
    printed = await text(
      spawn('sh', ['-c', capped], { cwd, env, stdio: ['ignore', 'pipe', 'ignore'], timeout: 300_000 }).stdout,
    );
  }
  const seconds = ((performance.now() - started) / 1000).toFixed(1);
  server.close().closeAllConnections();
  const answer = printed ? Boolean(isPast(JSON.parse(printed), { printed, size, cwd })) : undefined;
  fs.rmSync(cwd, { recursive: true });
  return { size, seconds, printed, isPast: answer };
}

/** @param {import('./measure.mjs').Bench} bench */
export default async function benchmark(bench) {
  const chosen = [...ofRuns, ...ofPages, ...ofLearning, ...ofCases].filter(({ name }) =>
    new RegExp(bench.only ?? '').test(name),
  );
  let wrong = 0;
  for (const it of chosen) {
    const { name, limit, margin = 0 } = it;
    const sides = [await tryAt(bench, it, limit - margin), await tryAt(bench, it, limit + margin + 1)];
    const holds = sides[0].isPast === false && sides[1].isPast === true;
    console.log(
      `${holds ? 'ok  ' : 'MISS'}  ${name}: ${sides.map((side) => `${side.size} in ${side.seconds} s`).join(', ')}`,
    );
    if (holds) continue;
    wrong++;
    sides.forEach(({ isPast, printed }) => console.log(`      past it: ${isPast} ${printed.slice(0, 600)}`));
  }
  report('limits that are not where they are said to be', wrong, { atMost: 0 }, `of ${chosen.length}`);
}
