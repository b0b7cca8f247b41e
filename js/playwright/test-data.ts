// The `testData` fixture. The core runs the hooks and keeps the ledger; this asks, and waits.
import path from 'node:path';
import type { TestInfo } from '@playwright/test';
import { describeHost, loadAddon, type TestDataCore } from '../addon';
import { sleep } from '../time';
import { hookOf } from './internals/test-info';
import { encode } from '../link';
import { dataHost } from './hosts';

const LONGEST_PAUSE_MS = 25;

class TestDataError extends Error {
  override name = 'TestDataError';
}

/** All that one test makes. */
export class Scope {
  private number: number | undefined;
  private lone: TestDataCore | undefined;
  /** Resources are made one after the other, so that there is an order to reverse. */
  private last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly info: TestInfo,
    private readonly baseUrl: string | undefined,
  ) {}

  async create(hook: string, params: object): Promise<unknown> {
    if (hookOf(this.info) === 'beforeAll')
      throw new TestDataError(
        'What testData makes in beforeAll would be removed before the first test. Use beforeEach.',
      );
    const made = this.last.then(() => {
      const scope = (this.number ??= this.ask({
        ask: 'open',
        baseUrl: this.baseUrl,
        attempt: this.info.retry,
      }) as number);
      this.ask({ ask: 'create', scope, hook, params });
      return this.wait({ ask: 'created', scope });
    });
    this.last = made.catch(() => {});
    return await made;
  }

  async close(): Promise<void> {
    await this.last;
    const left = this.number === undefined ? [] : ((await this.wait({ ask: 'close', scope: this.number })) as string[]);
    if (this.lone) for (const message of left) console.warn(`${message} \`npx truegreen cleanup\` tries again.`);
    this.lone?.close();
  }

  private ask(question: object): unknown {
    const { ask, suite, profile } = dataHost.get() ?? {};
    const answer = ask
      ? ask(this.info.testId, question)
      : JSON.parse(this.core(suite, profile).answer(encode(question)));
    const error = (answer as { error?: string } | null)?.error;
    if (error !== undefined) throw new TestDataError(error);
    return answer;
  }

  private core(suite?: string, profile?: string): TestDataCore {
    const { configFile, rootDir } = this.info.config;
    return (this.lone ??= new (loadAddon().TestData)(
      describeHost(configFile ? path.dirname(configFile) : rootDir),
      suite,
      profile,
    ));
  }

  private async wait(question: object): Promise<unknown> {
    for (let pause = 1; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
      await sleep(pause);
      const answer = this.ask(question);
      if (answer !== null) return answer;
    }
  }
}
