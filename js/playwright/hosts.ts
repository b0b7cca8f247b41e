// Where the fixtures find the worker. They may belong to another copy of truegreen, so these places are global.
import type { Place, Settings } from './messages';
import type { AskSupervisor } from './models';

interface Slot<T> {
  /** Undefined under plain Playwright. */
  get(): T | undefined;
  set(value: T): void;
}

function slot<T>(name: string): Slot<T> {
  const key = Symbol.for(`truegreen.${name}.v1`);
  return {
    get: () => (globalThis as Record<symbol, T | undefined>)[key],
    set: (value) => void Object.defineProperty(globalThis, key, { value }),
  };
}

/** The attempt that a goal is part of. */
export interface Host {
  mode: Settings['goals'];
  hasModel: boolean;
  /** What the test had typed before this goal. */
  typed: string[];
  ask: AskSupervisor;
  /** The next use of that selector is written there, so that `heal` can learn and mend it. */
  placeNext(selector: string, place: Place): void;
  end(): void;
}

/** Called as a goal begins, with the values that nothing stored may hold. */
export const goalHost = slot<(at: Place | undefined, values: string[]) => Host | undefined>('goalHost');

export const dataHost = slot<{
  /** The supervisor. Without one, the fixture keeps the ledger itself. */
  ask?(key: string, question: object): unknown;
  suite?: string;
  profile?: string;
}>('dataHost');

export const deviceHost = slot<{ sawDevice(device: object): void; typed(text: string): void }>('deviceHost');

/** Called as a step begins. Returns the function to call when it has ended. */
export const stepRecorder = slot<(name: string) => (passed: boolean) => void>('stepRecorder');
