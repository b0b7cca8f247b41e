// An attempt's steps. The runner keeps them, so they outlive a worker that crashes.
import type { StepBegin, StepEnd } from '../internals/ipc';
import type { Heard, Trail, TrailStep } from '../messages';

const MOST_STEPS = 100;
const LONGEST_TITLE = 20_000;

/** As opposed to Playwright's own fixtures and hooks. */
export const isOfTheTest = ({ category, location }: StepBegin): boolean =>
  /^(pw:api|expect|test\.step)$/.test(category) && location !== undefined;

export class Steps {
  private readonly kept = new Map<string, TrailStep & { startedAt: number }>();
  private dropped = 0;
  /** For each assertion that is trying again and again, the latest of each step within it. */
  private readonly tries = new Map<string, Map<string, string>>();
  private readonly nextTries = new Map<string, string>();

  began(step: StepBegin): void {
    if (!isOfTheTest(step)) return;
    const { stepId: id, location: at, wallTime: startedAt } = step;
    const depth = (this.kept.get(step.parentStepId ?? '')?.depth ?? -1) + 1;
    const title = `${step.title} ${step.subtitle ?? ''}`.slice(0, LONGEST_TITLE);
    const [tries, key] = [this.tries.get(step.parentStepId ?? ''), `${at!.line} ${title}`];
    const earlier = tries?.get(key);
    if (earlier) {
      this.kept.delete(earlier);
      this.nextTries.set(earlier, id);
    }
    tries?.set(key, id);
    if (step.category === 'expect') this.tries.set(id, new Map());
    this.kept.set(id, { id, title, depth, at: at!, startedAt });
    if (this.kept.size > MOST_STEPS * 2) this.dropped += Number(this.kept.delete(this.kept.keys().next().value!));
  }

  ended({ stepId, wallTime, error }: StepEnd): void {
    const step = this.kept.get(stepId);
    this.tries.delete(stepId);
    if (step)
      Object.assign(step, { durationMs: Math.max(0, Math.round(wallTime - step.startedAt)) || 0, failed: !!error });
  }

  /** Up to the step that failed, where hooks went on after it. */
  finish(heard: Heard | undefined): Trail {
    const all = [...this.kept.values()];
    const end = all.findIndex(({ id }) => id === heard?.lastStep) + 1 || all.length;
    const start = Math.max(0, end - MOST_STEPS);
    for (const happening of [...(heard?.requests ?? []), ...(heard?.complaints ?? [])])
      happening.step &&= this.latestTryOf(happening.step);
    return { steps: all.slice(start, end), stepsLeftOut: this.dropped + start, heard };
  }

  /** Only that one is kept, so it stands for what the earlier ones caused too. */
  private latestTryOf(id: string): string {
    while (this.nextTries.has(id)) id = this.nextTries.get(id)!;
    return id;
  }
}
