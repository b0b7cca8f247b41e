// Every check, cheapest first. `scripts/setup.mjs` has built the package, which type-checks the source strictly.
import { must, tool } from './commands.mjs';

const options = { stdio: ['ignore', 'inherit', 'inherit'] };
must('cargo', ['fmt', '--all', '--check'], options);
must(process.execPath, tool('oxfmt', 'oxfmt', '--check'), options);
must(process.execPath, tool('oxlint', 'oxlint', '--deny-warnings'), options);
must('cargo', ['clippy', '--locked', '--all-targets', '--', '--deny', 'warnings'], options);
must('cargo', ['test', '--locked'], options);
must(process.execPath, tool('vitest', 'vitest', 'run'), options);
