// What the runner and the workers tell the supervisor. `crates/runner/src/playwright/messages.rs` reads them.

export interface Settings {
  /** Those of `playwright test`. */
  args: string[];
  browserPath: string | null;
  /** Where Playwright lies when the specs cannot find it by themselves. */
  borrowedFrom: string | null;
  /** Whether workers learn what locators find, or look for what broken ones meant. */
  locators: 'learn' | 'probe' | null;
  /** Whether workers take part in trials of faults, or only note which servers the tests visit. */
  network: 'faults' | 'origins' | null;
  goals: 'replay' | 'record' | 'auto';
  /** The user has chosen a provider. */
  hasModel: boolean;
  /** Other contents for some files, by their real paths. */
  overlay: Record<string, string>;
  surroundings: Surroundings;
  cases: Cases | null;
}

export interface Cases {
  root: string;
  /** By their paths from the root. */
  files: Record<string, { needsAPage: boolean; texts: Record<string, string> }>;
  mayRunCommands: boolean;
  /** The values of `--project` and of `--timeout`. */
  projects: string[];
  timeMs: number | null;
}

export interface Surroundings {
  suite: string;
  profile: string | null;
  baseUrl: string | null;
  /** The rest of it is for the addon. */
  guard: { origins: string[]; readOnly: boolean; headers: unknown[] } | null;
  /** For the addon, to hide in what Playwright prints. */
  secrets: object | null;
  hasChecks: boolean;
  /** The selectors to mask. Null gathers no evidence. */
  masks: string[] | null;
  picturesPasses: boolean;
}

/** A request that the guard stopped. */
export interface Stop {
  request: string;
  why: string;
  help: string;
}

/** How a headless Chromium was started, less its profile's folder. */
export interface BrowserStart {
  command: string;
  args: string[];
  /** Null where they were those that its worker started with. */
  variables: NodeJS.ProcessEnv | null;
}

/** What to start before the config has been read. */
export interface Spares {
  workers: number;
  browser: BrowserStart | null;
  /** A standby's own folder. With it, there is time to rehearse. */
  folder?: string;
}

export interface ReusableServer {
  port: number;
  command: string;
  folder: string;
  variables: NodeJS.ProcessEnv;
  shutdown: { signal: string; timeout?: number } | null;
}

export interface Place {
  file: string;
  line: number;
  column: number;
}

export interface Thrown {
  message: string;
  stack: string;
  location?: Place;
}

export interface Printed {
  /** All of it, or its start when there is a `tail`. */
  text: string;
  tail?: string;
  omitted: number;
}

/** One witness's word on an attempt. */
export interface Word {
  status: string;
  expected: string;
  errors: Thrown[];
}

/** `before` and `after` are the hooks and fixtures around the test's body. */
export type Phase = 'before' | 'body' | 'after';

/** The runs of one assertion that went the same way. */
export interface Check {
  at: Place;
  /** The project's calls that led to it. */
  via?: Place[];
  oracle?: boolean;
  /** The positions of the annotations that were added just before it. */
  annotations?: number[];
  /** Null when `expect(value)` was never given one. */
  matcher: string | null;
  negated: boolean;
  phase: Phase;
  state: 'passed' | 'failed' | 'pending';
  /** It returned a promise that nothing waited for. */
  floating: boolean;
  /** It was still going when the test's body returned. */
  outlivedBody: boolean;
  /** It ran inside another assertion, as under `toPass` or in a custom matcher. */
  nested: boolean;
  subjectKind: 'locator' | 'promise' | 'error' | 'value';
  /** The same for assertions on the same locator or page. */
  subject: string | null;
  /** Where `every` was called on an empty list since it last ran. */
  emptyLists: Place[];
  /** Positions in the attempt's order of events. */
  first: number;
  last: number;
  times: number;
  /** The stack of its first failure. */
  stack: string;
}

/** A skip, fixme or expected failure that took effect. */
export interface Modifier {
  kind: string;
  at: Place | null;
  hasReason: boolean;
  /** Null when it was declared before the attempt began. */
  phase: Phase | null;
  order: number;
}

/** An error that reached Playwright. */
export interface Raised extends Thrown {
  phase: Phase;
  order: number;
  /** The assertion that it is the failure of. */
  check: { at: Place; matcher: string } | null;
}

export interface Seen {
  /** A case's own, from the core. */
  account?: object;
  raised: Raised[];
  checks: Check[];
  modifiers: Modifier[];
  /** Waits on a condition in the body. */
  waits: Place[];
  /** Those of them that failed the last time that they ran. */
  failedWaits: Place[];
  /** Each with when it ended, which is null if the test did not wait for that. */
  goals: { at: Place | null; phase: Phase; order: number | null }[];
  /** How often the body acted on a page or a server. */
  actions: number;
  browserEnded: 'by-itself' | 'unclear' | null;
  snapshots: { file: string; written: boolean }[];
  ignoresSnapshots: boolean;
  notObserved: string[];
  /** The servers that it opened a page of, or sent a `request` call to. */
  origins?: string[];
  annotations: LinkAnnotation[];
}

