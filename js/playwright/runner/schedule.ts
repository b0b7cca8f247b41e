// Lets the supervisor choose a shard's files, and the order in which files start.
import type { FullConfig, Suite, TestCase } from '@playwright/test/reporter';
import { type Grouping, takeWholeShard } from '../internals/grouping';
import type { Link } from '../../link';
import { fileOf, tellTests } from './plan';

export class Schedule implements Grouping {
  /** The keys of this shard's tests. Null leaves the choice to Playwright. */
  private own: Set<string> | null | undefined;

  constructor(
    private readonly link: Link,
    private readonly config: FullConfig,
  ) {}

  forShard(project: Suite, tests: TestCase[]): TestCase[] {
    if (this.own === undefined) {
      tellTests(this.link, 'unsplit', this.config, project.parent!);
      const keys = this.link.ask({ type: 'split' }) as string[] | null;
      this.own = keys && new Set(keys);
      if (keys) takeWholeShard(this.config.shard!);
    }
    const { own } = this;
    return own ? tests.filter(({ id }) => own.has(id)) : tests;
  }

  forQueue(project: Suite, tests: TestCase[]): TestCase[] {
    const files = new Map<string, TestCase[]>();
    for (const suite of project.suites) {
      const file = fileOf(suite);
      files.set(file, [...(files.get(file) ?? []), ...suite.allTests()]);
    }
    if (files.size < 2) return tests;
    const ownLimit = (project.project() as { workers?: number } | undefined)?.workers;
    const order = this.link.ask({
      type: 'order',
      units: [...files].map(([file, { length }]) => ({ project: project.title, file, tests: length })),
      workers: Math.min(this.config.workers, ownLimit ?? Infinity),
      stopsEarly: this.config.maxFailures > 0,
    }) as number[] | null;
    const lists = [...files.values()];
    return order?.flatMap((at) => lists[at]!) ?? tests;
  }
}
