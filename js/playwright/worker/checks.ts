// The assertions of one attempt. Those that went the same way at one place are merged, so a loop costs no memory.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { Locator } from '@playwright/test';
import { selectorOf } from '../internals/connection';
import { isProjectFile, stackOf } from '../internals/frames';
import type { Check, Phase, Place, Raised } from '../messages';
import type { Annotations } from './annotations';

interface Timeline {
  readonly phase: Phase;
  readonly raised: Raised[];
  readonly annotations: Annotations;
  tick(): number;
}

/** Past this many, further assertions are merged without regard to their subject. */
const MOST_SUBJECTS = 5_000;

/** Enough to get from a page object, through Playwright's steps, to the test. */
const MOST_FRAMES = 24;

const projectsFrames = new WeakMap<Place[], Place[]>();

/** Where `callee` was called, and the project's calls that led there. */
export function placeOf(callee: (...args: never[]) => unknown): Pick<Check, 'at' | 'via'> | undefined {
  const frames = stackOf(callee, MOST_FRAMES);
  const via = projectsFrames.get(frames) ?? frames.slice(1).filter(({ file }) => isProjectFile(file));
  projectsFrames.set(frames, via);
  return frames[0] && { at: frames[0], via };
}

const insideAssertion = new AsyncLocalStorage<true>();

function describe(subject: unknown): Pick<Check, 'subject' | 'subjectKind'> {
  if (typeof subject !== 'object' || subject === null) return { subjectKind: 'value', subject: null };
  try {
    if (subject instanceof Promise) return { subjectKind: 'promise', subject: null };
    if (subject instanceof Error) return { subjectKind: 'error', subject: null };
    const kind = (Object.getPrototypeOf(subject) as object | null)?.constructor?.name?.replace(/^_|\d+$/g, '');
    if (kind === 'Locator') return { subjectKind: 'locator', subject: String(selectorOf(subject as Locator)) };
    return { subjectKind: 'value', subject: kind === 'Page' ? 'page' : null };
  } catch {
    // A proxy can refuse to be looked at.
    return { subjectKind: 'value', subject: null };
  }
}

const isSamePlace = (a: Place, b: Place): boolean => a.line === b.line && a.column === b.column && a.file === b.file;

const named = ({ at, matcher, negated }: Check): Raised['check'] => ({
  at,
  matcher: `${negated ? 'not.' : ''}${matcher}`,
});

/** A promise that notes when something waits for it. `await` calls `then` only on promises of another class. */
function noticing(promise: Promise<unknown>, onWait: () => void): Promise<unknown> {
  const then: typeof promise.then = (fulfilled, rejected) => {
    onWait();
    return Promise.prototype.then.call(promise, fulfilled, rejected) as never;
  };
  // oxlint-disable-next-line no-thenable -- It already is one.
  return Object.defineProperties(promise, { constructor: { value: undefined }, then: { value: then } });
}

export class Checks {
  private readonly open = new Set<Check>();
  private readonly merged = new Map<string, Check>();
  /** When `every` last had an empty list at each place, and when each assertion last ended. */
  private readonly emptyAt = new Map<Place, number>();
  private readonly endedAt = new Map<Place, number>();

  private readonly failures = new WeakMap<object, Check>();
  /** One failed that was not inside another, as those of `toPass` are. */
  hasFailure = false;
  /** The last of those was an oracle's. */
  hasOracleFailed = false;

  constructor(private readonly timeline: Timeline) {}

  sawEmptyList(at: Place): void {
    this.emptyAt.set(at, this.timeline.tick());
  }

  /** `expect(subject)` was called. Until it is given a matcher, that is all. */
  begin(place: Pick<Check, 'at' | 'via' | 'oracle'>, subject: unknown): Check {
    const order = this.timeline.tick();
    const check: Check = {
      ...place,
      annotations: this.timeline.annotations.takeNew(),
      matcher: null,
      negated: false,
      phase: this.timeline.phase,
      state: 'pending',
      floating: false,
      outlivedBody: false,
      nested: insideAssertion.getStore() === true,
      ...describe(subject),
      emptyLists: [],
      first: order,
      last: order,
      times: 1,
      stack: '',
    };
    this.open.add(check);
    return check;
  }

