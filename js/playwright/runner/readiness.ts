// Holds the run while the supervisor makes its readiness checks.
import type { Suite, TestCase } from '@playwright/test/reporter';
import type { Grouping } from '../internals/grouping';
import type { Link } from '../../link';

const BETWEEN_QUESTIONS_MS = 10;

export class Readiness {
  /** Undefined until the tests are known. */
  isBlocked: boolean | undefined;

  constructor(private readonly link: Link) {}

  /** Nothing has been started yet that would need its teardown. */
  beforeSetUp(): void {
    if (!this.ask(null)) process.exit(1);
  }

  /** A blocked run queues no test, so that Playwright goes straight on to its teardown. */
  gate(grouping: Grouping): Grouping {
    return {
      forShard: (project, tests) => grouping.forShard(project, tests),
      forQueue: (project, tests) => {
        this.isBlocked ??= !this.isReadyFor(project.parent!);
        return this.isBlocked ? [] : grouping.forQueue(project, tests);
      },
    };
  }

  /** For a version whose queue could not be steered. */
  beforeTests(root: Suite): void {
    if (this.isBlocked === undefined && !this.isReadyFor(root)) process.exit(1);
  }

  private isReadyFor(root: Suite): boolean {
    const tests: TestCase[] = this.link.settings.surroundings.hasChecks ? root.allTests() : [];
    return tests.length === 0 || this.ask([...new Set(tests.flatMap(({ tags }) => tags))]);
  }

  private ask(tags: string[] | null): boolean {
    if (!this.link.settings.surroundings.hasChecks) return true;
    const pause = new Int32Array(new SharedArrayBuffer(4));
    let answer;
    while ((answer = this.link.ask({ type: 'readiness', tags })) === 'wait')
      Atomics.wait(pause, 0, 0, BETWEEN_QUESTIONS_MS);
    return answer === true;
  }
}
