// The runner's part in `prove`. Once the baseline has run, and before anything is torn down, it reruns the tests that the
// supervisor names, in workers of our own.
import type { ChildProcess } from 'node:child_process';
import type { FullConfig, Suite, TestCase } from '@playwright/test/reporter';
import { within } from '../../time';
import { webServersOf } from '../internals/suite';
import { chainOf, delayExit, holdsLocks, OwnWorker, workerKindOf } from '../internals/worker-process';
import type { Link } from '../../link';
import type { Ended, Grouped } from '../messages';
import { supportProjects } from './plan';
import type { Workers } from './workers';

type Next = { keys: string[]; needsNewWorker: boolean } | 'wait' | 'done';

/** A worker fixture may hold a port or an account, which a new worker needs back. */
const TIME_FOR_OTHERS_TO_STOP_MS = 30_000;

export class Trials {
  private readonly tests: Map<string, TestCase>;
  private readonly awaited: Set<TestCase>;
  private readonly running = new Set<OwnWorker>();
  private readonly idleLanes: (() => void)[] = [];
  private workerIndex = 0;
  private isInterrupted = false;

  constructor(
    private readonly link: Link,
    private readonly workers: Workers,
    private readonly config: FullConfig,
    root: Suite,
  ) {
    const support = supportProjects(config);
    const tests = root.suites.filter(({ title }) => !support.has(title)).flatMap((project) => project.allTests());
    this.awaited = new Set(tests.filter(({ expectedStatus }) => expectedStatus !== 'skipped'));
    this.tests = new Map([...this.awaited].map((test) => [test.id, test]));
  }

  ended(test: TestCase, workerIndex: number): void {
    this.workerIndex = Math.max(this.workerIndex, workerIndex);
    const last = this.awaited.delete(test) && this.awaited.size === 0 && this.workers.jobs.get(test.id)?.child;
    if (last) delayExit(last, () => this.runAll(last));
  }

  private async runAll(last: ChildProcess): Promise<void> {
    await within(TIME_FOR_OTHERS_TO_STOP_MS, this.workers.exitOfAllBut(last));
    const { config } = this;
    const servers = webServersOf(config, config.projects).map(({ url, port }) => url ?? `http://localhost:${port}`);
    const appUrls = [...servers, ...config.projects.flatMap(({ use }) => use.baseURL ?? [])];
    const lanes = Number(
      this.link.ask({ type: 'begin-trials', tests: this.grouped(), workers: config.workers, appUrls }),
    );
    const interrupt = (): void => {
      this.isInterrupted = true;
      this.running.forEach((worker) => void worker.stop());
    };
    process.on('SIGINT', interrupt);
    await Promise.all(Array.from({ length: lanes }, (_, lane) => this.runLane(lane)));
    process.off('SIGINT', interrupt);
  }

  private grouped(): Grouped[] {
    const numbers = new Map<object, number>();
    const numberOf = (group: object): number => numbers.get(group) ?? numbers.set(group, numbers.size).size - 1;
    return [...this.tests].flatMap(([key, test]) => {
      const [job, chain] = [this.workers.jobs.get(key)?.job, chainOf(test)];
      const isRationed = holdsLocks(test) || Boolean((test.parent.project() as { workers?: number }).workers);
      return job ? [{ key, job: numberOf(job), chain: chain ? numberOf(chain) : null, isRationed }] : [];
    });
  }

  private async runLane(lane: number): Promise<void> {
    let [worker, kind] = [undefined as OwnWorker | undefined, ''];
    const retire = async (): Promise<void> => {
      await worker?.stop();
      this.running.delete(worker!);
      worker = undefined;
    };
    while (!this.isInterrupted) {
      const next = (this.link.ask({ type: 'next-trial', lane }) ?? 'done') as Next;
      if (next === 'done') break;
      if (next === 'wait') {
        await new Promise<void>((resolve) => this.idleLanes.push(resolve));
        continue;
      }
      const { job } = this.workers.jobs.get(next.keys[0]!)!;
      const wanted = workerKindOf(this.tests.get(next.keys[0]!)!);
      if (next.needsNewWorker || wanted !== kind) await retire();
      kind = wanted;
      let [wasWorkerNew, isSound] = [false, false];
      // What an earlier trial left running may have broken the worker, which is no result of this one.
      while (!isSound && !wasWorkerNew && !this.isInterrupted) {
        if (worker?.isSpent) await retire();
        this.running.add((worker ??= new OwnWorker(this.workers.forkLike(job), job, ++this.workerIndex, lane)));
        wasWorkerNew = worker.isNew;
        isSound = await worker.run(job, next.keys);
      }
      const attempts = next.keys.flatMap((key) => this.attemptOf(key) ?? []);
      if (!this.isInterrupted) this.link.tell({ type: 'trial-ended', lane, attempts, wasWorkerNew });
      this.wakeLanes();
    }
    this.wakeLanes();
    await retire();
  }

  private wakeLanes(): void {
    this.idleLanes.splice(0).forEach((wake) => wake());
  }

  private attemptOf(key: string): Ended | undefined {
    const { sent, seen, typed, durationMs } = this.workers.take(key);
    const rest = { attempt: 0, retriable: false, hearsWorkers: true, declared: [], output: { text: '', omitted: 0 } };
    return sent ? { ...rest, key, durationMs, reported: sent, sent, seen, typed } : undefined;
  }
}
