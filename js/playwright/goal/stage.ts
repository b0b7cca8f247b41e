// The page of one goal, and the steps that are taken on it. Recording and replay take them in the same way.
import type { Dialog, FrameLocator, Locator, Page } from '@playwright/test';
import { now, sleep } from '../../time';
import { selectorOf } from '../internals/connection';
import type { Host } from '../hosts';

/** Each method of a locator with its arguments. The core has checked them. */
export type Calls = [string, unknown[]][];

export interface Step {
  action: 'click' | 'fill' | 'select' | 'check' | 'uncheck' | 'press' | 'scroll';
  calls: Calls;
  value: string;
  confirms: boolean;
  place: [number, number];
}

/** Time for what a scroll brings in to be asked for. */
const AFTER_A_SCROLL_MS = 300;

export function locate(from: Pick<Page, 'locator'> | FrameLocator, calls: Calls): Locator {
  type Chain = Record<string, (...args: unknown[]) => Chain>;
  return calls.reduce(
    (chain, [method, args]) => chain[method]!(...args),
    from as unknown as Chain,
  ) as unknown as Locator;
}

export function originOf(address: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url?.origin === 'null' ? url.protocol : (url?.origin ?? '');
}

export class Stage {
  private readonly deadline: number;

  constructor(
    readonly page: Page,
    readonly origins: string[],
    private readonly host: Host | undefined,
    private readonly limits: { actionTimeout: number; timeoutMs?: number },
  ) {
    this.deadline = now() + (limits.timeoutMs ?? Infinity);
  }

  /** A document that the page made itself is of the page's origin. */
  isAtHome(address: string): boolean {
    return /^(about|blob|data|chrome-error):|^$/.test(address) || this.origins.includes(originOf(address));
  }

  /** As a hand-written step would have it, unless the goal's own time is shorter. */
  get timeout(): number | undefined {
    const left = Math.max(1, this.deadline - now());
    return left < (this.limits.actionTimeout || Infinity) ? Math.ceil(left) : undefined;
  }

  /** `agrees` answers a dialog of the browser's, where the test has no listener of its own for them. */
  async take(
    step: Step,
    file: string,
    timeout: number | undefined,
    agrees?: (message: string) => boolean,
  ): Promise<void> {
    const { page } = this;
    const locator = step.calls.length > 0 ? locate(page, step.calls) : undefined;
    if (locator) this.host?.placeNext(selectorOf(locator), { file, line: step.place[0], column: step.place[1] });
    const isHeard = [page, page.context()].some(
      (it) => (it as unknown as NodeJS.EventEmitter).listenerCount('dialog') > 0,
    );
    const answer = (dialog: Dialog): Promise<void> =>
      (dialog.type() === 'confirm' && agrees?.(dialog.message()) ? dialog.accept() : dialog.dismiss()).catch(() => {});
    if (agrees && !isHeard) page.on('dialog', answer);
    try {
      await this.act(step, locator, { timeout });
    } finally {
      if (agrees && !isHeard) page.off('dialog', answer);
    }
  }

  private async act(
    { action, value }: Step,
    locator: Locator | undefined,
    options: { timeout?: number },
  ): Promise<unknown> {
    const { page } = this;
    if (action === 'scroll') {
      await locator?.hover(options);
      await page.mouse.wheel(0, (value === 'up' ? -0.8 : 0.8) * (page.viewportSize()?.height ?? 720));
      return sleep(AFTER_A_SCROLL_MS);
    }
    if (!locator) return page.keyboard.press(value);
    if (action === 'select') return locator.selectOption(value, options);
    return action === 'fill' || action === 'press' ? locator[action](value, options) : locator[action](options);
  }
}
