// Controls, which wait and retry in the same way on every target.
import { now, sleep } from '../../time';
import { deviceHost } from '../hosts';
import { isOfAnElement } from './appium';
import { ControlError, type Handle, type Surface } from './surface';
import type { Bounds, Control, ControlMap, Target } from './types';

const POLL_MS = 100;

export type Step = <T>(title: string, body: () => Promise<T>) => Promise<T>;

/** Gives the last answer, which is undefined if the screen changed under each try. */
export async function retry<T>(
  timeoutMs: number,
  work: () => Promise<T>,
  isDone: (answer: T) => boolean,
): Promise<T | undefined> {
  for (const deadline = now() + timeoutMs; ; await sleep(POLL_MS)) {
    const answer = await work().then(
      (value) => ({ value }),
      (error: unknown) => (isOfAnElement(error) ? undefined : Promise.reject(error)),
    );
    if ((answer && isDone(answer.value)) || now() >= deadline) return answer?.value;
  }
}

export class NamedControl implements Control {
  constructor(
    readonly name: string,
    private readonly map: ControlMap,
    readonly handle: Handle,
    private readonly timeoutMs: number,
    private readonly step: Step,
  ) {}

  tap(): Promise<void> {
    return this.step(`Tap ${this.name}`, () => this.withOne(() => this.handle.tap()));
  }

  fill(text: string): Promise<void> {
    deviceHost.get()?.typed(text);
    return this.step(`Fill ${this.name}`, () => this.withOne(() => this.handle.fill(text)));
  }

  bounds(): Promise<Bounds> {
    return this.withOne(() => this.handle.bounds());
  }

  async isVisible(): Promise<boolean> {
    return !!(await retry(
      this.timeoutMs,
      () => this.handle.count(),
      () => true,
    ));
  }

  /** Works on the one that is shown, until `isDone`. */
  async withOne<T>(
    work: () => Promise<T>,
    isDone: (value: T) => boolean = () => true,
    timeoutMs = this.timeoutMs,
  ): Promise<T> {
    const once = async (): Promise<number | { value: T }> => {
      const count = await this.handle.count();
      return count === 1 ? { value: await work() } : count;
    };
    const last = await retry(timeoutMs, once, (it) => typeof it === 'object' && isDone(it.value));
    if (typeof last === 'object') return last.value;
    const what = last === undefined ? 'could not be used' : last === 0 ? 'was not found' : `matched ${last} controls`;
    throw new ControlError(`"${this.name}" ${what} in ${timeoutMs} ms. It is mapped as ${JSON.stringify(this.map)}.`);
  }
}

export function targetOn(surface: Surface, timeoutMs: number, step: Step): Target {
  const { name, page, keyboard, viewport, foreground } = surface;
  const asStep =
    <Args extends unknown[]>(title: string, act: (...args: Args) => Promise<unknown>) =>
    (...args: Args): Promise<void> =>
      step([title, ...args].join(' '), async () => void (await act(...args)));
  const control = ([key, map]: [string, ControlMap]): [string, Control] => [
    key,
    new NamedControl(key, map, surface.handle(map, key), timeoutMs, step),
  ];
  return {
    name,
    page,
    viewport,
    foreground,
    controls: (maps) => Object.fromEntries(Object.entries<ControlMap>(maps).map(control)) as never,
    touch: asStep('Touch', surface.touch),
    back: asStep('Go back', surface.back),
    scroll: asStep('Scroll', surface.scroll),
    keyboard: {
      isShown: keyboard.isShown,
      press: asStep('Press', keyboard.press),
      hide: asStep('Hide the keyboard', keyboard.hide),
    },
    terminate: asStep('Terminate', surface.terminate),
    activate: asStep('Activate', surface.activate),
    fingerprint: asStep('Fingerprint', surface.fingerprint),
  };
}
