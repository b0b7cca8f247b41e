// Gathers a worker's evidence: a trail of every attempt, and the pages of one that may need explaining.
import type { BrowserContext, Page } from '@playwright/test';
import { listenToContexts } from '../internals/api-calls';
import { now } from '../../time';
import { lendTime } from '../internals/clock';
import { asPartOfPlaywright } from '../internals/frames';
import type { StepBegin } from '../internals/ipc';
import { afterBody } from '../internals/test-info';
import type { Link } from '../../link';
import type { Heard } from '../messages';
import type { Attempt } from '../worker/attempt';
import { followCalls, followContext, Trail } from './trail';

const MOST_PAGES = 3;
const TIME_LENT_MS = 120_000;

export class Gatherer {
  private readonly contexts = new Set<BrowserContext>();
  private current: { attempt: Attempt; trail: Trail; taken: Set<Page> } | undefined;

  constructor(private readonly link: Link) {
    const trail = (): Trail | undefined => this.current?.trail;
    const opened = (context: BrowserContext): void => {
      this.contexts.add(context.on('close', () => this.contexts.delete(context)));
      followContext(context, trail);
    };
    listenToContexts(opened, async (context) => this.takeIfWanted(context.pages()));
    followCalls(trail, (page) => this.takeIfWanted([page as Page]));
  }

  begin(attempt: Attempt | undefined): void {
    this.current = attempt && { attempt, trail: new Trail(), taken: new Set() };
    if (!attempt) return;
    attempt.callLog = () => this.current?.trail.callLog() ?? [];
    afterBody(attempt.info, async () => this.bodyEnded());
  }

  stepBegan(step: StepBegin): void {
    this.current?.trail.began(step);
  }

  end(): Heard | undefined {
    const { current } = this;
    this.current = undefined;
    return current?.trail.finish();
  }

  private bodyEnded(): Promise<void> | undefined {
    if (this.current && this.hasFailed()) this.current.trail.isOver = true;
    return this.takeIfWanted([...this.contexts].flatMap((context) => context.pages()));
  }

  private hasFailed(): boolean {
    const { status, expectedStatus } = this.current?.attempt.info ?? {};
    return status !== expectedStatus && (status === 'failed' || status === 'timedOut');
  }

  private takeIfWanted(pages: Page[]): Promise<void> | undefined {
    const { current } = this;
    if (!current) return undefined;
    const { info, checks } = current.attempt;
    // A failed check in a passing test may have been swallowed.
    const isWanted = this.link.settings.surroundings.picturesPasses || checks.hasFailure;
    return this.hasFailed() || (isWanted && info.status === 'passed') ? this.take(pages, current) : undefined;
  }

  private async take(pages: Page[], { attempt, trail, taken }: NonNullable<Gatherer['current']>): Promise<void> {
    const [takeBack, started] = [lendTime(attempt.info, TIME_LENT_MS), now()];
    try {
      // A green run does not pay for loading these.
      const [{ shoot }, { look }] = asPartOfPlaywright(
        () => [require('./camera') as typeof import('./camera'), require('./look') as typeof import('./look')] as const,
      );
      const subject = trail.subject(attempt.checks.hasOracleFailed);
      const isSubjects = (page: Page): boolean => page === subject?.frame.page();
      const fresh = pages.filter((page) => !taken.has(page)).sort((a, b) => +isSubjects(a) - +isSubjects(b));
      // The supervisor takes the last for the one that matters.
      for (const page of trail.isOver && taken.size > 0 && attempt.phase === 'after' ? [] : fresh.slice(-MOST_PAGES)) {
        const send = async (isLastTry: boolean): Promise<unknown> => {
          const shot = await shoot(page, this.link.settings.surroundings.masks!);
          const isRead = page === fresh.at(-1) && shot.before[0]?.shown;
          const seen = isRead ? await look(page, isSubjects(page) ? subject : undefined) : {};
          return this.link.ask({
            type: 'screenshot',
            key: attempt.info.testId,
            attempt: attempt.info.retry,
            typed: attempt.typed,
            shot: { shot, url: page.url(), ...seen },
            // A page that hangs would hang again.
            isLastTry: isLastTry || !shot.png,
          });
        };
        if ((await send(false)) === false) await send(true);
      }
      fresh.forEach((page) => taken.add(page));
    } catch {
      // The pack then says that it has no picture. The test must not hear of it.
    } finally {
      takeBack(TIME_LENT_MS - (now() - started));
    }
  }
}
