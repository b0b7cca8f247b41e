#!/usr/bin/env node
// The command: hands the words to the core, passes signals on, and sets the exit code.
import { startCall, TruegreenError } from './addon';
import type { Serving } from './server/command';

const words = process.argv.slice(2);

const wantsJson = /(^|\0)--format[\0=]json(\0|$)/.test(words.join('\0'));
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

type Sequel = { next: 'exit'; code: number } | { next: 'mcp'; folder: string } | ({ next: 'serve' } & Serving);

async function main(): Promise<number> {
  const call = startCall(process.cwd());
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      if (call.stop(true)) return;
      process.removeAllListeners(signal);
      process.kill(process.pid, signal);
    });
  }
  const sequel = JSON.parse(await call.cli(words)) as Sequel;
  if (sequel.next === 'exit') return sequel.code;

  if (sequel.next === 'mcp') process.chdir(sequel.folder);
  const signalled = new Promise<void>((resolve) => {
    for (const signal of SIGNALS) process.removeAllListeners(signal).on(signal, () => resolve());
  });
  if (sequel.next === 'serve')
    return (require('./server/command') as typeof import('./server/command')).serve(sequel, wantsJson, signalled);
  await (require('./mcp/stdio') as typeof import('./mcp/stdio')).serveOnStdio(signalled);
  return 0;
}

/** Only for what keeps the core from speaking for itself. */
function report(error: Error): number {
  const { code, help } =
    error instanceof TruegreenError ? error : { code: 'internal', help: 'Please report this as a bug.' };
  if (wantsJson) {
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
