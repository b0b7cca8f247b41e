// One load of one page.
import fs from 'node:fs';
import path from 'node:path';
import type { BrowserContext, Page, Request, Response } from '@playwright/test';
import { activity, type Activity, track } from '../page/activity';
import { noteHashListeners } from '../page/survey';
import { watchVitals } from '../page/vitals';
import { now, sleep, within } from '../time';
import { evaluate } from '../playwright/internals/connection';
import { Recorder } from './recorder';

interface Opened {
  /** Why it never began to show. */
  error?: string;
  url: string;
  status?: number;
  contentType?: string;
  /** Its `load` event came in time. */
  isLoaded: boolean;
  /** Its scripts let others run. */
  isResponsive: boolean;
  pending: string[];
}

const QUIET_MS = 300;
const MOST_ROUNDS = 3;
const LONGEST_SETTLING_MS = 5_000;
/** A timer that is set as the page loads often brings a banner, an error or the content itself. */
const TIMER_HORIZON_MS = 3_500;
const TIME_TO_RESPOND_MS = 10_000;

function vitalsScript(): string {
  const library = path.join(__dirname, '../page/web-vitals.js');
  return `if (window === top) (() => { ${fs.readFileSync(library, 'utf8')}\n;(${watchVitals})(webVitals); })();`;
}

export class Visit {
  readonly recorder: Recorder;
  /** The answer that the document which shows came in. */
  private response: Response | undefined;
  /** Where its redirects have led so far. */
  private asked: string | undefined;

  private constructor(
    readonly context: BrowserContext,
    readonly page: Page,
  ) {
    this.recorder = new Recorder(page);
    const isOfThePage = (request: Request): boolean =>
      request.isNavigationRequest() && request.frame() === page.mainFrame();
    page.on('request', (request) => isOfThePage(request) && (this.asked = request.url()));
    page.on('response', (response) => isOfThePage(response.request()) && (this.response = response));
    context.on('page', (popup) => void popup.close().catch(() => {}));
  }

  static async prepare(context: BrowserContext, measures: boolean): Promise<Visit> {
    await context.addInitScript(`(${track})();(${noteHashListeners})();${measures ? vitalsScript() : ''}`);
    return new Visit(context, await context.newPage());
  }

  async open(url: string, limitMs: number): Promise<Opened> {
    const { page, recorder } = this;
    const until = now() + limitMs;
    const left = (): number => Math.max(1, until - now());
    const describe = (isLoaded: boolean, isResponsive: boolean): Opened => ({
      url: this.asked ?? url,
      status: this.response?.status(),
      contentType: this.response?.headers()['content-type'],
      pending: [...recorder.pending].map((request) => request.url()),
      isLoaded,
      isResponsive,
    });
    try {
      await page.goto(url, { waitUntil: 'commit', timeout: left() });
    } catch (error) {
      return { ...describe(false, false), error: (error as Error).message };
    }
    const load = (): Promise<boolean> =>
      page.waitForLoadState('load', { timeout: left() }).then(
        () => true,
        () => false,
      );
    let isLoaded = await load();
    if (isLoaded) {
      await this.settle(Math.min(until, now() + LONGEST_SETTLING_MS));
      // A script may have gone on to another address meanwhile.
      isLoaded = await load();
    }
    const patience = isLoaded ? Math.min(TIME_TO_RESPOND_MS, left() + 1_000) : 1_000;
    const answer = await within(
      patience,
      page.evaluate('true').catch(() => !page.isClosed()),
    );
    // A script or a `<meta>` may have sent it on to an address that fails.
    if (page.url().startsWith('chrome-error:'))
      return { ...describe(false, false), error: 'it went on to an error page' };
    return { ...describe(isLoaded, answer === true), ...(page.url().startsWith('http') && { url: page.url() }) };
  }

  async close(): Promise<void> {
    await within(
      TIME_TO_RESPOND_MS,
      this.context.close().catch(() => {}),
    );
  }

  /** An answer may set a timer of its own, so the timers are read again after one. */
  private async settle(until: number): Promise<void> {
    const { page, recorder } = this;
    for (
      let [rounds, readAt] = [0, 0];
      rounds < MOST_ROUNDS && recorder.stirredAt > readAt && now() < until;
      rounds++
    ) {
      readAt = now();
      const timers = evaluate<Activity>(page.mainFrame(), 'css=:root', activity, TIMER_HORIZON_MS);
      const due = (await within(until - now(), timers))?.due ?? 0;
      const earliest = now() + due + (due > 0 || rounds === 0 ? QUIET_MS : 0);
      const isBusy = (): boolean =>
        now() < earliest || recorder.pending.size > 0 || now() < recorder.stirredAt + QUIET_MS;
      while (now() < until && isBusy()) await sleep(20);
    }
  }
}
