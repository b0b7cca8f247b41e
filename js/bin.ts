#!/usr/bin/env node
// The command: hands the words to the core, passes signals on, and sets the exit code.
import { startCall, TruegreenError } from './addon';

const words = process.argv.slice(2);

async function main(): Promise<number> {
  const call = startCall(process.cwd());
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      if (call.stop(true)) return;
      process.removeAllListeners(signal);
      process.kill(process.pid, signal);
    });
  }
  return call.cli(words);
}

/** Only for what keeps the core from speaking for itself. */
function report(error: Error): number {
  const { code, help } =
    error instanceof TruegreenError ? error : { code: 'internal', help: 'Please report this as a bug.' };
  if (/(^|\0)--format[\0=]json(\0|$)/.test(words.join('\0'))) {
    console.log(JSON.stringify({ schema: 'truegreen.error/1', error: { code, message: error.message, help } }));
  } else {
    console.error(`truegreen: ${error.message}\n  → ${help}`);
  }
  return 2;
}

// Should the process end before the core has answered, that is no success.
process.exitCode = 3;
void main()
  .catch(report)
  .then((code) => (process.exitCode = code));
