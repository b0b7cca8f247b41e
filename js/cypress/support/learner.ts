// Reads what a query found, when the core says that this is new or stale.
import type { Need } from '../../page/questions';
import type { Read } from '../../page/read';
import type { Attempt } from './attempt';
import { Effects, fromPage, type Span } from './page';
import type { Call } from './use';

const MOST_ELEMENTS = 300;
const declined = new Set<string>();
const loadedAt = performance.now();
let spentMs = 0;

export class Learner {
  readonly effects = new Effects();
  private readonly learned: { call: Call; steps: Read[]; span?: Span }[] = [];

  constructor(private readonly attempt: Attempt) {}

  /** Its assertions have passed, and its action is still to come. */
  found(call: Call): void {
    const [key, started] = [JSON.stringify([call.stack[0], call.selector]), performance.now()];
    this.effects.listen(call.acts === true);
    if (declined.has(key)) return;
    const lesson = this.attempt.ask<Need[]>({ kind: 'worth-learning', call, spentMs, ageMs: started - loadedAt });
    if (!lesson) declined.add(key);
    const steps = lesson && fromPage<Read[]>((remote) => remote.read(lesson, MOST_ELEMENTS));
    if (steps?.every(({ paths }) => paths.length > 0))
      this.learned.push({ call, steps, span: call.acts ? this.effects.begin() : undefined });
    spentMs += performance.now() - started;
  }

  end(hasPassed: boolean): void {
    if (hasPassed && this.learned.length > 0)
      this.attempt.ask({ kind: 'learned', uses: this.learned, log: this.effects.log });
  }
}
