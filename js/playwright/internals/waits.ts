// Shortens what a test waits for. Each call still fails by itself, so a test that catches the failure goes on.
import type { BrowserContext, TestInfo } from '@playwright/test';
import { now } from '../../time';
import { intercept, onCreated } from './connection';

type Timeout = number | { timeout: number };
type Methods = Record<string, ((...args: unknown[]) => unknown) | undefined>;

const shorter = (own: number, limit: number): number => Math.min(own || Infinity, limit);

/** `limit` gives undefined while nothing is to be cut. */
export function cutWaits(limit: () => number | undefined): void {
  intercept((message) => {
    const most = message.method.startsWith('expect') ? limit() : undefined;
    return most === undefined ? message.send() : message.send({}, shorter(message.timeout, most));
  });

  // Actions, navigations and waits for events all get their time from one class, which only its instances lead to.
  let isWrapped = false;
  const wrap = (owner: BrowserContext): void => {
    const settings = (owner as { _timeoutSettings?: object })._timeoutSettings;
    if (isWrapped || !settings) return;
    isWrapped = true;
    const prototype = Object.getPrototypeOf(settings) as Methods;
    for (const name of ['timeout', 'navigationTimeout']) {
      const original = prototype[name];
      if (!original) continue;
      prototype[name] = function (...args) {
        const [own, most] = [original.apply(this, args) as Timeout, limit()];
        if (most === undefined) return own;
        return typeof own === 'number' ? shorter(own, most) : { ...own, timeout: shorter(own.timeout, most) };
      };
    }
  };
  onCreated('APIRequestContext', wrap);
  onCreated('BrowserContext', wrap);
}

/** `expect.poll` and `toPass` ask the test for their deadline. Call it as the test begins. */
export function cutPolling(info: TestInfo, limit: () => number | undefined): void {
  const methods = info as unknown as Methods;
  // Playwright counts time from its runner's start.
  const ahead = (info as unknown as { _startTime: number })._startTime - now();
  if (Number.isNaN(ahead)) return;
  // Older versions use the second name.
  for (const name of ['_deadline', '_deadlineForMatcher']) {
    const original = methods[name];
    if (!original) continue;
    methods[name] = (...args) => {
      const [own, most] = [original.apply(info, args) as { deadline: number }, limit()];
      return most === undefined ? own : { ...own, deadline: Math.min(own.deadline, now() + ahead + most) };
    };
  }
}

interface Manager {
  _running?: { slot: object };
  defaultSlot?(): object;
}

const managerOf = (info: TestInfo): Manager => (info as { _timeoutManager?: Manager })._timeoutManager ?? {};

/** False in `beforeAll`, in worker fixtures and in clean-up, which have time of their own. */
export function isOnTestsTime(info: TestInfo): boolean {
  const manager = managerOf(info);
  return manager._running !== undefined && manager._running.slot === manager.defaultSlot?.();
}
