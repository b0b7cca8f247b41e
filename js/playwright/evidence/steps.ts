// An attempt's steps. The runner keeps them, so they outlive a worker that crashes.
import type { StepBegin, StepEnd } from '../internals/ipc';
import type { TrailStep } from '../messages';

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

  began(step: StepBegin): void {
    if (!isOfTheTest(step)) return;
    const { stepId: id, location: at, wallTime: startedAt } = step;
    const depth = (this.kept.get(step.parentStepId ?? '')?.depth ?? -1) + 1;
    const title = `${step.title} ${step.subtitle ?? ''}`.slice(0, LONGEST_TITLE);
    const [tries, key] = [this.tries.get(step.parentStepId ?? ''), `${at!.line} ${title}`];
    this.kept.delete(tries?.get(key) ?? '');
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

  /** Up to `last`, where hooks went on after a failure. */
  finish(last: string | undefined): { steps: TrailStep[]; stepsLeftOut: number } {
    const all = [...this.kept.values()];
    const end = all.findIndex(({ id }) => id === last) + 1 || all.length;
    const start = Math.max(0, end - MOST_STEPS);
    return { steps: all.slice(start, end), stepsLeftOut: this.dropped + start };
  }
}
