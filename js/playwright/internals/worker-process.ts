// Starts further workers as Playwright started its own, and gives them tests as its dispatcher would.
import type { ChildProcess, ForkOptions } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import type { TestCase } from '@playwright/test/reporter';
import { dispatchIn, stageBegunBy } from './ipc';

interface Init {
  method: '__init__';
  params: { runnerParams: { workerIndex: number; parallelIndex: number; artifactsDir: string } };
}

interface Entry {
  testId: string;
}

/** One file's tests, as they were sent to a worker. */
export interface Job {
  entry: string;
  options: ForkOptions;
  init: Init;
  file: string;
  entries: Entry[];
}

/** Tells of each job that Playwright gives this worker. */
export function overhearJobs(
  child: ChildProcess,
  entry: string,
  options: ForkOptions,
  onJob: (job: Job) => void,
): void {
  const send = child.send.bind(child) as (...args: unknown[]) => boolean;
  let init: Init | undefined;
  child.send = (message: Init | { method: string; params?: { method?: string; params: Job } }, ...rest: unknown[]) => {
    if (message.method === '__init__') init = message as Init;
    else if (init && dispatchIn(message)?.method === ('runTestGroup' as string))
      onJob({ ...(message.params as { params: Job }).params, entry, options, init });
    return send(message, ...rest);
  };
}

/** Playwright takes a worker to be still going until `until` has ended, and so starts no teardown meanwhile. */
export function delayExit(child: ChildProcess, until: () => Promise<void>): void {
  // Otherwise it gives up on that worker after five minutes.
  process.env.PWTEST_CHILD_PROCESS_TIMEOUT = String(2 ** 31 - 1e6);
  const emit = child.emit.bind(child) as (...args: unknown[]) => boolean;
  child.emit = (event: string, ...args: unknown[]) => {
    if (event !== 'exit') return emit(event, ...args);
    void until().finally(() => emit(event, ...args));
    return true;
  };
}

type Internal = TestCase & { _workerHash?: string; _locks?: string[] };

/** Tests that share it can run in one worker. */
export const workerKindOf = (test: TestCase): string => (test as Internal)._workerHash ?? test.id;

export const holdsLocks = (test: TestCase): boolean => Boolean((test as Internal)._locks?.length);

/** The outermost group that was declared serial. */
export function chainOf(test: TestCase): object | undefined {
  let chain;
  for (let suite: typeof test.parent | undefined = test.parent; suite; suite = suite.parent)
    if ((suite as { _parallelMode?: string })._parallelMode === 'serial') chain = suite;
  return chain;
}

const TIME_TO_STOP_MS = 60_000;

export class OwnWorker {
  isNew = true;
  /** It has stopped, or has cleaned up after a failure. */
  isSpent = false;
  private readonly exited: Promise<void>;
  private readonly ready: Promise<void>;
  private readonly artifacts: string;
  private onDone: ((isSound: boolean) => void) | undefined;

  constructor(
    private readonly child: ChildProcess,
    { init }: Job,
    workerIndex: number,
    parallelIndex: number,
  ) {
    const like = init.params.runnerParams;
    this.artifacts = path.join(path.dirname(like.artifactsDir), `.playwright-artifacts-trial-${workerIndex}`);
    fs.mkdirSync(this.artifacts, { recursive: true });
    const runnerParams = { ...like, workerIndex, parallelIndex, artifactsDir: this.artifacts };
    [child.stdout, child.stderr].forEach((stream) => stream?.resume());
    this.exited = new Promise((resolve) => child.on('error', () => {}).once('exit', () => resolve()));
    void this.exited.then(() => this.finishJob(false));
    this.ready = new Promise((resolve) =>
      child.on('message', (message: { method?: string }) => {
        if (message.method !== 'ready') return this.hear(message);
        child.send({ ...init, params: { ...init.params, runnerParams } });
        resolve();
      }),
    );
  }

  /** Gives false if something went wrong outside the tests. */
  async run({ file, entries }: Job, keys: string[]): Promise<boolean> {
    const done = new Promise<boolean>((resolve) => (this.onDone = resolve));
    await Promise.race([this.ready, this.exited]);
    if (!this.child.connected) return !(this.isSpent = true);
    const params = { file, entries: entries.filter(({ testId }) => keys.includes(testId)) };
    this.child.send({ method: '__dispatch__', params: { id: 1, method: 'runTestGroup', params } });
    return done.finally(() => (this.isNew = false));
  }

  async stop(): Promise<void> {
    const timer = setTimeout(() => this.child.kill('SIGKILL'), TIME_TO_STOP_MS);
    await Promise.race([this.ready, this.exited]);
    if (this.child.connected) this.child.send({ method: '__stop__' });
    await this.exited;
    clearTimeout(timer);
    fs.rmSync(this.artifacts, { recursive: true, force: true });
  }

  private hear(message: unknown): void {
    const dispatch = dispatchIn(message);
    if (dispatch && stageBegunBy(dispatch) === 'closing') this.isSpent = true;
    if (dispatch?.method === 'done') this.finishJob(dispatch.params.fatalErrors.length === 0);
  }

  private finishJob(isSound: boolean): void {
    this.isSpent ||= !isSound;
    this.onDone?.(isSound);
  }
}
