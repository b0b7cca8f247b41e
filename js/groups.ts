// Browsers and web servers start in process groups of their own, which ending the runner's group would miss.
import { ChildProcess } from 'node:child_process';
import type { Link } from './link';

type Spawn = (this: ChildProcess, options: { detached?: boolean }) => unknown;

function hasMembers(group: number): boolean {
  try {
    return process.kill(-group, 0);
  } catch {
    return false;
  }
}

let isUnwatched = false;

/** For a child that is no part of the run yet. */
export function unwatched(start: () => ChildProcess): ChildProcess {
  isUnwatched = true;
  try {
    return start();
  } finally {
    isUnwatched = false;
  }
}

export type Watch = (child: ChildProcess, isDetached: boolean) => void;

/** Tells the supervisor of each such group, and `onSpawn` of every child. Returns the way to add an unwatched one. */
export function watchGroups(link: Link, onSpawn: (child: ChildProcess) => void): Watch {
  const watch: Watch = (child, isDetached) => {
    const group = child.pid;
    if (group === undefined) return;
    if (isDetached && process.platform !== 'win32') {
      link.channel?.groupStarted(group);
      // An empty group's id may be given to a stranger, so it is forgotten as soon as it is empty.
      const forget = (): void => {
        if (hasMembers(group)) setTimeout(forget, 500).unref();
        else link.channel?.groupEnded(group);
      };
      child.once('exit', forget);
    }
    onSpawn(child);
  };
  // Every asynchronous way to start a process ends in this method.
  const prototype = ChildProcess.prototype as unknown as { spawn: Spawn };
  const { spawn } = prototype;
  prototype.spawn = function (options) {
    const result = spawn.call(this, options);
    if (!isUnwatched) watch(this, Boolean(options.detached));
    return result;
  };
  return watch;
}

/** Whether a child keeps this process from ending. */
export function holdOn(child: ChildProcess, holds: boolean): void {
  type Handle = Partial<Record<'ref' | 'unref', () => void>> | null | undefined;
  for (const handle of [child, child.channel, ...child.stdio] as Handle[]) handle?.[holds ? 'ref' : 'unref']?.();
}

export const isRunning = (child: ChildProcess): boolean =>
  child.pid !== undefined && child.exitCode === null && child.signalCode === null;
