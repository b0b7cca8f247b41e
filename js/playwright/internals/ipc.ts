// What Playwright's workers send to its runner. Nobody's reporter has touched it yet.
import type { Heard, Place, Seen } from '../messages';

interface SentError {
  message?: string;
  stack?: string;
}

export interface TestEnd {
  testId: string;
  status: string;
  expectedStatus: string;
  duration: number;
  errors: SentError[];
  /** Added by our half in the worker. */
  truegreen?: Seen;
  truegreenHeard?: Heard;
}

export interface StepBegin {
  stepId: string;
  parentStepId?: string;
  category: string;
  title: string;
  /** Since 1.63. Before, the title had the locator. */
  subtitle?: string;
  location?: Place;
  wallTime: number;
}

export interface StepEnd {
  stepId: string;
  wallTime: number;
  error?: object;
  suggestedRebaseline?: string;
}

export type Dispatch =
  | { method: 'testBegin'; params: { testId: string } }
  | { method: 'testEnd'; params: TestEnd }
  | { method: 'stepBegin'; params: StepBegin }
  | { method: 'stepEnd'; params: StepEnd }
  | { method: 'stdOut' | 'stdErr'; params: { text?: string; buffer?: string } }
  | { method: 'done'; params: { fatalErrors: SentError[] } }
  /** Ours. It travels at once, so that a value is known even if its worker then crashes. */
  | { method: 'truegreenTyped'; params: { value: string } };

/** Ours. It gives a spare worker its run, ahead of all that Playwright sends. */
export interface Adoption {
  method: 'truegreenAdopt';
  params: { address: string; changes: Record<string, string | null> };
}

export function dispatchIn(message: unknown): Dispatch | undefined {
  const { method, params } = (message ?? {}) as { method?: string; params?: Dispatch };
  return method === '__dispatch__' ? params : undefined;
}

const STAGES = { 'Before Hooks': 'before', 'After Hooks': 'after', 'Worker Cleanup': 'closing' } as const;

/** The part of a test that begins with this message, if one does. */
export function stageBegunBy({ method, params }: Dispatch): 'before' | 'after' | 'closing' | undefined {
  const isOutermost = method === 'stepBegin' && params.category === 'hook' && params.parentStepId === undefined;
  return isOutermost ? STAGES[params.title as keyof typeof STAGES] : undefined;
}

/** Replaces the variables that this worker will say it has set. */
export function reportVariables(changes: () => object): void {
  const send = process.send!.bind(process) as (message: unknown, ...rest: unknown[]) => boolean;
  process.send = (message: { method?: string; params?: unknown }, ...rest: unknown[]) => {
    if (message?.method === '__env_produced__') message.params = Object.entries(changes());
    return send(message, ...rest);
  };
}

export const asMessage = (dispatch: Dispatch): object => ({ method: '__dispatch__', params: dispatch });
