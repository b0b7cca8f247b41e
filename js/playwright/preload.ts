// Loaded with `--require` into Playwright's runner, and by the runner into each worker.
import { isMainThread } from 'node:worker_threads';
import { loadAddon } from '../addon';
import { asPartOfPlaywright } from './internals/frames';
import type { Settings } from './messages';

/** Takes one of our variables out of the environment, so that no server or tool started from here acts on it. */
function take(name: string): Record<string, string> {
  const value = process.env[name];
  delete process.env[name];
  return value === undefined ? {} : { [name]: value };
}

function start(): void {
  const ours = { ...take('TRUEGREEN_CHANNEL'), ...take('TRUEGREEN_SETTINGS') };
  const { TRUEGREEN_CHANNEL: address, TRUEGREEN_SETTINGS: settings } = ours;
  if (address === undefined && settings === undefined) return;
  const isWorker = 'TRUEGREEN_WORKER' in take('TRUEGREEN_WORKER');
  // The user's own forks would inherit the flag.
  process.execArgv.splice(0, 2);

  const channel = address === undefined ? undefined : new (loadAddon().Channel)(address);
  asPartOfPlaywright(() => {
    const { Link } = require('./link') as typeof import('./link');
    const link = channel && new Link(channel);
    (require('./settings') as typeof import('./settings')).apply(link?.settings ?? (JSON.parse(settings!) as Settings));
    if (!isWorker) {
      const { watchRunner } = require('./runner/runner') as typeof import('./runner/runner');
      watchRunner(link, { preload: __filename, variables: { ...ours, TRUEGREEN_WORKER: '1' } });
    } else if (link) {
      (require('./worker/worker') as typeof import('./worker/worker')).watchWorker(link);
    }
  });
}

if (isMainThread) start();
