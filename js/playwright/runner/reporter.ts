// The reporter that we add after the user's own. It prints nothing, and changes no test's result.
import path from 'node:path';
import type { FullConfig, FullResult, Suite, TestCase, TestError, TestResult } from '@playwright/test/reporter';
import { overrideInRunner } from '../internals/base-url';
import { isOurs } from '../internals/frames';
import { steerGrouping } from '../internals/grouping';
import { loadedFiles, REPORTER_VARIABLE } from '../internals/modules';
import { Declarations, focusedIn, webServersOf } from '../internals/suite';
import { chainOf } from '../internals/worker-process';
import type { Link } from '../../link';
import { declaredModifiers } from '../modifiers';
import { thrown } from '../thrown';
import { describeConfig, portsOf, tellTests } from './plan';
import { Printout, type Stream } from './printed';
import { Readiness } from './readiness';
import { Schedule } from './schedule';
import { keepServers, reusableServers } from './servers';
import { Trials } from './trials';
import type { Workers } from './workers';

const PORT_RETRY_MS = 100;
const IS_COMPARED = /-(expected|actual|diff)\.\w+$/;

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
  displaced = process.env[REPORTER_VARIABLE];
  process.env[REPORTER_VARIABLE] = module.filename;
}

export default class Reporter {
  private config!: FullConfig;
  private endCollecting: (() => string[]) | undefined;
  private trials: Trials | undefined;
  private readonly readiness = new Readiness(runner.link);
  private readonly declarations = new Declarations();
  private readonly outside = new Printout();
  private readonly printouts = new WeakMap<TestResult, Printout>();

  constructor(options: object) {
    runner.onLoaded();
    if (!displaced) delete process.env[REPORTER_VARIABLE];
    else return alongside(this, (process.env[REPORTER_VARIABLE] = displaced), options);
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
    const { cases } = runner.link.settings;
    if (cases)
      this.endCollecting = (require('../cases/assign') as typeof import('../cases/assign')).assignCases(config, cases);
    const { baseUrl } = runner.link.settings.surroundings;
    if (baseUrl !== null) overrideInRunner(config, baseUrl);
    runner.link.tell(describeConfig(config));
    this.readiness.beforeSetUp();
    const pause = new Int32Array(new SharedArrayBuffer(4));
    const reusable = reusableServers(config);
    const claim = (): unknown => runner.link.ask({ type: 'claim-ports', ports: portsOf(config), reusable });
    let claimed;
    while ((claimed = claim() as { keeps: boolean } | false | null) === false) Atomics.wait(pause, 0, 0, PORT_RETRY_MS);
    if (claimed?.keeps) keepServers(runner.link, reusable, (command) => runner.commands.push(command));
    steerGrouping(this.readiness.gate(new Schedule(runner.link, config)));
  }

  onBegin(root: Suite): void {
    const cases = this.endCollecting?.() ?? [];
    tellTests(runner.link, 'tests', this.config, root);
    runner.workers.keepsSteps = runner.link.settings.surroundings.masks !== null;
    if (runner.link.settings.network === 'faults') {
      runner.workers.keepJobs();
      this.trials = new Trials(runner.link, runner.workers, this.config, root);
    }
    const servers = webServersOf(
      this.config,
      root.suites.flatMap((suite) => suite.project() ?? []),
    );
    const focused = focusedIn(root);
    // Asked, not told: no worker may speak before the supervisor knows its tests.
    runner.link.ask({
      type: 'planned',
      files: [...loadedFiles(isOurs), ...cases, ...(this.config.configFile ? [this.config.configFile] : [])],
      focused,
      unfocused: focused.length > 0 ? this.declarations.missingFrom(root.allTests()) : 0,
      dropped: this.declarations.dropped,
      declared: this.declarations.places(),
      servers: servers.length,
      serversStarted: servers.filter(({ command }) => command && runner.commands.some((line) => line.includes(command)))
        .length,
      workers: Math.trunc(Number(this.config.metadata.actualWorkers)) || 0,
    });
    this.readiness.beforeTests(root);
  }

  onTestBegin(test: TestCase, result: TestResult): void {
    runner.link.tell({ type: 'began', key: test.id, attempt: result.retry });
  }

  onStdOut(chunk: string | Buffer, _test?: TestCase, result?: TestResult): void {
    this.keep('stdout', chunk, result);
  }

  onStdErr(chunk: string | Buffer, _test?: TestCase, result?: TestResult): void {
    this.keep('stderr', chunk, result);
  }

  private keep(stream: Stream, chunk: string | Buffer, result?: TestResult): void {
    if (result && !this.printouts.has(result)) this.printouts.set(result, new Printout());
    (result ? this.printouts.get(result)! : this.outside).add(stream, chunk);
  }

  onTestEnd(test: TestCase, result: TestResult): void {
    const heard = runner.workers.take(test.id);
    runner.link.tell({
      ...heard,
      type: 'ended',
      key: test.id,
      attempt: result.retry,
      retriable: result.retry < test.retries,
      durationMs: Math.max(0, Math.round(result.duration)) || 0,
      reported: { status: result.status, expected: test.expectedStatus, errors: result.errors.map(thrown) },
      hearsWorkers: runner.workers.areHeard || result.workerIndex < 0,
      declared: heard.seen ? [] : declaredModifiers(test.annotations),
      output: this.printouts.get(result)?.finish() ?? { text: '', omitted: 0 },
      isSerial: chainOf(test) !== undefined,
      traces: result.attachments.flatMap(({ name, path: file }) => (name === 'trace' && file) || []),
      compared: result.attachments.flatMap(({ name, path }) => (path && IS_COMPARED.test(name) ? { name, path } : [])),
      slot:
        result.parallelIndex < 0 ? undefined : { worker: result.parallelIndex, startedAtMs: +result.startTime || 0 },
    });
    this.printouts.delete(result);
    this.trials?.ended(test, result.workerIndex);
  }

  onError(error: TestError): void {
    runner.link.tell({ type: 'error', ...thrown(error) });
  }

  onEnd({ status }: FullResult): Pick<FullResult, 'status'> | undefined {
    runner.link.tell({ type: 'finished', status, output: this.outside.finish() });
    return this.readiness.isBlocked ? { status: 'failed' } : undefined;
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
        const own = (ours as unknown as Hooks)[hook]?.(...args);
        if (hook === 'onConfigure') [config] = args;
        const isFirstVersion = theirs.version?.() !== 'v2';
        const result = theirs[hook]?.(...(hook === 'onBegin' && isFirstVersion ? [config, ...args] : args));
        return hook === 'onEnd' && own ? Promise.resolve(result).then(() => own) : result;
      };
    },
  });
}
