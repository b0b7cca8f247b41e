// What Playwright's config and suite know beyond their public fields.
import type { FullConfig, Suite, TestCase } from '@playwright/test/reporter';
import type { Place } from '../messages';
import { library } from './modules';

export interface WebServer {
  command?: string;
  port?: number;
  url?: string;
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  reuseExistingServer?: boolean;
  gracefulShutdown?: { signal: string; timeout?: number };
  wait?: object;
}

interface InternalConfig {
  webServers?: WebServer[];
  globalSetups?: string[];
  globalTeardowns?: string[];
}

function internalOf(config: FullConfig): InternalConfig {
  const key = Object.getOwnPropertySymbols(config).find(({ description }) => description === 'configInternalSymbol');
  return (key && (config as unknown as Record<symbol, InternalConfig>)[key]) ?? {};
}

/** Those of the whole config, and those of `projects`. The public field is null when there are several. */
export function webServersOf(config: FullConfig, projects: object[]): WebServer[] {
  const shared = internalOf(config).webServers ?? (config.webServer ? [config.webServer] : []);
  return [...shared, ...projects.flatMap((project) => (project as { webServer?: WebServer[] }).webServer ?? [])];
}

export function globalHooksOf(config: FullConfig): string[] {
  const { globalSetups = [config.globalSetup], globalTeardowns = [config.globalTeardown] } = internalOf(config);
  return [...globalSetups, ...globalTeardowns].filter((file) => file !== null);
}

type Entry = (Suite | TestCase) & { _only?: boolean };

const isSuite = (entry: Suite | TestCase): entry is Suite => 'entries' in entry;

export function focusedIn(entry: Entry): Place[] {
  const inner = isSuite(entry) ? entry.entries().flatMap(focusedIn) : [];
  return entry._only && entry.location ? [entry.location, ...inner] : inner;
}

interface SuitePrototype {
  _addTest(test: TestCase): void;
  _detach?(entry: Suite | TestCase): void;
  allTests(this: Suite): TestCase[];
}

export function suitePrototype(): SuitePrototype | undefined {
  const module = library<{ Suite: Function; test: { Suite: Function } }>('common/test.js', 'common/index.js');
  return (module?.Suite ?? module?.test?.Suite)?.prototype as SuitePrototype | undefined;
}

/** Keeps count of the tests that were declared, and of those that a reporter took out of the plan. */
export class Declarations {
  private readonly declared = new Map<string, Place>();
  private isWatched = false;
  readonly dropped: Place[] = [];

  constructor() {
    const prototype = suitePrototype();
    if (!prototype?._addTest) return;
    this.isWatched = true;
    const { declared, dropped } = this;
    const { _addTest, _detach } = prototype;
    prototype._addTest = function (test) {
      declared.set(declarationOf(test), test.location);
      _addTest.call(this, test);
    };
    if (!_detach) return;
    prototype._detach = function (entry) {
      // Playwright detaches set-up projects itself, to put them back later.
      const isOwnDoing = isSuite(entry) && entry.type === 'project' && !/\.exclude\b/.test(new Error().stack ?? '');
      if (!isOwnDoing) dropped.push(...(isSuite(entry) ? entry.allTests() : [entry]).map((test) => test.location));
      _detach.call(this, entry);
    };
  }

  /** Each place that declared a test, once. Null where this version gives no way to know. */
  places(): Place[] | null {
    const unique = new Map(
      [...this.declared.values()].map((place) => [`${place.file}:${place.line}:${place.column}`, place]),
    );
    return this.isWatched ? [...unique.values()] : null;
  }

  /** How many of the declared tests are not among these. */
  missingFrom(tests: TestCase[]): number {
    const planned = new Set(tests.map(declarationOf));
    return [...this.declared.keys()].filter((declaration) => !planned.has(declaration)).length;
  }
}

const declarationOf = ({ location, title }: TestCase): string =>
  `${location.file}:${location.line}:${location.column}:${title}`;
