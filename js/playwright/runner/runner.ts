// Our half of Playwright's main process.
import type { Link } from '../link';
import { watchGroups } from '../groups';
import { thrown } from '../thrown';
import { install } from './reporter';
import { type WorkerStart, Workers } from './workers';

export function watchRunner(link: Link | undefined, start: WorkerStart): void {
  const workers = new Workers(start);
  if (!link) return;
  const commands: string[] = [];
  watchGroups(link, (child) => commands.push(child.spawnargs.join(' ')));
  install({ link, workers, commands, onLoaded: watchStartup(link) });
}

/**
 * Until its reporters exist, Playwright can only print an error and exit. Returns the function that ends the watch.
 * The supervisor words a mistake in the call itself, so then Playwright's stack trace is held back.
 */
function watchStartup(link: Link): () => void {
  const { error } = console;
  const { write } = process.stderr;
  const mayPrint = (cause: object): boolean => link.ask({ type: 'startup-error', ...thrown(cause) }) === 'print';

  const watchedError: typeof error = (...args: unknown[]) => {
    const [cause] = args;
    const caller = new Error().stack?.split('\n')[2] ?? '';
    const isFatal = cause instanceof Error && /playwright[\\/]lib[\\/]program\.js/.test(caller);
    if (!isFatal || mayPrint({ message: `${cause.name}: ${cause.message}`, stack: cause.stack, cause: cause.cause }))
      error(...args);
  };
  const watchedWrite = ((chunk: unknown, ...rest: never[]) => {
    const isUsage = typeof chunk === 'string' && /^error: (unknown option|option '|too many arguments)/.test(chunk);
    return isUsage && !mayPrint({ message: chunk }) ? true : write.call(process.stderr, chunk as string, ...rest);
  }) as typeof write;

  console.error = watchedError;
  process.stderr.write = watchedWrite;
  return () => {
    // The config may have put its own in their place.
    if (console.error === watchedError) console.error = error;
    if (process.stderr.write === watchedWrite) process.stderr.write = write;
  };
}