  /** Calls the matcher, and gives its caller the same result, error or promised result. */
  run(begun: Check, matcher: string, negated: boolean, call: () => unknown): unknown {
    // One `expect(subject)` may be kept and given several matchers.
    const check = begun.matcher === null ? begun : { ...begun, state: 'pending' as const, times: 1 };
    Object.assign(check, { matcher, negated });
    this.open.add(check);
    const raisedBefore = this.timeline.raised.length;
    // A soft assertion fails without throwing.
    const passed = (): void => {
      const soft = this.timeline.raised.slice(raisedBefore).find(({ stack }) => stack.includes(`${check.at.file}:`));
      if (soft) soft.check = named(check);
      this.settle(check, soft);
    };
    const failed = (error: unknown): never => {
      if (error instanceof Object) this.failures.set(error, check);
      this.settle(check, { stack: String((error as Error | undefined)?.stack ?? '') });
      throw error;
    };

    let result: unknown;
    try {
      result = insideAssertion.run(true, call);
    } catch (error) {
      failed(error);
    }
    if (!(result instanceof Promise)) {
      passed();
      return result;
    }
    check.floating = true;
    const settled = result.then((value: unknown) => (passed(), value), failed);
    return noticing(settled, () => {
      check.floating = false;
      if (check.state !== 'pending') this.close(check);
    });
  }

  /** The assertion that threw this or its cause, or else that was waiting when the test's time ran out. */
  behind(thrown: unknown, isTimeout: boolean): Raised['check'] {
    const isWaiting = ({ state, matcher, nested, floating }: Check): boolean =>
      state === 'pending' && matcher !== null && !nested && !floating;
    const errors = [thrown, (thrown as Error | undefined)?.cause] as object[];
    const check = isTimeout ? [...this.open].find(isWaiting) : errors.map((it) => this.failures.get(it)).find(Boolean);
    return check ? named(check) : null;
  }

  bodyEnded(): void {
    for (const check of this.open)
      check.outlivedBody = check.phase === 'body' && check.matcher !== null && check.state === 'pending';
  }

  finish(): Check[] {
    for (const check of this.open) this.close(check);
    return [...this.merged.values()];
  }

  private settle(check: Check, failure: { stack: string } | undefined): void {
    check.state = failure ? 'failed' : 'passed';
    if (failure && !check.nested) [this.hasFailure, this.hasOracleFailed] = [true, !!check.oracle];
    check.stack = failure?.stack.slice(-4_000) ?? '';
    check.first = check.last = this.timeline.tick();
    const since = this.endedAt.get(check.at) ?? 0;
    check.emptyLists = [...this.emptyAt].filter(([, order]) => order > since).map(([place]) => place);
    this.endedAt.set(check.at, check.last);
    if (!check.floating) this.close(check);
  }

  private close(check: Check): void {
    if (!this.open.delete(check)) return;
    if (this.merged.size >= MOST_SUBJECTS) check.subject = null;
    const { at, matcher, negated, phase, state, floating, outlivedBody, nested, subjectKind, subject } = check;
    const key = [
      at.file,
      at.line,
      at.column,
      matcher,
      negated,
      phase,
      state,
      floating,
      outlivedBody,
      nested,
      subjectKind,
      subject,
      check.annotations,
      JSON.stringify(check.emptyLists),
    ].join();
    const earlier = this.merged.get(key);
    if (!earlier) return void this.merged.set(key, { ...check });
    const isNew = (it: Place): boolean => !earlier.via?.some((other) => isSamePlace(it, other));
    const more = earlier.via === check.via ? [] : (check.via ?? []).filter(isNew);
    Object.assign(earlier, { last: check.last, times: earlier.times + 1 });
    if (more.length > 0) earlier.via = [...(earlier.via ?? []), ...more];
  }
}
