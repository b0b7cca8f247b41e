// Starts Playwright's workers with our preload, and hears each before any reporter does.
import childProcess, { type ChildProcess, type ForkOptions } from 'node:child_process';
import path from 'node:path';
import { packageFolder } from '../../addon';
import { Steps } from '../evidence/steps';
import { dispatchIn } from '../internals/ipc';
import { playwrightFolder } from '../internals/modules';
import { type Job, overhearJobs } from '../internals/worker-process';
import type { Heard, Seen, Trail, Word } from '../messages';
import { thrown } from '../thrown';
import type { Fork, SpareWorkers } from './spare-workers';

const { fork } = childProcess;

export const forkWorker: Fork = (entry, options, ours) =>
  fork(entry, {
    ...options,
    execArgv: [
      '--require',
      path.join(packageFolder, 'dist/playwright/preload.js'),
      ...(options.execArgv ?? process.execArgv),
    ],
    env: { ...(options.env ?? process.env), ...ours, TRUEGREEN_WORKER: '1' },
  });

interface Overheard {
  sent: Word | null;
  seen: Seen | null;
  typed: string[];
  durationMs: number;
  steps?: Steps;
  heard?: Heard;
}

const nothing = (): Overheard => ({ sent: null, seen: null, typed: [], durationMs: 0 });

export class Workers {
  /** Whether a worker has been started in a way that we could join. */
  areHeard = false;
  keepsSteps = false;
  /** The job that each test was part of, by its key. Kept only after `keepJobs`. */
  readonly jobs = new Map<string, { job: Job; child: ChildProcess }>();
  private exits: Map<ChildProcess, Promise<unknown>> | undefined;
  private readonly heard = new Map<string, Overheard>();

  constructor(
    private readonly variables: () => Record<string, string>,
    private readonly spares?: SpareWorkers,
  ) {}

  joinForks(): void {
    childProcess.fork = ((entry: string, ...rest: [ForkOptions?]) => {
      const [options = {}] = rest;
      if (!String(entry).startsWith(playwrightFolder()) || Array.isArray(options)) return fork(entry, ...(rest as []));
      const child = this.spares?.take(entry, options) ?? forkWorker(entry, options, this.variables());
      this.listen(child);
      if (this.exits) this.overhear(child, entry, options);
      return child;
    }) as typeof fork;
  }

  keepJobs(): void {
    this.exits = new Map();
  }

  exitOfAllBut(child: ChildProcess): Promise<unknown> {
    return Promise.all([...(this.exits ?? [])].flatMap(([other, exit]) => (other === child ? [] : [exit])));
  }

  /** A failure there is expected, so Playwright need not describe the page. */
  forkLike({ entry, options }: Job): ChildProcess {
    const child = forkWorker(entry, options, { ...this.variables(), PLAYWRIGHT_NO_COPY_PROMPT: '1' });
    this.listen(child);
    return child;
  }

  private overhear(child: ChildProcess, entry: string, options: ForkOptions): void {
    this.exits!.set(child, new Promise((resolve) => child.once('exit', resolve)));
    overhearJobs(child, entry, options, (job) =>
      job.entries.forEach(({ testId }) => this.jobs.set(testId, { job, child })),
    );
  }

  /** What was heard of a test's latest attempt. */
  take(key: string): Omit<Overheard, 'steps' | 'heard'> & { trail?: Trail } {
    const { steps, heard, ...rest } = this.heard.get(key) ?? nothing();
    this.heard.delete(key);
    return { ...rest, trail: steps?.finish(heard) };
  }

  private listen(child: ChildProcess): void {
    this.areHeard = true;
    let current = nothing();
    child.on('message', (message) => {
      const dispatch = dispatchIn(message);
      if (dispatch?.method === 'testBegin') {
        this.heard.set(dispatch.params.testId, (current = nothing()));
        if (this.keepsSteps) current.steps = new Steps();
      } else if (dispatch?.method === 'stepBegin') {
        current.steps?.began(dispatch.params);
      } else if (dispatch?.method === 'stepEnd') {
        current.steps?.ended(dispatch.params);
      } else if (dispatch?.method === 'truegreenTyped') {
        current.typed.push(dispatch.params.value);
      } else if (dispatch?.method === 'testEnd') {
        const { status, expectedStatus, errors, duration, truegreen } = dispatch.params;
        current.sent = { status, expected: expectedStatus, errors: errors.map(thrown) };
        current.seen = truegreen ?? null;
        current.heard = dispatch.params.truegreenHeard;
        current.durationMs = Math.max(0, Math.round(duration)) || 0;
      }
    });
  }
}
