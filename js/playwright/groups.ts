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

/** Tells the supervisor of each such group, and `onSpawn` of every child. */
export function watchGroups({ channel }: Link, onSpawn: (child: ChildProcess) => void): void {
  // Every asynchronous way to start a process ends in this method.
  const prototype = ChildProcess.prototype as unknown as { spawn: Spawn };
  const { spawn } = prototype;
  prototype.spawn = function (options) {
    const result = spawn.call(this, options);
    const group = this.pid;
    if (group === undefined) return result;
    if (options.detached && process.platform !== 'win32') {
      channel.groupStarted(group);
      // An empty group's id may be given to a stranger, so it is forgotten as soon as it is empty.
      const forget = (): void => {
        if (hasMembers(group)) setTimeout(forget, 500).unref();
        else channel.groupEnded(group);
      };
      this.once('exit', forget);
    }
    onSpawn(this);
    return result;
  };
}
