// Every check, cheapest first. `scripts/setup.mjs` has built the package, which type-checks the source strictly.
// `--all` adds the variants of tests/support/variants.ts.
import path from 'node:path';
import { must, tool } from './commands.mjs';
import { venv } from './frameworks.mjs';

const options = { stdio: ['ignore', 'inherit', 'inherit'] };
must('cargo', ['fmt', '--all', '--check'], options);
must(process.execPath, tool('oxfmt', 'oxfmt', '--check'), options);
must(process.execPath, tool('oxlint', 'oxlint', '--deny-warnings'), options);
must(path.join(venv, 'bin', 'ruff'), ['format', '--check'], options);
must(path.join(venv, 'bin', 'ruff'), ['check'], options);
must(path.join(venv, 'bin', 'mypy'), [], options);
must('cargo', ['clippy', '--locked', '--all-targets', '--', '--deny', 'warnings'], options);
must('cargo', ['test', '--locked'], options);
const env = process.argv.includes('--all') ? { ...process.env, ALL_VARIANTS: '1' } : process.env;
must(process.execPath, tool('vitest', 'vitest', 'run'), { ...options, env });
