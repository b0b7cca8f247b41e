// Our half of Playwright's main process.
import type { Channel } from '../../addon';
import { watchGroups } from '../../groups';
import { prepareCollecting } from '../internals/collecting';
import { loadProgram } from '../internals/loading';
import { takeSourceMapsInTime } from '../internals/source-maps';
import { Link } from '../../link';
import type { Spares } from '../messages';
import { enterProfile } from '../profile';
import { apply } from '../settings';
import { thrown } from '../thrown';
import { filterOutput } from './filter';
import { install } from './reporter';
import { SpareWorkers } from './spare-workers';
import { forkWorker, Workers } from './workers';

/** With `spares`, it boots all that it can before it has a run. Returns the function that joins it to one. */
export function watchRunner(spares: Spares | undefined): (address: string) => Channel {
  const link = new Link();
  const early = spares && new SpareWorkers(link, spares, forkWorker);
  const workers = new Workers(() => ({ TRUEGREEN_CHANNEL: link.address! }), early);
  workers.joinForks();
  prepareCollecting();
  takeSourceMapsInTime();
  if (spares) loadProgram();
  return (address) => {
    link.connect(address);
    process.argv = [...process.argv.slice(0, 3), ...link.settings.args];
    apply(link.settings);
    const { surroundings } = link.settings;
    enterProfile(surroundings, false, {
      stopped: (stop) => link.tell({ type: 'stopped', key: null, reach: 'run', typed: [], ...stop }),
      notObserved: (what) => link.tell({ type: 'not-observed', what }),
    });
    const learnVariables = surroundings.secrets && filterOutput(surroundings.secrets);
    const endWatch = watchStartup(link);
    const commands: string[] = [];
    watchGroups(link, (child) => commands.push(child.spawnargs.join(' ')));
    install({ link, workers, commands, onLoaded: () => (endWatch(), learnVariables?.()) });
    return link.channel!;
  };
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
