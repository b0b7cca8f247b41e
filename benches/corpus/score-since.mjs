// node score-since.mjs --cli <truegreen executable> [part of a case id ...]
//
// A weakening must get a blocking finding that the files alone would not get. A harmless change must get none.
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { remove, run, scratch } from './scoring.mjs';
import cases from './since/cases.mjs';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { cli: { type: 'string', default: 'truegreen' } } });
const cli = values.cli.includes(path.sep) ? path.resolve(values.cli) : values.cli;

function write(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (text === null) fs.rmSync(file);
    else fs.writeFileSync(file, text);
  }
}

const tally = { weakening: [0, 0], harmless: [0, 0] };
for (const { id, kind, before, after } of cases.filter(({ id }) => positionals.length === 0 || positionals.some((part) => id.includes(part)))) {
  const project = scratch();
  write(project, before);
  for (const args of [['init'], ['add', '--all'], ['commit', '--message=before']]) {
    run('git', ['-c', 'user.name=scorer', '-c', 'user.email=scorer@example.com', ...args], project);
  }
  write(project, after);
  const findings = (...args) => run(cli, ['assess', '--format', 'json', ...args], project).reply.findings;
  const without = new Set(findings().map((finding) => finding.id));
  const all = findings('--since', 'HEAD');
  remove(project);
  const blocking = all.filter(({ level }) => level === 'block');
  const right = kind === 'harmless' ? blocking.length === 0 : blocking.some((finding) => !without.has(finding.id));
  tally[kind][0] += Number(right);
  tally[kind][1] += 1;
  console.log(`${right ? 'ok   ' : 'WRONG'} ${id} (${kind}): ${[...new Set(all.map(({ code }) => code))].join(' ')}`);
  if (!right) for (const { message } of all) console.log(`        ${message}`);
}

const { weakening, harmless } = tally;
console.log(`weakenings caught ${weakening.join('/')}, harmless changes passed ${harmless.join('/')}`);
process.exitCode = weakening[0] === weakening[1] && harmless[0] === harmless[1] ? 0 : 1;
