// Assertions on a control. They retry for the time that `expect` has.
import type { ExpectMatcherState, MatcherReturnType } from '@playwright/test';
import { NamedControl, retry } from './control';
import type { ControlState } from './types';

export interface Waiting {
  timeout?: number;
}

function named(control: unknown): NamedControl {
  if (control instanceof NamedControl) return control;
  throw new TypeError('This assertion takes a control from `target.controls()`.');
}

function result(
  { isNot }: ExpectMatcherState,
  control: NamedControl,
  pass: boolean,
  expected: string,
  received: string,
): MatcherReturnType {
  return {
    pass,
    message: () =>
      `The control "${control.name}"\n\nExpected: ${isNot ? 'not ' : ''}${expected}\nReceived: ${received}`,
  };
}

export async function presence(
  state: ExpectMatcherState,
  subject: unknown,
  wantsShown: boolean,
  { timeout }: Waiting = {},
): Promise<MatcherReturnType> {
  const [control, holds] = [named(subject), (count: number): boolean => count > 0 === wantsShown];
  const count = await retry(
    timeout ?? state.timeout,
    () => control.handle.count(),
    (it) => holds(it) !== state.isNot,
  );
  const word = (isShown: boolean): string => (isShown ? 'shown' : 'gone');
  return result(
    state,
    control,
    count === undefined ? state.isNot : holds(count),
    word(wantsShown),
    count === undefined ? 'changing' : word(count > 0),
  );
}

/** Also under `not`, the control has to be there. */
async function reading<T>(
  state: ExpectMatcherState,
  subject: unknown,
  read: (control: NamedControl) => Promise<T>,
  holds: (value: T) => boolean,
  expected: string,
  { timeout }: Waiting,
): Promise<MatcherReturnType> {
  const control = named(subject);
  const value = await control.withOne(
    () => read(control),
    (it) => holds(it) !== state.isNot,
    timeout ?? state.timeout,
  );
  return result(state, control, holds(value), expected, JSON.stringify(value));
}

export function text(
  state: ExpectMatcherState,
  subject: unknown,
  expected: string | RegExp,
  waiting: Waiting = {},
): Promise<MatcherReturnType> {
  const tidy = (it: string): string => it.replace(/\s+/g, ' ').trim();
  const holds = (it: string): boolean =>
    typeof expected === 'string' ? tidy(it) === tidy(expected) : tidy(it).search(expected) >= 0;
  return reading(
    state,
    subject,
    ({ handle }) => handle.text(),
    holds,
    typeof expected === 'string' ? JSON.stringify(expected) : String(expected),
    waiting,
  );
}

export function states(
  state: ExpectMatcherState,
  subject: unknown,
  expected: ControlState & { invalid?: boolean },
  waiting: Waiting = {},
): Promise<MatcherReturnType> {
  const names = Object.keys(expected) as (keyof typeof expected)[];
  if (names.length === 0 || names.some((it) => !/^(checked|enabled|selected|focused|invalid)$/.test(it)))
    throw new TypeError('toHaveState takes one or more of checked, enabled, selected and focused.');
  const read = async ({ handle }: NamedControl): Promise<typeof expected> =>
    Object.fromEntries(await Promise.all(names.map(async (name) => [name, await handle.is(name)])));
  return reading(
    state,
    subject,
    read,
    (it) => names.every((name) => it[name] === expected[name]),
    JSON.stringify(expected),
    waiting,
  );
}
