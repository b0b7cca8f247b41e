// npm run bench -- [NAME] [--rounds N] [--only PART]. With no name, every timing runs. `relocate FILE` scores the matcher on FILE.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { fail } from '../scripts/commands.mjs';
import { installPacked } from '../scripts/install-packed.mjs';
import relocate from './relocate.mjs';

const BENCHMARKS = [
  'run',
  'assess',
  'mcp',
  'goal',
  'prove',
  'scan',
  'redact',
  'report',
  'gate',
  'cases',
  'rest',
  'registry',
  'speed',
  'soak',
  'fuzz',
  'abuse',
  'limits',
];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '5' }, only: { type: 'string' } },
});
if (positionals[0] === 'relocate') {
  relocate(positionals[1]);
  process.exit();
}
const unknown = positionals.find((name) => !BENCHMARKS.includes(name));
if (unknown) fail(`There is no benchmark named "${unknown}". There are: ${BENCHMARKS.join(', ')} and relocate.`);

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tg-bench-')));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));
const modules = installPacked(path.join(scratch, 'installed'));

console.log(`${os.availableParallelism()} × ${os.cpus()[0]?.model}, Node ${process.versions.node}`);
for (const name of positionals.length > 0 ? positionals : BENCHMARKS) {
  const { default: benchmark } = await import(`./${name}.mjs`);
  await benchmark({ scratch, modules, rounds: Number(values.rounds), only: values.only });
}
