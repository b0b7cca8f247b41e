// Workers that boot beside the runner. One is used only where Playwright asks for a worker just like it.
import type { ChildProcess, ForkOptions } from 'node:child_process';
import { isDeepStrictEqual } from 'node:util';
import { loadAddon } from '../../addon';
import { holdOn, isRunning } from '../../groups';
import type { Adoption } from '../internals/ipc';
import { libraryFile } from '../internals/modules';
import type { Link } from '../../link';
import type { Spares } from '../messages';
import { changesBetween } from '../variables';

export type Fork = (entry: string, options: ForkOptions, ours: Record<string, string>) => ChildProcess;

interface Spare {
  child: ChildProcess;
  /** What it said before Playwright was there to listen. */
  said: unknown[];
  listener: (message: unknown) => void;
}

const surroundings = (): unknown[] => [process.cwd(), process.execPath, process.umask(), ...process.execArgv];

export class SpareWorkers {
  private readonly entry = libraryFile('worker/workerProcessEntry.js', 'common/process.js');
  private readonly env = { ...process.env, FORCE_COLOR: '1', DEBUG_COLORS: process.env.DEBUG_COLORS ?? '1' };
  private readonly options: ForkOptions = { detached: false, stdio: ['ignore', 'pipe', 'pipe', 'ipc'] };
  private readonly surroundings = surroundings();
  private readonly spares: Spare[] = [];

  constructor(
    private readonly link: Link,
    wanted: Spares,
    fork: Fork,
  ) {
    while (this.entry && this.spares.length < wanted.workers) {
      const child = fork(this.entry, { ...this.options, env: this.env }, { TRUEGREEN_SPARES: JSON.stringify(wanted) });
      const said: unknown[] = [];
      const listener = (message: unknown): void => void said.push(message);
      holdOn(
        child.on('message', listener).on('error', () => {}),
        false,
      );
      this.spares.push({ child, said, listener });
    }
    // One that has booted hears this, and takes its browser with it.
    process.on('exit', () => this.spares.forEach(({ child, said }) => said.length > 0 || child.kill('SIGKILL')));
  }

  take(entry: string, { env = process.env, ...options }: ForkOptions): ChildProcess | undefined {
    const changes = changesBetween(this.env, env);
    const isAlike =
      entry === this.entry &&
      isDeepStrictEqual([options, surroundings()], [this.options, this.surroundings]) &&
      !Object.keys(changes).some(loadAddon().isReadAtStart);
    const at = isAlike ? this.spares.findIndex(({ child }) => isRunning(child) && child.connected) : -1;
    if (at < 0) return undefined;
    const { child, said, listener } = this.spares.splice(at, 1)[0]!;
    holdOn(child.off('message', listener), true);
    child.send({ method: 'truegreenAdopt', params: { address: this.link.address!, changes } } satisfies Adoption);
    process.nextTick(() => said.forEach((message) => child.emit('message', message)));
    return child;
  }
}