/** An annotation that names a requirement or a claim. */
export interface LinkAnnotation {
  isClaim: boolean;
  text: string;
  /** The test had it from its start. */
  isDeclared: boolean;
}

export interface TrailStep {
  id: string;
  title: string;
  depth: number;
  at: Place;
  /** Neither is there for a step that never ended. */
  durationMs?: number;
  failed?: boolean;
}

/** A request. With no status and no error, it was still waiting. */
export interface Exchange {
  order: number;
  step?: string;
  method: string;
  url: string;
  kind: string;
  status?: number;
  error?: string;
  mocked?: boolean;
}

/** An error on the console, or one that nothing caught. */
export interface Complaint {
  step?: string;
  text: string;
  url?: string;
  uncaught: boolean;
  times: number;
}

/** What a worker heard from an attempt's pages. */
export interface Heard {
  requests: Exchange[];
  requestsLeftOut: number;
  complaints: Complaint[];
  complaintsLeftOut: number;
  /** The step at which it failed. */
  lastStep?: string;
  hadPage: boolean;
}

/** `crates/capture/src/pack/trail.rs` reads it. */
export interface Trail {
  steps: TrailStep[];
  stepsLeftOut: number;
  heard?: Heard;
}

export interface PlannedTest {
  key: string;
  project: string;
  file: string;
  titles: string[];
  repeat: number;
  location: Place;
  support: boolean;
}

export interface Ended {
  key: string;
  attempt: number;
  retriable: boolean;
  durationMs: number;
  reported: Word;
  sent: Word | null;
  hearsWorkers: boolean;
  seen: Seen | null;
  declared: Modifier[];
  typed: string[];
  output: Printed;
  isSerial?: boolean;
  traces?: string[];
  trail?: Trail;
  /** The files of failed comparisons with a snapshot. */
  compared?: { name: string; path: string }[];
  slot?: { worker: number; startedAtMs: number };
}

/** How Playwright ran a test with others. */
export interface Grouped {
  key: string;
  /** Tests of one job ran one after the other. */
  job: number;
  /** Tests of one chain were declared to need each other. */
  chain: number | null;
  /** A lock, or its project's limit of workers, kept others from running beside it. */
  isRationed: boolean;
}

export type Message =
  | ({ type: 'startup-error' | 'error' } & Thrown)
  | {
      type: 'configured';
      variables: NodeJS.ProcessEnv;
      globalHooks: string[];
      reporters: string[];
      outputs: string[];
      baseUrl: string | null;
      hasServers: boolean;
      failsOnFlaky: boolean;
      shard: [number, number] | null;
    }
  | { type: 'claim-ports'; ports: number[]; reusable: ReusableServer[] }
  | { type: 'readiness'; tags: string[] | null }
  /** `reach` says which tests may have needed it. */
  | ({ type: 'stopped'; key: string | null; reach: 'test' | 'file' | 'run'; typed: string[] } & Stop)
  | { type: 'profile-not-applied' }
  | { type: 'not-observed'; what: string }
  /** `crates/environment/src/data/scopes.rs` has the questions. */
  | { type: 'test-data'; key: string; question: object }
  | { type: 'screenshot'; key: string; attempt: number; typed: string[]; shot: object; isLastTry: boolean }
  | ({ type: 'serve' } & ReusableServer)
  | { type: 'tests' | 'unsplit'; tests: PlannedTest[] }
  | { type: 'split' }
  | { type: 'order'; units: { project: string; file: string; tests: number }[]; workers: number; stopsEarly: boolean }
  | ({ type: 'launched' } & BrowserStart)
  | {
      type: 'planned';
      files: string[];
      focused: Place[];
      unfocused: number;
      dropped: Place[];
      declared: Place[] | null;
      servers: number;
      serversStarted: number;
      workers: number;
    }
  | { type: 'began'; key: string; attempt: number }
  | ({ type: 'ended' } & Ended)
  | { type: 'step'; key: string; attempt: number; name: string; passed: boolean; durationMs: number; typed: string[] }
  /** `crates/heal/src/questions.rs` has the questions. */
  | { type: 'locators'; key: string; typed: string[]; question: object }
  /** `crates/ops/src/models/mod.rs` has these. */
  | { type: 'models'; key: string; typed: string[]; question: object }
  /** `crates/prove/src/traffic.rs` has these. */
  | { type: 'network'; key: string; typed: string[]; question: object }
  | { type: 'begin-trials'; tests: Grouped[]; workers: number; appUrls: string[] }
  | { type: 'next-trial'; lane: number }
  | { type: 'trial-ended'; lane: number; attempts: Ended[]; wasWorkerNew: boolean }
  | { type: 'device'; device: object }
  | { type: 'loaded'; files: string[] }
  | { type: 'finished'; status: string; output: Printed };
