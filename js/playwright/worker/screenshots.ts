// Pictures the pages of an attempt that failed. The supervisor masks each before it is stored.
import type { BrowserContext, Frame, Page } from '@playwright/test';
import { readShown } from '../../page/shown';
import { listenToContexts } from '../internals/api-calls';
import { lendTime, now, within } from '../internals/clock';
import { asBytes, evaluate, sendOwn } from '../internals/connection';
import type { Handle } from '../internals/exits';
import { afterBody } from '../internals/test-info';
import type { Link } from '../link';
import type { Attempt } from './attempt';

const MOST_PAGES = 3;
const TIME_TO_READ_MS = 2_000;
const TIME_TO_PICTURE_MS = 3_000;
const TIME_LENT_MS = 60_000;

export class Screenshots {
  private readonly contexts = new Set<BrowserContext>();
  private readonly taken = new Set<Page>();
  private attempt: Attempt | undefined;

  constructor(
    private readonly link: Link,
    private readonly masks: string[],
  ) {
    const opened = (context: BrowserContext): void => {
      this.contexts.add(context.on('close', () => this.contexts.delete(context)));
    };
    listenToContexts(opened, (context) => this.takeIfFailed([context]));
  }

  begin(attempt: Attempt | undefined): void {
    this.attempt = attempt;
    this.taken.clear();
    if (attempt) afterBody(attempt.info, () => this.takeIfFailed([...this.contexts]));
  }

  private async takeIfFailed(contexts: BrowserContext[]): Promise<void> {
    const { attempt, taken } = this;
    const { status, expectedStatus } = attempt?.info ?? {};
    if (!attempt || status === expectedStatus || (status !== 'failed' && status !== 'timedOut')) return;
    const [takeBack, started] = [lendTime(attempt.info, TIME_LENT_MS), now()];
    for (const page of contexts.flatMap((context) => context.pages()).toReversed()) {
      if (taken.has(page) || taken.size >= MOST_PAGES) continue;
      taken.add(page);
      if (!(await this.take(page, attempt, false))) await this.take(page, attempt, true);
    }
    takeBack(TIME_LENT_MS - (now() - started));
  }

  /** Gives false if it should be taken again. */
  private async take(page: Page, { info, typed }: Attempt, isLastTry: boolean): Promise<boolean> {
    const before = await this.read(page);
    const options = { type: 'png', scale: 'css', caret: 'initial' };
    const picture =
      before[0]?.shown && (await sendOwn(page, 'screenshot', options, TIME_TO_PICTURE_MS).catch(() => {}));
    const png = picture ? asBytes(picture.binary).toString('base64') : '';
    const shot = { png, before, after: picture ? await this.read(page) : before };
    // A page that hangs would hang again.
    const message = {
      type: 'screenshot',
      key: info.testId,
      attempt: info.retry,
      typed,
      shot,
      isLastTry: isLastTry || !picture,
    } as const;
    return this.link.ask(message) !== false;
  }

  /** The main frame comes first. */
  private async read(page: Page): Promise<{ shown?: object; box?: number[] }[]> {
    const shownIn = (frame: Frame): Promise<{ scale: number } | undefined> =>
      within(TIME_TO_READ_MS, evaluate(frame, 'xpath=/*', readShown, this.masks));
    const main = await shownIn(page.mainFrame());
    const inner = async (frame: Frame): Promise<{ shown?: object; box?: number[] }[]> => {
      const box = await within(
        TIME_TO_READ_MS,
        boxOf(frame).catch(() => undefined),
      );
      if (box === null || frame.isDetached()) return [];
      // With no box it stands for the whole page, which then cannot be masked.
      return [box ? { shown: await shownIn(frame), box: box.map((it) => it * main!.scale) } : {}];
    };
    const frames = main ? page.frames().filter((frame) => frame.parentFrame()) : [];
    return [{ shown: main }, ...(await Promise.all(frames.map(inner))).flat()];
  }
}

/** Null for one that is not shown. */
async function boxOf(frame: Frame): Promise<number[] | null> {
  const element = ((await sendOwn(frame, 'frameElement', {})).element as Handle<object>)._object;
  const box = (await sendOwn(element, 'boundingBox', {})).value as
    | Record<'x' | 'y' | 'width' | 'height', number>
    | undefined;
  return box ? [box.x, box.y, box.width, box.height] : null;
}
