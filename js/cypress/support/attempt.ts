// What one attempt of one test did, from Cypress's events.
import type { Phase, Place } from '../../playwright/messages';
import type { Checked, Named } from '../messages';
import { type Command, cy, Cypress, type TestAttributes } from './cypress';
import { ask, placesIn } from './relay';

const MOST_STEPS = 200;
const ASSERTS = /^(should|and)$/;
/** Each fails unless what it names is there. */
const FINDS = /^(get|find|contains|first|last|eq|children|parent|filter|request)$/;

function phase(): Phase {
  const { type, hookName = '' } = cy.state('runnable') ?? {};
  return type !== 'hook' ? 'body' : hookName.startsWith('before') ? 'before' : 'after';
}

export const stackOf = (command: Command): string => command.get('userInvocationStack') ?? '';

export class Attempt {
  private readonly test: Named;
  private readonly retry: number;
  private readonly typed: string[] = [];
  private readonly checks: { stack: string; matcher: string; phase: Phase; hasFailed: boolean }[] = [];
  private readonly steps: { title: string; stack: string; failed: boolean; durationMs: number }[] = [];
  private wait: string | undefined;
  private startedAt = 0;

  constructor({ id, currentRetry = 0, invocationDetails: at }: TestAttributes, titles: string[]) {
    const line = at?.absoluteFile ? { file: at.absoluteFile, line: at.line ?? 1, column: at.column ?? 1 } : undefined;
    [this.test, this.retry] = [{ spec: Cypress.spec.relative, id, titles, line }, currentRetry];
    ask({ type: 'began', test: this.test, retry: this.retry });
  }

  ask<T>(question: object): T | null {
    return ask<T>({ type: 'locators', test: this.test, typed: this.typed, question });
  }

  commandBegan(command: Command): void {
    const [text] = command.get('args');
    this.startedAt = performance.now();
    if (command.get('name') === 'type' && typeof text === 'string') this.typed.push(text.replace(/\{\w+\}/g, ''));
  }

  commandEnded(command: Command, hasFailed: boolean): void {
    const [name, [first], stack] = [command.get('name'), command.get('args'), stackOf(command)];
    if (ASSERTS.test(name) || hasFailed) this.checks.push({ stack, matcher: name, phase: phase(), hasFailed });
    const forgives = name === 'request' && (first as { failOnStatusCode?: boolean })?.failOnStatusCode === false;
    const finds = (FINDS.test(name) && !forgives) || (name === 'wait' && typeof first !== 'number');
    if (phase() === 'body' && !/^(log|screenshot|as)$/.test(name)) this.wait = finds ? stack : undefined;
    const title = name === 'type' || typeof first !== 'string' ? name : `${name} ${first}`;
    this.steps.push({ title, stack, failed: hasFailed, durationMs: Math.round(performance.now() - this.startedAt) });
  }

  /** Chai's `expect` and `assert` are no commands, and show only in the log. */
  logged({ name, state }: { name?: string; state?: string }): void {
    if (name !== 'assert' || state === 'failed') return;
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = 60;
    this.checks.push({ stack: new Error().stack ?? '', matcher: 'expect', phase: phase(), hasFailed: false });
    Error.stackTraceLimit = limit;
  }

  end({ state = '', duration = 0, retries = 0, err }: TestAttributes): void {
    const shown = this.steps.slice(-MOST_STEPS);
    placesIn(...[...this.checks, ...shown].map(({ stack }) => stack));
    const placeOf = (stack: string): Place | undefined => placesIn(stack)[0]![0];
    const start = { file: this.test.line?.file ?? this.test.spec, line: 1, column: 1 };
    const checks = new Map<string, Checked>();
    for (const { stack, matcher, phase, hasFailed } of this.checks) {
      // A `should` is in the log too, from no line of the project's.
      if (matcher === 'expect' && !placeOf(stack) && this.checks.some((it) => it.matcher !== 'expect')) continue;
      const blank = {
        at: placeOf(stack) ?? start,
        matcher,
        phase,
        nested: false,
        passed: 0,
        failed: 0,
        endsFailed: false,
      };
      const key = JSON.stringify(blank);
      const tally = checks.get(key) ?? checks.set(key, blank).get(key)!;
      tally[hasFailed ? 'failed' : 'passed']++;
      tally.endsFailed = hasFailed;
    }
    const at = placeOf(err?.stack ?? '') ?? placeOf(shown.findLast((it) => it.failed)?.stack ?? '');
    const steps = shown.map(({ stack, ...step }, id) => ({
      ...step,
      id: String(id),
      depth: 0,
      at: placeOf(stack) ?? start,
    }));
    ask({
      type: 'ended',
      test: this.test,
      retry: this.retry,
      status: state,
      retriable: state === 'failed' && this.retry < retries,
      durationMs: Math.round(duration),
      error:
        state === 'failed'
          ? { types: [err?.name ?? 'Error'], message: `${err?.name}: ${err?.message}`, at }
          : undefined,
      checks: [...checks.values()],
      waits: this.wait === undefined ? [] : [placeOf(this.wait) ?? start],
      typed: this.typed,
      trail: { steps, stepsLeftOut: this.steps.length - shown.length },
    });
  }
}
