// Reads what a locator found, when the core says that this is new or stale. The test's calls go on unchanged.
import type { Frame } from '@playwright/test';
import type { Read } from '../../page/read';
import { now, sleep, within } from '../../time';
import { lendTime } from '../internals/clock';
import type { Params } from '../internals/connection';
import type { Span } from './effects';
import { acts, callOf, type Handler, readAt, type Scene, type Use } from './use';

/** What to read for each step of a locator. */
type Lesson = { selector: string; wants: 'paths' | 'page' }[];

/** A page that takes longer to read is busy or blocked, and the test must not wait for it. */
const LONGEST_READ_MS = 500;
const POLL_MS = 30;
const MOST_ELEMENTS = 300;

/** The uses that this worker need not ask about again. */
const declined = new Set<string>();
let spentMs = 0;
/** Not the start of the process, which may have waited for minutes as a spare. */
let firstUseAt: number | undefined;

export class Learner implements Handler {
  busy: Promise<unknown> | undefined;
  private readonly asked = new Set<string>();
  private readonly learned: { call: object; steps: Read[]; span?: Span }[] = [];

  constructor(private readonly scene: Scene) {}

  handle(use: Use): Promise<Params> {
    const lesson = this.lessonFor(use);
    if (lesson || this.scene.effects.wantsMessages)
      return acts(use.message) ? this.act(use, lesson) : this.check(use, lesson);
    if (acts(use.message)) this.scene.effects.close();
    return use.send();
  }

  end(passed: boolean): void {
    if (passed && this.learned.length > 0)
      this.scene.ask({ kind: 'learned', uses: this.learned, log: this.scene.effects.log });
  }

  private lessonFor(use: Use): Lesson | null {
    const [at] = use.message.stack;
    const key = `${at?.file}:${at?.line}:${at?.column} ${use.selector}`;
    if (declined.has(key) || this.asked.has(key)) return null;
    const started = now();
    const lesson = this.scene.ask<Lesson | null>({
      kind: 'worth-learning',
      call: callOf(use),
      spentMs,
      ageMs: started - (firstUseAt ??= started),
    });
    lendTime(this.scene.info, now() - started);
    (lesson ? this.asked : declined).add(key);
    return lesson;
  }

  /** An action may take its element away, so the page is read first. */
  private async act(use: Use, lesson: Lesson | null): Promise<Params> {
    const { effects } = this.scene;
    const first = this.read(use.frame, lesson);
    this.busy = first;
    let steps = await first;
    this.busy = undefined;
    effects.close();
    if (!lesson) return use.send();

    const span = effects.begin(use.frame, []);
    const sent = use.send();
    let isOver = false;
    void sent.catch(() => {}).finally(() => (isOver = true));
    // Playwright is waiting for the element. Looking more often than it does, we mostly see it first.
    const keepLooking = async (): Promise<void> => {
      for (let pause = POLL_MS; !steps && !isOver; pause *= 1.1) {
        await sleep(pause);
        const later = isOver ? undefined : await stepsOf(use.frame, lesson);
        if (!isOver) steps = later;
      }
    };
    void keepLooking();
    const result = await sent;
    span.messagesBefore = steps?.at(-1)?.page?.messages ?? [];
    if (steps) this.learned.push({ call: callOf(use), steps, span });
    return result;
  }

  private async check(use: Use, lesson: Lesson | null): Promise<Params> {
    const result = await use.send();
    // Up to 1.60 a failed assertion is an answer, not an error.
    if (result?.matches === use.message.params.isNot && use.message.method === 'expect') return result;
    const steps = await this.read(use.frame, lesson);
    if (steps) this.learned.push({ call: callOf(use), steps });
    return result;
  }

  /** Also takes the page's messages, where an earlier action waits for them. */
  private async read(frame: Frame, lesson: Lesson | null): Promise<Read[] | undefined> {
    const { effects, info } = this.scene;
    const [started, takeBack] = [now(), lendTime(info, LONGEST_READ_MS)];
    const work = async (): Promise<Read[] | undefined> => {
      const steps = lesson ? await stepsOf(frame, lesson) : undefined;
      const isMain = lesson?.filter(({ wants }) => wants === 'page').length === 1;
      if (effects.wantsMessages)
        effects.heard(
          ((isMain && steps?.at(-1)) || (await readAt(frame, 'html', { wants: 'messages' })))?.page?.messages,
        );
      return steps;
    };
    const steps = await within(LONGEST_READ_MS, work());
    spentMs += now() - started;
    takeBack(LONGEST_READ_MS - (now() - started));
    return steps;
  }
}

/** Undefined unless each step finds something. */
async function stepsOf(frame: Frame, lesson: Lesson): Promise<Read[] | undefined> {
  const reads = lesson.map(({ selector, wants }) => readAt(frame, selector, { wants, most: MOST_ELEMENTS }));
  const steps = await Promise.all(reads);
  return steps.every((step): step is Read => Boolean(step?.paths.length)) ? steps : undefined;
}
