// The reporter that we add after the user's own. It prints nothing and changes nothing.
import path from 'node:path';
import type { FullConfig, FullResult, Suite, TestCase, TestError, TestResult } from '@playwright/test/reporter';
import { isOurs } from '../internals/frames';
import { loadedFiles } from '../internals/modules';
import { Declarations, focusedIn, webServersOf } from '../internals/suite';
import type { Link } from '../link';
import { declaredModifiers } from '../modifiers';
import { thrown } from '../thrown';
import { describeConfig, describeTests, portsOf } from './plan';
import { Printout } from './printed';
import type { Workers } from './workers';

const TESTS_A_MESSAGE = 500;
const PORT_RETRY_MS = 100;

interface Runner {
  link: Link;
  workers: Workers;
  /** The commands that this process has started. */
  commands: string[];
  onLoaded(): void;
}

let runner: Runner;
/** The value that the caller gave the variable that we need for ourselves. */
let displaced: string | undefined;

export function install(given: Runner): void {
  runner = given;
  displaced = process.env.PW_TEST_REPORTER;
  process.env.PW_TEST_REPORTER = module.filename;
}

export default class Reporter {
  private config!: FullConfig;
  private readonly declarations = new Declarations();
  private readonly outside = new Printout();
  private readonly printouts = new WeakMap<TestResult, Printout>();

  constructor(options: object) {
    runner.onLoaded();
    if (!displaced) delete process.env.PW_TEST_REPORTER;
    else return alongside(this, (process.env.PW_TEST_REPORTER = displaced), options);
  }

  /** This version of the interface hears of the config before global set-up, and of errors as they happen. */
  version(): string {
    return 'v2';
  }

  printsToStdio(): boolean {
    return false;
  }

  onConfigure(config: FullConfig): void {
    this.config = config;
    runner.link.tell(describeConfig(config));
    const pause = new Int32Array(new SharedArrayBuffer(4));
    while (runner.link.ask({ type: 'claim-ports', ports: portsOf(config) }) === false)
      Atomics.wait(pause, 0, 0, PORT_RETRY_MS);
  }

  onBegin(root: Suite): void {
    const tests = describeTests(this.config, root);
    for (let from = 0; from < tests.length; from += TESTS_A_MESSAGE) {
      runner.link.tell({ type: 'tests', tests: tests.slice(from, from + TESTS_A_MESSAGE) });
    }
    const servers = webServersOf(
      this.config,
      root.suites.flatMap((suite) => suite.project() ?? []),
    );
    const focused = focusedIn(root);
    // Asked, not told: no worker may speak before the supervisor knows its tests.
    runner.link.ask({
      type: 'planned',
      files: [...loadedFiles(isOurs), ...(this.config.configFile ? [this.config.configFile] : [])],
      focused,
      unfocused: focused.length > 0 ? this.declarations.missingFrom(root.allTests()) : 0,
      dropped: this.declarations.dropped,
      declared: this.declarations.places(),
      servers: servers.length,
      serversStarted: servers.filter(({ command }) => command && runner.commands.some((line) => line.includes(command)))
        .length,
    });
  }

  onTestBegin(test: TestCase, result: TestResult): void {
    runner.link.tell({ type: 'began', key: test.id, attempt: result.retry });
  }

  onStdOut(chunk: string | Buffer, _test?: TestCase, result?: TestResult): void {
    if (result && !this.printouts.has(result)) this.printouts.set(result, new Printout());
    (result ? this.printouts.get(result)! : this.outside).add(chunk);
  }

  onStdErr(chunk: string | Buffer, test?: TestCase, result?: TestResult): void {
    this.onStdOut(chunk, test, result);
  }

  onTestEnd(test: TestCase, result: TestResult): void {
    const heard = runner.workers.take(test.id);
    runner.link.tell({
      type: 'ended',
      key: test.id,
      attempt: result.retry,
      retriable: result.retry < test.retries,
      durationMs: Math.max(0, Math.round(result.duration)) || 0,
      reported: { status: result.status, expected: test.expectedStatus, errors: result.errors.map(thrown) },
      hearsWorkers: runner.workers.areHeard || result.workerIndex < 0,
      ...heard,
      declared: heard.seen ? [] : declaredModifiers(test.annotations),
      output: this.printouts.get(result)?.finish() ?? { text: '', omitted: 0 },
    });
    this.printouts.delete(result);
  }

  onError(error: TestError): void {
    runner.link.tell({ type: 'error', ...thrown(error) });
  }

  onEnd({ status }: FullResult): void {
    runner.link.tell({ type: 'finished', status, output: this.outside.finish() });
  }
}

type Hooks = Record<string, ((...args: unknown[]) => unknown) | undefined>;

/** The variable names one reporter, so the caller's own rides along with ours. */
function alongside(ours: Reporter, name: string, options: object): Reporter {
  const loaded = require(path.resolve(name));
  const theirs = new (loaded.default ?? loaded)(options) as Hooks;
  let config: unknown;
  return new Proxy(ours, {
    get(_, hook: string) {
      if (hook === 'version') return ours.version;
      if (hook === 'printsToStdio') return () => theirs.printsToStdio?.() ?? true;
      if (!/^(on[A-Z]|preprocess$)/.test(hook)) return undefined;
      return (...args: unknown[]) => {
        (ours as unknown as Hooks)[hook]?.(...args);
        if (hook === 'onConfigure') [config] = args;
        const isFirstVersion = theirs.version?.() !== 'v2';
        return theirs[hook]?.(...(hook === 'onBegin' && isFirstVersion ? [config, ...args] : args));
      };
    },
  });
}
