// libFuzzer on each parser, for ten seconds a round. What it finds is written to target/fuzz, and belongs among the seeds.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { must, root } from '../scripts/commands.mjs';
import { report } from './measure.mjs';

const COVERAGE = ['level=4', 'inline-8bit-counters', 'pc-table', 'trace-compares'];

/** @param {import('./measure.mjs').Bench} bench */
export default function benchmark({ rounds, only }) {
  const [out, seeds] = [path.join(root, 'target/fuzz'), path.join(root, 'benches/fuzz/seeds')];
  // Naming the target keeps these flags from the build scripts.
  const host = execFileSync('rustc', ['--print', 'host-tuple'], { encoding: 'utf8' }).trim();
  const flags = ['-Cpasses=sancov-module', ...COVERAGE.map((it) => `-Cllvm-args=-sanitizer-coverage-${it}`)];
  const words = ['--package=truegreen-fuzz', '--features=libfuzzer-sys', `--target=${host}`, `--target-dir=${out}`];
  const env = { ...process.env, RUSTFLAGS: flags.join(' '), CARGO_PROFILE_DEV_OPT_LEVEL: '1' };
  must('cargo', ['build', '--locked', ...words], { env });

  for (const name of fs.readdirSync(seeds).filter((it) => it === (only ?? it))) {
    const corpus = path.join(out, 'corpus', name);
    fs.mkdirSync(corpus, { recursive: true });
    const limits = [`-max_total_time=${10 * rounds}`, '-timeout=5', '-rss_limit_mb=1024', '-print_final_stats=1'];
    const { status, stderr } = spawnSync(
      path.join(out, host, 'debug/fuzz'),
      [corpus, path.join(seeds, name), `-artifact_prefix=${out}/${name}-`, '-verbosity=0', ...limits],
      { env: { FUZZ_TARGET: name }, encoding: 'utf8', maxBuffer: 1 << 28 },
    );
    const inputs = /number_of_executed_units: (\d+)/.exec(stderr)?.[1];
    report(`${name}: panics, hangs and broken promises`, status === 0 ? 0 : 1, { atMost: 0 }, `${inputs} inputs`);
    if (status !== 0) console.log(stderr.match(/.*(panicked.*\n.*|ERROR.*|written to.*)/g)?.join('\n'));
  }
}
