// node score-triage.mjs --cli <truegreen executable> [--set <folder>] [--cold] [part of a case id ...]
//
// Runs each case of `heal/` green, switches the app, runs it again, and asks `triage`. Then the `red-*` cases of the
// `false-green/` beside it that have a known cause. --cold leaves out the green run. Each pack is printed with --packs.
import fs from 'node:fs';
import path from 'node:path';
import { copy, freePort, install, materialize, options, readJson, remove, run, scratch } from './scoring.mjs';

const flag = { type: 'boolean', default: false };
const settings = options(path.join(import.meta.dirname, 'heal'), { cold: flag, packs: flag });
const reds = path.join(settings.set, '../false-green');
const rows = [];

function score(id, wanted, project, env) {
  const ask = (...words) => run(settings.cli, [...words, '--format', 'json'], project, env).reply;
  const { failures } = ask('run');
  const causes = [...new Set(ask('triage').groups.map((group) => group.cause))];
  const packs = failures.flatMap(({ test }) => (test ? (ask('result', '--test', test).packs ?? []) : []));
  const size = Math.max(0, ...packs.map((pack) => JSON.stringify(pack).length));
  const isExcused = wanted === 'product-bug' && causes.some((cause) => cause === 'drift' || cause === 'flaky');
  const verdict = isExcused ? 'EXCUSED' : String(causes) === wanted ? 'right' : 'wrong';
  rows.push({ verdict, size });
  console.log(`${verdict.padEnd(8)} ${id} (${wanted}): ${causes}, a pack of ${size} characters`);
  if (settings.packs) packs.forEach((pack) => console.log(JSON.stringify(pack)));
  remove(project);
}

const modules = install(settings);
for (const id of settings.ids) {
  const { kind } = readJson(path.join(settings.set, 'cases', id, 'case.json'));
  const [project, env] = [scratch(), { CASE_PORT: await freePort() }];
  materialize(settings.set, modules, id, project);
  if (!settings.cold && run(settings.cli, ['run'], project, env).exit !== 0) throw new Error(`${id} is not green`);
  materialize(settings.set, modules, id, project, 'after');
  score(id, kind === 'bug' ? 'product-bug' : 'drift', project, env);
}

for (const id of fs.readdirSync(path.join(reds, 'cases')).filter((name) => name.startsWith('red-'))) {
  const wanted = { environment: 'environment', load: 'test-bug' }[readJson(path.join(reds, 'cases', id, 'case.json')).class];
  if (!wanted) continue;
  const project = scratch();
  copy(path.join(reds, 'cases', id), project, ['case.json']);
  fs.symlinkSync(install({ ...settings, set: reds }), path.join(project, 'node_modules'));
  score(id, wanted, project, {});
}

const [right, excused] = ['right', 'EXCUSED'].map((verdict) => rows.filter((row) => row.verdict === verdict).length);
console.log(`right ${right}/${rows.length}, bugs called drift or flaky ${excused}, largest pack ${Math.max(...rows.map((row) => row.size))} characters`);
process.exitCode = right >= rows.length * 0.85 && excused === 0 ? 0 : 1;
