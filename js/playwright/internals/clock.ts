// A test's own time, which our work is not charged to.
import type { TestInfo } from '@playwright/test';
import { now } from '../../time';

interface Running {
  start: number;
  slot: { timeout: number; elapsed: number };
  deadline: number;
}

interface TimeoutManager {
  _running?: Running;
  _updateTimeout?(running: Running): void;
}

const managerOf = (info: TestInfo): TimeoutManager =>
  (info as { _timeoutManager?: TimeoutManager })._timeoutManager ?? {};

/** Infinity for a test with no timeout. */
export function timeLeft(info: TestInfo): number {
  const running = managerOf(info)._running;
  return running?.slot.timeout ? running.deadline - now() : Infinity;
}

/** Moves the deadline of the hook, fixture or body that is running. Returns the function that takes a part of it back. */
export function lendTime(info: TestInfo, ms: number): (unused: number) => void {
  const manager = managerOf(info);
  const running = manager._running;
  const shift = (by: number): void => {
    if (!running || manager._running !== running) return;
    running.start += by;
    manager._updateTimeout?.(running);
  };
  shift(ms);
  return (unused) => shift(-unused);
}
