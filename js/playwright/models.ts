// The calls to a model for one goal or one broken locator. The supervisor makes them, and keeps the budgets.
import type { Problem } from '../addon';
import { sleep } from '../time';

/** A goal could not be worked out or replayed, which says nothing of the app. The core knows it by its name. */
export class GoalError extends Error {
  override name = 'GoalError';

  constructor(readonly problem: Problem) {
    super(`${problem.message}\n${problem.help}`);
  }
}

export function unwrap<T>(result: unknown): T {
  const { Ok, Err } = (result ?? {}) as { Ok?: T; Err?: Problem };
  if (Ok !== undefined) return Ok;
  throw new GoalError(Err ?? { code: 'interrupted', message: 'The run has ended.', help: 'Run again.' });
}

export type AskSupervisor = (question: object) => unknown;

export interface Decision {
  /** Null for a reply that was not valid. */
  action: string | null;
  target: string;
  why: string;
}

const POLL_MS = 20;

export class Errand {
  /** The most bytes of a prompt. */
  readonly room: number;
  private readonly id: number;

  constructor(
    private readonly ask: AskSupervisor,
    terms: { about: string; isGoal: boolean; maxActions?: number; timeoutMs?: number },
  ) {
    ({ id: this.id, room: this.room } = unwrap<{ id: number; room: number }>(ask({ kind: 'begin', ...terms })));
  }

  /** The worker stays free meanwhile, since the test's routes and listeners need it. */
  async consult(choice: object): Promise<string> {
    unwrap(this.ask({ kind: 'ask', id: this.id, choice }));
    for (;;) {
      const reply = unwrap<string | null>(this.ask({ kind: 'poll', id: this.id }));
      if (reply !== null) return reply;
      await sleep(POLL_MS);
    }
  }

  /** Throws if the decision `acts`, and the budget has no room for that. */
  decided({ action, target, why }: Decision, acts: boolean): void {
    unwrap(this.ask({ kind: 'decided', id: this.id, action, target, why, acts }));
  }
}
