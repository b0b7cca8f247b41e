// Generated from the table of operations.

export type Readiness = 'not-ready' | 'ready-with-risks' | 'ready';
/**
 * A run's answer. `waiting` means that it is still going.
 */
export type Outcome = 'passed' | 'failed' | 'unproven' | 'waiting';
export type SceneDocument = RunDocument | VerifyDocument | ProveDocument;
export type RunStatus = 'running' | 'finished' | 'interrupted';
export type FailureClass = 'assertion' | 'locator' | 'timeout' | 'environment' | 'load' | 'crash';
/**
 * What a reason does: `block` makes the run unproven.
 */
export type Level = 'block' | 'warn' | 'off';
/**
 * How a test ended, after its retries. An expected failure that failed has `passed`.
 */
export type TestStatus = 'passed' | 'failed' | 'flaky' | 'skipped' | 'interrupted' | 'not-run';
export type Tier = 'local' | 'test' | 'staging' | 'production';
/**
 * Who started the app's server. One that is `reused` or `external` may be serving other code. One that is `kept` was
 * started by an earlier warm run, and was found to be up to date.
 */
export type AppServer = 'started' | 'kept' | 'reused' | 'external' | 'none';
export type CaptureKind = ('screenshot' | 'trace' | 'pack' | 'other') | 'picture';
export type GoalOutcome = ('replayed' | 'recorded' | 'failed') | 'unsaved';
/**
 * In order of weight: of several answers, the first in this list is given.
 */
export type VerifyOutcome = 'invalid' | 'failed' | 'stale' | 'unproven' | 'valid';
export type Trust = 'trusted' | 'local' | 'unknown';
export type RecordKind = 'heal' | 'prove' | 'confirm' | 'cleanup' | 'triage' | 'gate';
export type FaultKind = 'abort' | 'status' | 'empty' | 'malformed' | 'delay' | 'field' | 'lost-write';
export type FaultResult = 'survived' | 'caught' | 'broke' | 'not-delivered';
/**
 * Why the body of an answer is passed on as it is.
 */
export type NotMutated = ('binary' | 'streamed') | 'huge' | 'upload' | 'unread';
export type WhyLeftOut = ('third-party' | 'polling' | 'excluded') | 'telemetry';
export type PlanOutcome = 'ready' | 'unproven';
export type EditStatus = ('proposed' | 'applied' | 'rejected') | 'file-changed';
/**
 * In order of weight: of the tests' answers, the first in this list is given.
 */
export type ConfirmOutcome = 'inconclusive' | 'regressed' | 'fix-ineffective' | 'confirmed' | 'not-reproduced';
/**
 * What a test did in all runs of one side.
 */
export type SideResult =
  ('passed' | 'failed-assertion' | 'skipped' | 'not-run') | 'failed-elsewhere' | 'no-answer' | 'unsteady';
export type HealOutcome = 'healed' | 'nothing-to-heal' | 'proposed' | 'partial' | 'refused' | 'inconclusive';
export type RefusalCode =
  | 'not-found'
  | 'wrong-value'
  | 'wrong-state'
  | 'hidden'
  | 'disabled'
  | 'covered'
  | 'slow'
  | 'error-page'
  | 'login-page'
  | 'flow-changed'
  | 'tie'
  | 'negative-assertion'
  | 'different-action'
  | 'different-effect'
  | 'computed-locator'
  | 'not-a-locator'
  | 'withheld'
  | 'not-verified'
  | 'rejected'
  | 'file-changed';
export type OpinionAuthor = 'agent';
export type ScanOutcome = 'passed' | 'reported' | 'failed' | 'unproven';
export type Grade = 'A' | 'B' | 'C' | 'D' | 'F';
export type PageCheck =
  | 'console'
  | 'links'
  | 'accessibility'
  | 'performance'
  | 'seo'
  | 'security-headers'
  | 'cookies'
  | 'mixed-content'
  | 'weight';
export type BaselineStatus = 'new' | 'unchanged' | 'fixed';
/**
 * Of several, the last in this list holds.
 */
export type CheckStatus = ('ran' | 'not-run') | 'partial' | 'not-applicable';
export type Testability = 'poor' | 'good' | 'fair';
export type Stability = 'high' | 'medium' | 'low';
/**
 * The worst first. `waiting` needs a person's approval.
 */
export type GateOutcome = 'not-ready' | 'waiting' | 'ready-with-risks' | 'ready';
/**
 * What something does to the gate: `block` makes it not ready, `approve` has it wait for a person, `risk` makes it
 * ready with risks, and `allow` is only shown.
 */
export type GateWeight = 'block' | 'approve' | 'risk' | 'allow';
/**
 * `approved` is an assumed requirement whose present text a person has approved.
 */
export type RequirementStatus = 'authoritative' | 'approved' | 'assumed';
/**
 * A manual claim is `waiting` or `attested`.
 */
export type ClaimStatus = 'failed' | 'unproven' | 'waiting' | 'attested' | 'proven';
/**
 * What a test showed of a claim. Only `passed` proves it.
 */
export type ClaimShowing =
  | ('failed' | 'passed' | 'not-reached' | 'skipped')
  | 'test-failed'
  | 'doubted'
  | 'no-oracle'
  | 'outdated'
  | 'not-counted';
export type DefectStatus = 'open' | 'closed';
/**
 * What the call did. `known` is a cause that had been opened before.
 */
export type DefectChange = 'opened' | 'known' | 'reopened' | 'closed' | 'still-fails' | 'unproven';
export type CleanupOutcome = 'passed' | 'partial' | 'proposed';
export type ResourceStatus = ('removed' | 'forgotten') | 'left' | 'in-use';
export type AgentAction = 'install' | 'verify' | 'uninstall';
export type AgentName = 'claude' | 'codex' | 'cursor' | 'opencode';
export type ChangeKind = ('added' | 'updated' | 'unchanged' | 'removed') | 'left';
export type CaseOutcome = 'valid' | 'invalid' | 'stale';
export type UpdateOutcome = 'current' | 'available' | 'updated';

/**
 * Write a commented truegreen.config.yaml. Touches no file that exists.
 */
export interface InitInput {
  /**
   * `requirement` prints one to start from, and writes nothing.
   */
  skeleton?: 'requirement' | null;
}
export interface InitDocument {
  schema: 'truegreen.init/1';
  /**
   * Paths from the current folder.
   */
  created: string[];
  /**
   * Files that were already there.
   */
  kept: string[];
  /**
   * The skeleton that was asked for.
   */
  content?: string | null;
}
/**
 * Check the set-up, and give the command that mends each problem. Loads no project code.
 */
export interface DoctorInput {
  /**
   * Also reach this profile's app and make its readiness checks.
   */
  profile?: string | null;
  /**
   * The default goes by the project.
   */
  framework?: 'playwright' | 'pytest' | 'cypress' | null;
  /**
   * Also check Java, the Android SDK, emulators, devices and Appium.
   */
  android?: boolean;
}
export interface DoctorCheck {
  name: string;
  outcome: Readiness;
  message: string;
  /**
   * The mend, unless the outcome is `ready`.
   */
  help: string | null;
}
export interface DoctorDocument {
  schema: 'truegreen.doctor/1';
  outcome: Readiness;
  checks: DoctorCheck[];
}
/**
 * See truegreen at work on a small shop, in a temporary folder. Needs no network and no account.
 */
export interface DemoInput {
  /**
   * Use this Chromium. The default is Playwright's own, or else one that is on this machine.
   */
  browserPath?: string | null;
}
export interface Scene {
  story: string;
  command: string;
  document: SceneDocument;
}
/**
 * A run and its verdict.
 */
export interface RunDocument {
  schema: 'truegreen.run/1';
  /**
   * A run's id. It is random, so that a short prefix names it.
   */
  runId: string;
  outcome: Outcome;
  status: RunStatus;
  counts: Counts;
  failures: Failure[];
  reasons: Reason[];
  tests: TestResult[];
  /**
   * Its path from the current folder. Null while the run goes on, or if its supervisor was killed.
   */
  receipt: string | null;
  /**
   * Null when the run's log cannot be read.
   */
  suite: SuiteRef | null;
  profile?: ProfileRef | null;
  /**
   * Whether the run was of the whole suite.
   */
  full: boolean;
  /**
   * The tests that were picked for their requirements or their defects, and why.
   */
  chosen?: ChosenTest[];
  durationMs: number;
  phases: Phases;
  appServer: AppServer;
  /**
   * Whether it ran in processes that a standby had started ahead of it.
   */
  warm: boolean;
  /**
   * Which part of a larger run it is.
   */
  shard?: Shard | null;
  /**
   * The runs that `merge` put it together from.
   */
  shards?: MergedShard[];
  /**
   * The browser that `--browser-path` put in place of the configured one.
   */
  browserPath: string | null;
  /**
   * Those that the `target` fixture ran on.
   */
  devices?: Device[];
  /**
   * The exit code of the framework itself. Null when it did not come to its own end.
   */
  runnerExit: number | null;
  /**
   * Whether the command exits with that code.
   */
  reportOnly: boolean;
  /**
   * What could not be watched in this run.
   */
  notObserved: string[];
  /**
   * Packs, pictures and traces, kept or left out.
   */
  captures?: Capture[];
  /**
   * The evidence of the tests that `result --test` names.
   */
  packs?: Pack[];
  /**
   * What `--export` wrote, from the current folder.
   */
  exports?: string[];
  goals?: GoalResult[];
  /**
   * Each call to a model.
   */
  decisions?: Decision[];
  /**
   * What the run waits for `answer` to reply to.
   */
  question?: OpenQuestion | null;
  /**
   * What the tests printed, when `result` is asked for it.
   */
  logs?: TestOutput[] | null;
}
/**
 * Each test is counted once.
 */
export interface Counts {
  passed: number;
  failed: number;
  /**
   * Tests that passed on a retry.
   */
  flaky: number;
  skipped: number;
  /**
   * Tests that were interrupted or did not run.
   */
  unfinished: number;
  /**
   * Assertions that ran in each test's last attempt.
   */
  assertions: number;
}
/**
 * Something that went red.
 */
export interface Failure {
  /**
   * The test's id, or null when the failure belongs to the run.
   */
  test: string | null;
  class: FailureClass;
  message: string;
  location: Location | null;
}
/**
 * A place in a file. The path is relative to the project's root; lines and columns start at 1.
 */
export interface Location {
  file: string;
  line: number;
  column: number;
}
/**
 * Why a green is doubted.
 */
export interface Reason {
  /**
   * Stays the same when lines move. Reasons that have one cause share it.
   */
  id: string;
  code: string;
  level: Level;
  /**
   * The test's id, or null when the reason is about the run or the source.
   */
  test: string | null;
  location: Location | null;
  message: string;
  /**
   * The mend.
   */
  help: string;
  /**
   * A person accepted it, which is why its level is `off`.
   */
  accepted: boolean;
}
export interface TestResult {
  /**
   * A test's id. No line number goes into it, so it survives edits around the test.
   */
  id: string;
  title: string;
  file: string;
  project: string;
  status: TestStatus;
  attempts: number;
  assertions: number;
  /**
   * Of all its attempts.
   */
  durationMs: number;
}
/**
 * Which suite a run belongs to. Freshness and history keep suites apart.
 */
export interface SuiteRef {
  /**
   * Its name in truegreen's config, or `default`.
   */
  name: string;
  /**
   * The framework's config file, or the folder when there is none.
   */
  config: string;
  /**
   * The profile that it runs under.
   */
  profile?: string | null;
}
export interface ProfileRef {
  name: string;
  tier: Tier;
  baseUrl: string;
  readOnly: boolean;
}
/**
 * A test that was picked for a run, and why.
 */
export interface ChosenTest {
  /**
   * A test's id. No line number goes into it, so it survives edits around the test.
   */
  test: string;
  why: string[];
}
/**
 * Where the run's time went.
 */
export interface Phases {
  /**
   * Up to the plan: the source digest, the config, servers, global set-up and loading.
   */
  setupMs: number;
  testsMs: number;
  /**
   * After the last test: teardown, reporters and the source digest.
   */
  teardownMs: number;
}
/**
 * One part of a run that was split.
 */
export interface Shard {
  /**
   * Counts from 1.
   */
  index: number;
  total: number;
  /**
   * The digest of the plan that split it. Null where the framework did.
   */
  plan: string | null;
  /**
   * The tests of all parts, as this part saw them before it took its own. Null where it could not see them.
   */
  whole: TestSet | null;
  /**
   * Whether all parts together are the whole suite.
   */
  full: boolean;
}
/**
 * Some tests, in no order. Those that only set up or clean up are left out, since every part runs them.
 */
export interface TestSet {
  tests: number;
  /**
   * A SHA-256 digest in hex.
   */
  digest: string;
}
/**
 * A run that a merge took in.
 */
export interface MergedShard {
  index: number;
  /**
   * A run's id. It is random, so that a short prefix names it.
   */
  runId: string;
  startedAt: string;
  /**
   * Its own, alone.
   */
  outcome: Outcome;
  /**
   * The digest of its receipt's file.
   */
  receipt: string;
  /**
   * The key that signed it, in PEM form.
   */
  publicKey: string;
  /**
   * The config did not list that key when the shards were merged.
   */
  local: boolean;
  /**
   * A later run of the same part counts in its place.
   */
  replaced: boolean;
}
/**
 * A phone or an emulator, as it was found before a test. What it did not tell is null.
 */
export interface Device {
  /**
   * Its serial, or the name of the emulator.
   */
  name: string;
  model: string | null;
  system: string | null;
  /**
   * The run started it.
   */
  owned: boolean;
  /**
   * As in `1080x2400 at 420 dpi`.
   */
  display: string | null;
  posture: string | null;
  /**
   * The app's package, with its installed version.
   */
  build: string | null;
  /**
   * It was driven by capabilities, and none of this was checked.
   */
  experimental: boolean;
}
/**
 * A file of evidence about one attempt. It has a `file`, a `gap`, or both.
 */
export interface Capture {
  /**
   * A test's id. No line number goes into it, so it survives edits around the test.
   */
  test: string;
  /**
   * Counts from 0.
   */
  attempt: number;
  what: CaptureKind;
  /**
   * From the run's folder.
   */
  file: string | null;
  /**
   * What was left out, and why.
   */
  gap: string | null;
}
/**
 * What shows why an attempt ended as it did. Its files' paths are from the run's folder.
 */
export interface Pack {
  version: number;
  /**
   * A test's id. No line number goes into it, so it survives edits around the test.
   */
  test: string;
  /**
   * Counts from 0.
   */
  attempt: number;
  /**
   * Its failure, or else the first reason that blocks it.
   */
  error: PackError | null;
  steps: PackStep[];
  /**
   * Those that failed, and the last documents and calls before the end.
   */
  requests: PackRequest[];
  console: PackMessage[];
  page: PackPage | null;
  /**
   * The page that matters comes first.
   */
  screenshots: string[];
  /**
   * The first screenshot, with a frame around the element.
   */
  marked?: string | null;
  comparisons?: ScreenshotComparison[];
  /**
   * What could not be captured, and why.
   */
  gaps: string[];
  /**
   * How much of each part there was no room for. Of `message`, in characters.
   */
  leftOut: {
    [k: string]: number;
  };
}
export interface PackError {
  /**
   * The failure's class, or the reason's code.
   */
  code: string;
  message: string;
  location: Location | null;
  /**
   * The lines around it, by their numbers.
   */
  source: {
    /**
     * This interface was referenced by `undefined`'s JSON-Schema definition
     * via the `patternProperty` "^\d+$".
     */
    [k: string]: string;
  };
}
export interface PackStep {
  id: string;
  title: string;
  /**
   * How many steps it lies within.
   */
  depth: number;
  /**
   * A file and a line.
   */
  at: string;
  /**
   * Null for one that never ended.
   */
  durationMs: number | null;
  failed?: boolean;
}
/**
 * With no `status` and no `error`, it was still waiting.
 */
export interface PackRequest {
  id: string;
  /**
   * The step that was going when it was sent.
   */
  step: string | null;
  method: string;
  url: string;
  /**
   * As the browser has it, or `request` for the test's own.
   */
  kind: string;
  status?: number | null;
  error?: string | null;
  /**
   * A route of the test's answered it.
   */
  mocked?: boolean;
  thirdParty?: boolean;
}
export interface PackMessage {
  id: string;
  /**
   * The step that was going when it first came.
   */
  step: string | null;
  text: string;
  /**
   * The script, with its line.
   */
  url?: string | null;
  /**
   * It was thrown and not caught, as opposed to logged.
   */
  uncaught?: boolean;
  times: number;
}
export interface PackPage {
  url: string;
  title: string;
  /**
   * How many elements the last step's locator found.
   */
  matches: number | null;
  /**
   * Lines of the accessibility tree. `…` stands where some were left out.
   */
  tree: string[];
  /**
   * The line of that element, or the one that is most like it.
   */
  near: number | null;
}
/**
 * A comparison with a snapshot that failed.
 */
export interface ScreenshotComparison {
  id: string;
  name: string;
  /**
   * The snapshot's file, from the project's root.
   */
  baseline: string | null;
  /**
   * A SHA-256 digest in hex.
   */
  baselineDigest: string | null;
  expected: string | null;
  actual: string | null;
  diff: string | null;
}
/**
 * One goal in one attempt of a test.
 */
export interface GoalResult {
  /**
   * A test's id. No line number goes into it, so it survives edits around the test.
   */
  test: string;
  goal: string;
  outcome: GoalOutcome;
  /**
   * The file that was replayed or written, from the project's root.
   */
  recording: string | null;
}
/**
 * A call to a model, and what came of it.
 */
export interface Decision {
  /**
   * A test's id. No line number goes into it, so it survives edits around the test.
   */
  test: string;
  /**
   * Null when the call gave no valid reply.
   */
  action: string | null;
  provider: string;
  model: string | null;
  /**
   * These three are null where the provider does not say.
   */
  inputTokens: number | null;
  outputTokens: number | null;
  costUsd: number | null;
  durationMs: number;
  /**
   * The goal, or the locator that is being healed.
   */
  about: string;
  /**
   * The control and the value that it chose.
   */
  target: string;
  /**
   * In the model's words, or the error.
   */
  why: string;
}
/**
 * What a paused run asks.
 */
export interface OpenQuestion {
  id: string;
  /**
   * A run's id. It is random, so that a short prefix names it.
   */
  runId: string;
  instructions: string;
  /**
   * It quotes the page.
   */
  prompt: string;
  actions: string[];
  /**
   * How many the prompt lists.
   */
  controls: number;
}
/**
 * What one attempt printed.
 */
export interface TestOutput {
  /**
   * The test's id, or null for what was printed outside any test.
   */
  test: string | null;
  /**
   * Counts from 0.
   */
  attempt: number;
  text: string;
  /**
   * How many characters were left out of the middle.
   */
  omitted: number;
}
export interface VerifyDocument {
  schema: 'truegreen.verify/1';
  outcome: VerifyOutcome;
  /**
   * The run that was checked, or those that the answer on freshness rests on.
   */
  runs: VerifiedRun[];
  /**
   * Why the outcome is not `valid`.
   */
  problems: Problem[];
  /**
   * Each required suite, when freshness was asked for.
   */
  suites?: FreshSuite[] | null;
  /**
   * The record that was checked, such as a heal's. `runs` are then those that it names.
   */
  record?: VerifiedRecord | null;
}
export interface VerifiedRun {
  /**
   * A run's id. It is random, so that a short prefix names it.
   */
  runId: string;
  /**
   * As computed again from the events. A sound receipt may well be of a failed run.
   */
  outcome: Outcome;
  /**
   * Null when there is no signature that holds.
   */
  signer: Signer | null;
  /**
   * Of a merged run: the shards whose keys the config does not list. With any, a trusted signer counts as local.
   */
  localShards?: number[];
}
export interface Signer {
  /**
   * `trusted` if the config lists the key, `local` if it is this user's own, and otherwise `unknown`.
   */
  trust: Trust;
  /**
   * Its name in the config.
   */
  name: string | null;
  /**
   * A SHA-256 digest in hex.
   */
  keyId: string;
  publicKey: string;
}
/**
 * Something that is wrong with a call, the set-up or a record.
 */
export interface Problem {
  /**
   * A stable name for this kind of problem.
   */
  code: string;
  message: string;
  /**
   * The next step.
   */
  help: string;
  location?: Location | null;
}
export interface FreshSuite {
  suite: SuiteRef;
  outcome: VerifyOutcome;
  /**
   * How many of its tests passed runs cover.
   */
  covered: number;
  /**
   * The files that changed since its last run.
   */
  changedFiles: string[];
  failedTests: NamedTest[];
  /**
   * The tests that are still to run.
   */
  missingTests: NamedTest[];
}
export interface NamedTest {
  /**
   * A test's id. No line number goes into it, so it survives edits around the test.
   */
  id: string;
  title: string;
  file: string;
  project: string;
}
export interface VerifiedRecord {
  /**
   * A run's id. It is random, so that a short prefix names it.
   */
  id: string;
  kind: RecordKind;
  /**
   * As it was signed.
   */
  outcome: string;
  signer: Signer;
}
export interface ProveDocument {
  schema: 'truegreen.prove/1';
  /**
   * What `verify` takes.
   */
  proveId: string;
  /**
   * `failed` when a test caught nothing, or the score is too low. `unproven` when there is no answer.
   */
  outcome: Outcome;
  counts: ProveScore;
  /**
   * The score that `--min-caught` asked for.
   */
  minCaught: number | null;
  faults: TriedFault[];
  /**
   * Those that passed in the baseline, the weakest first.
   */
  tests: TestScore[];
  endpoints: EndpointScore[];
  leftOut: LeftOutRequest[];
  /**
   * What failed with no fault.
   */
  failures: Failure[];
  /**
   * What keeps the baseline, or the trials, from being an answer.
   */
  reasons: Reason[];
  /**
   * The run that has the baseline and the trials.
   *
   * Items: A run's id. It is random, so that a short prefix names it.
   */
  runs: string[];
  /**
   * What the trials were expected to take.
   */
  estimateMs: number;
  durationMs: number;
  /**
   * The path of the signed copy of the results.
   */
  report: string;
  receipt: string;
}
export interface ProveScore {
  caught: number;
  broke: number;
  survived: number;
  notDelivered: number;
  /**
   * The share of the delivered faults that were caught, from 0 to 1. Null when none was delivered.
   */
  score: number | null;
}
export interface TriedFault {
  id: string;
  /**
   * A test's id. No line number goes into it, so it survives edits around the test.
   */
  test: string;
  /**
   * Its method, its path with `:id` for ids, and its operation, as in `POST /graphql (AddItem)`.
   */
  request: string;
  kind: FaultKind;
  /**
   * Which status, or which value and what was done to it.
   */
  variant: string | null;
  result: FaultResult;
  /**
   * The assertion that caught it, or where the test broke. Otherwise the test.
   */
  location: Location;
  /**
   * That assertion's matcher.
   */
  assertion: string | null;
  /**
   * A sentence whose subject is the test.
   */
  message: string;
  /**
   * For a survivor: how the test would catch it.
   */
  help: string | null;
}
export interface TestScore {
  /**
   * A test's id. No line number goes into it, so it survives edits around the test.
   */
  id: string;
  title: string;
  file: string;
  project: string;
  location: Location;
  caught: number;
  broke: number;
  survived: number;
  notDelivered: number;
  /**
   * The share of the delivered faults that were caught, from 0 to 1. Null when none was delivered.
   */
  score: number | null;
  /**
   * All of its faults were tried, some were delivered, and it caught none.
   */
  caughtNothing: boolean;
}
export interface EndpointScore {
  request: string;
  caught: number;
  broke: number;
  survived: number;
  notDelivered: number;
  /**
   * The share of the delivered faults that were caught, from 0 to 1. Null when none was delivered.
   */
  score: number | null;
  notMutated: NotMutated | null;
}
export interface LeftOutRequest {
  request: string;
  why: WhyLeftOut;
}
export interface DemoDocument {
  schema: 'truegreen.demo/1';
  /**
   * `passed` when each scene ended as the story says. Otherwise the demo stops at that scene, `unproven`.
   */
  outcome: Outcome;
  scenes: Scene[];
}
/**
 * Run the suite and the YAML cases, say whether the green is real, and sign a receipt.
 */
export interface RunInput {
  /**
   * The filters and flags of `playwright test`, `pytest` or `cypress run`.
   */
  args?: string[];
  /**
   * The default goes by the files that are named, and then by the project.
   */
  framework?: 'playwright' | 'pytest' | 'cypress' | null;
  /**
   * A suite that truegreen.config.yaml names.
   */
  suite?: string | null;
  /**
   * A profile that truegreen.config.yaml names.
   */
  profile?: string | null;
  /**
   * Only the tests that link to this requirement.
   */
  requirement?: string[];
  /**
   * Only the tests of changed requirements and of past defects.
   */
  regression?: boolean;
  /**
   * Files or folders of requirements, in place of the config's.
   */
  requirements?: string[];
  /**
   * Stop after this long, as in `90s` or `10m`, and leave the run unproven.
   */
  deadline?: string | null;
  /**
   * Start only once this address answers. Waits until the deadline, or for a minute.
   */
  waitFor?: string | null;
  /**
   * Use this Chromium in place of the configured one. The receipt says so.
   */
  browserPath?: string | null;
  /**
   * Run the configured fixes of readiness checks that fail.
   */
  applyFixes?: boolean;
  /**
   * Give the tests only the system's own variables, those that the config gives, and those of `--pass-env`.
   */
  cleanEnv?: boolean;
  /**
   * Let this variable through `--clean-env`.
   */
  passEnv?: string[];
  /**
   * Make warnings block.
   */
  strict?: boolean;
  /**
   * Also ask whether the tests were weakened since this git revision.
   */
  since?: string | null;
  /**
   * `replay` calls no model, `record` works every goal out afresh, and `auto` those with no recording. The default is `auto`, and `replay` in CI.
   */
  goals?: 'replay' | 'record' | 'auto' | null;
  /**
   * Who works goals out: `anthropic`, `openai`, `claude`, `codex`, `opencode`, `script`, `agent` (the caller, through `answer`) or `none`.
   */
  provider?: 'anthropic' | 'openai' | 'claude' | 'codex' | 'opencode' | 'script' | 'agent' | 'none' | null;
  /**
   * The provider's model. For `script`, its file.
   */
  model?: string | null;
  /**
   * Exit as Playwright does. The verdict and the receipt still tell the truth.
   */
  reportOnly?: boolean;
  /**
   * Return once the run has started, and let it go on in the background.
   */
  detach?: boolean;
  /**
   * Use the processes that the last warm run left ready, and leave some for the next. An agent's default. Never in CI.
   */
  warm?: boolean | null;
  /**
   * Run one part of what `truegreen plan --shards N --out FILE` wrote.
   */
  plan?: string | null;
  /**
   * Which part of the plan, counting from 1.
   */
  part?: number | null;
  /**
   * Also write the run to this folder, for `merge` or for keeping.
   */
  out?: string | null;
  /**
   * Also write `junit`, `ctrf`, `allure` or `sarif`, to PATH or into .truegreen/exports.
   */
  export?: string[];
}
/**
 * List the tests that a run would have, with their ids, or split them into shards. Loads the config and the specs, and runs no test.
 */
export interface PlanInput {
  /**
   * The filters and flags of `playwright test` or `pytest`.
   */
  args?: string[];
  /**
   * The default goes by the files that are named, and then by the project.
   */
  framework?: 'playwright' | 'pytest' | 'cypress' | null;
  /**
   * A suite that truegreen.config.yaml names.
   */
  suite?: string | null;
  /**
   * A profile that truegreen.config.yaml names.
   */
  profile?: string | null;
  /**
   * Split them into this many parts that take about as long.
   */
  shards?: number | null;
  /**
   * Write the parts to this file, for `truegreen run --plan FILE --part I`.
   */
  out?: string | null;
  /**
   * Take durations from the runs in this folder too, as written by `--out` on `run` or `merge`.
   */
  durations?: string[];
}
export interface PlannedTest {
  /**
   * A test's id. No line number goes into it, so it survives edits around the test.
   */
  id: string;
  /**
   * The titles of its groups and its own, joined by ` › `.
   */
  title: string;
  file: string;
  project: string;
  /**
   * Where it is declared, which may be in a helper.
   */
  location: Location;
  /**
   * It sets up or cleans up for other tests.
   */
  support?: boolean;
}
/**
 * One shard of a plan.
 */
export interface PlannedPart {
  /**
   * Counts from 1.
   */
  part: number;
  /**
   * The time of its tests, added up. Null where no duration is recorded.
   */
  estimatedMs: number | null;
  files: PlannedFile[];
}
/**
 * The tests of one file in one project. They are never parted, so serial groups and their order hold.
 */
export interface PlannedFile {
  project: string;
  file: string;
  tests: number;
}
export interface PlanDocument {
  schema: 'truegreen.plan/1';
  outcome: PlanOutcome;
  suite: SuiteRef;
  /**
   * Whether this is the whole suite.
   */
  full: boolean;
  tests: PlannedTest[];
  failures: Failure[];
  /**
   * The parts, when `shards` was given.
   */
  parts?: PlannedPart[];
  /**
   * The file that they were written to.
   */
  out?: string | null;
}
/**
 * Run the tests, then run again those that each saved file reaches, until stopped.
 */
export interface WatchInput {
  /**
   * The filters and flags of `playwright test`.
   */
  args?: string[];
  /**
   * A suite that truegreen.config.yaml names.
   */
  suite?: string | null;
  /**
   * A profile that truegreen.config.yaml names.
   */
  profile?: string | null;
  /**
   * Offer repairs when a locator fails.
   */
  heal?: boolean;
  /**
   * Apply the verified edits of `--heal`.
   */
  yes?: boolean;
  /**
   * Look for changes twice a second, for a file system that sends no events.
   */
  poll?: boolean;
  /**
   * Use this Chromium in place of the configured one. The receipts say so.
   */
  browserPath?: string | null;
  /**
   * Make warnings block.
   */
  strict?: boolean;
}
/**
 * What `watch` did until it was stopped.
 */
export interface WatchDocument {
  schema: 'truegreen.watch/1';
  /**
   * Oldest first.
   *
   * Items: A run's id. It is random, so that a short prefix names it.
   */
  runs: string[];
}
/**
 * Show how far a run is, which other runs are going, and the standby.
 */
export interface StatusInput {
  /**
   * A run's id, a prefix of it, or `last` (the default).
   */
  run?: string | null;
}
/**
 * The background process that keeps the next run warm.
 */
export interface StandbyStatus {
  pid: number;
  /**
   * Whether a runner has booted and waits for a run.
   */
  ready: boolean;
  /**
   * The ports of the app's servers that it keeps up.
   */
  ports: number[];
  /**
   * It exits then, unless a run comes.
   */
  exitsInMs: number;
}
export interface StatusDocument {
  schema: 'truegreen.status/1';
  /**
   * A run's id. It is random, so that a short prefix names it.
   */
  runId: string;
  outcome: Outcome;
  status: RunStatus;
  counts: Counts;
  durationMs: number;
  /**
   * The tests that are running now.
   */
  running: PlannedTest[];
  /**
   * The other runs of this project that are going.
   *
   * Items: A run's id. It is random, so that a short prefix names it.
   */
  others: string[];
  standby?: StandbyStatus | null;
  /**
   * After `cancel --standby`: whether there was one. The rest is of the last run, whose id is zeros if there is none.
   */
  standbyStopped?: boolean | null;
}
/**
 * Show a run's verdict again. Exits as the run did.
 */
export interface ResultInput {
  /**
   * A run's id, a prefix of it, or `last` (the default).
   */
  run?: string | null;
  /**
   * Only this test, with its evidence: its id, a prefix of it, or a part of its title.
   */
  test?: string | null;
  /**
   * Give the most telling evidence that fits in this many tokens.
   */
  maxTokens?: number | null;
  /**
   * Add what the tests printed.
   */
  logs?: boolean;
  /**
   * Wait for a run that is still going, until it ends or has a question.
   */
  wait?: boolean;
}
/**
 * Stop a run with all that it started. The tests that finished are kept.
 */
export interface CancelInput {
  /**
   * A run's id, a prefix of it, or `last`. The default is the latest run that is going.
   */
  run?: string | null;
  /**
   * Stop no run, but the standby and the servers that it keeps.
   */
  standby?: boolean;
}
/**
 * Reply to the question of a run whose provider is `agent`, and wait for its next question or its end.
 */
export interface AnswerInput {
  /**
   * One of the question's actions.
   */
  action: string;
  /**
   * The number of a control in its list.
   */
  control?: number | null;
  /**
   * A parameter's name, an option, a key, `on`, `off`, `up` or `down`.
   */
  value?: string | null;
  /**
   * The reason, for the record.
   */
  why?: string | null;
  /**
   * The question's id. It is needed only when several wait.
   */
  question?: string | null;
}
export interface AnswerDocument {
  schema: 'truegreen.answer/1';
  /**
   * A run's id. It is random, so that a short prefix names it.
   */
  runId: string;
  /**
   * That of the run. It is always `waiting` for a heal, whose own call gives its outcome.
   */
  outcome: Outcome;
  /**
   * The run is a part of a heal.
   */
  ofHeal: boolean;
  /**
   * The next one.
   */
  question: OpenQuestion | null;
}
/**
 * Join the runs of all shards into one signed run. It passes only if every test ran exactly once, on one source.
 */
export interface MergeInput {
  /**
   * The folders that `run --out` wrote, any folder above them, or the ids of stored runs.
   */
  paths: string[];
  /**
   * Also write the merged run to this folder.
   */
  out?: string | null;
  /**
   * Make warnings block, such as that of a retried shard.
   */
  strict?: boolean;
}
/**
 * List the runs, newest first, or the locators and tests that keep going wrong.
 */
export interface HistoryInput {
  /**
   * Only the runs of this suite.
   */
  suite?: string | null;
  /**
   * How many to list. The default is 20.
   */
  limit?: number | null;
  /**
   * List instead the locators that had to be repaired, most often first.
   */
  locators?: boolean;
  /**
   * List instead the tests that both passed and failed on the same source, in the last 200 runs.
   */
  flaky?: boolean;
}
/**
 * One line of the history.
 */
export interface RunSummary {
  /**
   * A run's id. It is random, so that a short prefix names it.
   */
  runId: string;
  outcome: Outcome;
  status: RunStatus;
  startedAt: string;
  durationMs: number;
  counts: Counts;
  /**
   * Null when the run's log cannot be read.
   */
  suite: SuiteRef | null;
  /**
   * Whether the run was of the whole suite.
   */
  full: boolean;
  commit: string | null;
  /**
   * The source digests that the run speaks for: that of its start, and that of its end if it changed no code.
   *
   * Items: A SHA-256 digest in hex.
   */
  sources: string[];
  /**
   * Of a merged run: when the first of its shards started.
   */
  shardsStartedAt?: string | null;
}
/**
 * One locator, through all its repairs.
 */
export interface BrittleLocator {
  /**
   * Where it was when it last broke.
   */
  location: Location;
  /**
   * As it was last written.
   */
  locator: string;
  /**
   * Oldest first.
   */
  breaks: LocatorBreak[];
  /**
   * A locator that its last break would have left alone.
   */
  pin: string | null;
  help: string;
}
export interface LocatorBreak {
  at: string;
  before: string;
  after: string;
  /**
   * What found the element again.
   */
  why: string;
  status: EditStatus;
}
export interface FlakyTest {
  /**
   * A test's id. No line number goes into it, so it survives edits around the test.
   */
  id: string;
  title: string;
  project: string;
  location: Location;
  /**
   * The runs in which it passed or failed.
   */
  runs: number;
  passedOnRetry: number;
  /**
   * The runs in which it failed, on source that it also passed on.
   */
  failedOnPassingSource: number;
  /**
   * The latest of those failures.
   */
  failure: Failure;
  help: string;
}
export interface HistoryDocument {
  schema: 'truegreen.history/1';
  /**
   * Empty when locators or flaky tests were asked for.
   */
  runs: RunSummary[];
  locators?: BrittleLocator[] | null;
  flaky?: FlakyTest[] | null;
  /**
   * How many there are before the limit.
   */
  total: number;
}
/**
 * Remove old runs, and by the same rule old heals with their inner runs. One that is going is never removed.
 */
export interface PruneInput {
  /**
   * Keep this many of the newest. The default is 100, unless an age is given.
   */
  keep?: number | null;
  /**
   * Remove only runs that are older than this, as in `30d`.
   */
  olderThan?: string | null;
  /**
   * Say what would be removed, and remove nothing.
   */
  dryRun?: boolean;
}
export interface PruneDocument {
  schema: 'truegreen.prune/1';
  /**
   * Items: A run's id. It is random, so that a short prefix names it.
   */
  removed: string[];
  kept: number;
  freedBytes: number;
  dryRun: boolean;
}
/**
 * Check a receipt's signature and digests, and compute its outcome again from the events.
 */
export interface VerifyInput {
  /**
   * A run's id, a prefix of it, `last` (the default), or the path of a receipt or its folder.
   */
  run?: string | null;
  /**
   * Ask instead whether the code that is here now has passed.
   */
  fresh?: boolean;
  /**
   * The suite that must be fresh, in place of those that the config requires.
   */
  suite?: string | null;
}
/**
 * Read the tests for greens that would not be real. Runs no project code and needs no Playwright.
 */
export interface AssessInput {
  /**
   * Files or folders. The default is the current folder.
   */
  paths?: string[];
  /**
   * Also ask whether the tests were weakened since this git revision.
   */
  since?: string | null;
  /**
   * Check the tests' links against these files or folders, in place of the config's.
   */
  requirements?: string[];
  /**
   * Make warnings block.
   */
  strict?: boolean;
}
export interface AssessCounts {
  /**
   * The files that declare tests.
   */
  files: number;
  /**
   * Declarations. One in a loop counts once.
   */
  tests: number;
  blocking: number;
  warnings: number;
  accepted: number;
  /**
   * Turned off by the config.
   */
  off: number;
}
/**
 * Something that could not be followed. It is no finding, and no sign of health either.
 */
export interface AssessLimit {
  location: Location;
  code: string;
  message: string;
}
export interface AssessDocument {
  schema: 'truegreen.assess/1';
  /**
   * `failed` when a finding blocks, and `unproven` when a folder has no Playwright tests.
   */
  outcome: Outcome;
  counts: AssessCounts;
  /**
   * Without those that are accepted or turned off.
   */
  findings: Reason[];
  /**
   * What could not be followed.
   */
  limits: AssessLimit[];
}
/**
 * Write present reasons to truegreen/accepted.json, so that only new ones block.
 */
export interface AcceptInput {
  /**
   * Each is a reason's id or a prefix of it, a code, or a path. A path takes the reasons that block there.
   */
  what?: string[];
  /**
   * Accept every reason that blocks.
   */
  all?: boolean;
  /**
   * Why, for whoever reviews the file.
   */
  note?: string | null;
  /**
   * Take the reasons from this run alone, or from `assess` alone. The default is both the last run and `assess`.
   */
  from?: string | null;
  /**
   * Also take what was weakened since this git revision.
   */
  since?: string | null;
}
export interface AcceptedReason {
  /**
   * The reason's id, which alone is compared. The rest is for whoever reviews the file.
   */
  id: string;
  code: string;
  file: string;
  /**
   * The line as it read then.
   */
  source: string;
  note: string;
}
export interface AcceptDocument {
  schema: 'truegreen.accept/1';
  /**
   * Its path from the current folder.
   */
  file: string;
  added: AcceptedReason[];
  /**
   * How many the file holds now.
   */
  total: number;
}
/**
 * Break each test's network requests one at a time, and say which faults the test does not notice.
 */
export interface ProveInput {
  /**
   * The filters and flags of `playwright test`, such as a file or `--only-changed`.
   */
  args?: string[];
  /**
   * A suite that truegreen.config.yaml names.
   */
  suite?: string | null;
  /**
   * A profile that truegreen.config.yaml names.
   */
  profile?: string | null;
  /**
   * Only these kinds: `abort`, `status`, `empty`, `malformed`, `delay`, `field`, `lost-write`.
   */
  faults?: string[];
  /**
   * Fail unless this share of all delivered faults is caught, as in `80%` or `0.8`.
   */
  minCaught?: string | null;
  /**
   * Also break third-party or polled requests whose address has this in it. `*` stands for anything.
   */
  include?: string[];
  /**
   * Leave alone the requests whose address has this in it.
   */
  exclude?: string[];
  /**
   * Stop after this long, as in `90s` or `10m`, and report what is known.
   */
  deadline?: string | null;
  /**
   * Use this Chromium in place of the configured one.
   */
  browserPath?: string | null;
}
/**
 * Confirm that a fix fixes: today's test must fail on an assertion before it, and pass after it.
 */
export interface ConfirmInput {
  /**
   * The spec that reproduces the bug, and any flags of `playwright test`.
   */
  args?: string[];
  /**
   * The git revision that has the bug, such as `HEAD` or `main`.
   */
  before: string;
  /**
   * The revision that has the fix. The default is the working tree.
   */
  after?: string | null;
  /**
   * Run each side this often. The default is 2.
   */
  repeat?: number | null;
  /**
   * A shell command to run in each checkout before its tests, such as `npm run build`.
   */
  build?: string | null;
  /**
   * A suite that truegreen.config.yaml names.
   */
  suite?: string | null;
  /**
   * A profile that truegreen.config.yaml names.
   */
  profile?: string | null;
  /**
   * Use this Chromium in place of the configured one.
   */
  browserPath?: string | null;
}
export interface ConfirmSide {
  /**
   * As it was named. Null for the working tree.
   */
  revision: string | null;
  commit: string | null;
  /**
   * Today's files that were put in the place of its own.
   */
  carried: string[];
  /**
   * Its packages differ from the working tree's, and were installed.
   */
  installed: boolean;
  /**
   * Items: A run's id. It is random, so that a short prefix names it.
   */
  runs: string[];
  failures: Failure[];
}
export interface ComparedTest {
  /**
   * A test's id. No line number goes into it, so it survives edits around the test.
   */
  id: string;
  title: string;
  file: string;
  project: string;
  before: SideResult;
  after: SideResult;
  /**
   * Null for one that has no say, such as one that is skipped on both sides.
   */
  outcome: ConfirmOutcome | null;
}
export interface ConfirmDocument {
  schema: 'truegreen.confirm/1';
  /**
   * What `verify` takes.
   */
  confirmId: string;
  outcome: ConfirmOutcome;
  before: ConfirmSide;
  after: ConfirmSide;
  tests: ComparedTest[];
  /**
   * Why it is inconclusive.
   */
  reasons: Reason[];
  /**
   * Those of both sides, in order.
   *
   * Items: A run's id. It is random, so that a short prefix names it.
   */
  runs: string[];
  /**
   * The path of the signed copy of the results.
   */
  report: string;
  receipt: string;
}
/**
 * Repair the locators that drifted, and refuse to hide what broke. Changes no file unless told to.
 */
export interface HealInput {
  /**
   * The filters and flags of `playwright test`, `pytest` or `cypress run`.
   */
  args?: string[];
  /**
   * The default goes by the files that are named, and then by the project.
   */
  framework?: 'playwright' | 'pytest' | 'cypress' | null;
  /**
   * A suite that truegreen.config.yaml names.
   */
  suite?: string | null;
  /**
   * A profile that truegreen.config.yaml names.
   */
  profile?: string | null;
  /**
   * Apply the verified edits.
   */
  yes?: boolean;
  /**
   * Go on from an earlier heal without running again, or heal only what failed in a run. An id, a prefix of one, or `last`.
   */
  from?: string | null;
  /**
   * Apply this edit of the last heal, or of the one that `--from` names.
   */
  accept?: string[];
  /**
   * Never offer this edit again.
   */
  reject?: string[];
  /**
   * First learn what the locators found at this git revision, in a checkout of its own.
   */
  learnFrom?: string | null;
  /**
   * Use this Chromium in place of the configured one.
   */
  browserPath?: string | null;
  /**
   * Who picks where the matcher is unsure: `anthropic`, `openai`, `claude`, `codex`, `opencode`, `script`, `agent` (the caller, through `answer`) or `none`.
   */
  provider?: 'anthropic' | 'openai' | 'claude' | 'codex' | 'opencode' | 'script' | 'agent' | 'none' | null;
  /**
   * The provider's model. For `script`, its file.
   */
  model?: string | null;
  /**
   * Also show what each failed assertion would have to become. Nothing applies that.
   */
  suggestAssertions?: boolean;
}
/**
 * A verified repair.
 */
export interface Edit {
  /**
   * Stays the same when lines move. The same change twice in a file shares it.
   */
  id: string;
  location: Location;
  before: string;
  after: string;
  /**
   * The tests that use it. They passed with it.
   *
   * Items: A test's id. No line number goes into it, so it survives edits around the test.
   */
  tests: string[];
  why: string;
  status: EditStatus;
}
/**
 * Why a test was left as it is.
 */
export interface Refusal {
  /**
   * Refusals that have one cause share it.
   */
  id: string;
  /**
   * A test's id. No line number goes into it, so it survives edits around the test.
   */
  test: string | null;
  code: RefusalCode;
  location: Location | null;
  /**
   * The evidence. It quotes the page.
   */
  message: string;
  help: string;
  /**
   * The locator that would find the element, where one is known.
   */
  suggestion?: string | null;
  /**
   * What the page offers instead, to rewrite the test from.
   */
  controls?: string[];
}
/**
 * What an assertion would have to become. The assertion may well be right, and nothing applies this.
 */
export interface PossibleBug {
  /**
   * A test's id. No line number goes into it, so it survives edits around the test.
   */
  test: string | null;
  location: Location;
  before: string;
  after: string;
}
export interface HealDocument {
  schema: 'truegreen.heal/1';
  /**
   * What `--from` and `verify` take.
   */
  healId: string;
  outcome: HealOutcome;
  /**
   * Its inner runs, in order.
   *
   * Items: A run's id. It is random, so that a short prefix names it.
   */
  runs: string[];
  edits: Edit[];
  refusals: Refusal[];
  /**
   * With `--suggest-assertions`.
   */
  possibleBugs?: PossibleBug[] | null;
  /**
   * Those that kept a test or a run from giving an answer.
   */
  failures: Failure[];
  /**
   * What blocks a green, whatever is healed.
   */
  reasons: Reason[];
  /**
   * The tests that are named above, as they last ran.
   */
  tests: TestResult[];
  /**
   * The path of a patch for `git apply`, while none of the edits has been decided on.
   */
  patch: string | null;
  receipt: string;
}
/**
 * Group a run's failures, and say whether the app, the test or the environment is at fault.
 */
export interface TriageInput {
  /**
   * A run's id, a prefix of it, or `last` (the default).
   */
  run?: string | null;
  /**
   * Do not run the failed tests again.
   */
  noRerun?: boolean;
  /**
   * Record an agent's own opinion of this test.
   */
  test?: string | null;
  /**
   * The opinion: `product-bug`, `test-bug`, `drift`, `flaky`, `environment` or `undecided`.
   */
  cause?: 'product-bug' | 'test-bug' | 'drift' | 'flaky' | 'environment' | 'undecided' | null;
  /**
   * Of the opinion: `low`, `medium` or `high`.
   */
  confidence?: 'low' | 'medium' | 'high' | null;
  /**
   * Ids in the test's evidence, such as `request-2`.
   */
  cite?: string[];
  /**
   * The opinion's reasoning.
   */
  why?: string | null;
}
/**
 * Failures, or blocking reasons, that belong together.
 */
export interface TriageGroup {
  id: string;
  cause: 'product-bug' | 'test-bug' | 'drift' | 'flaky' | 'environment' | 'undecided';
  confidence: 'low' | 'medium' | 'high';
  /**
   * The failure's class, or the reason's code.
   */
  code: string;
  location: Location | null;
  /**
   * What went wrong, in one line.
   */
  message: string;
  help: string;
  /**
   * None where it belongs to the run as a whole.
   *
   * Items: A test's id. No line number goes into it, so it survives edits around the test.
   */
  tests: string[];
  /**
   * The tests that did not run, where this is a failure of a set-up.
   */
  notRun: number;
  because: TriageGround[];
  /**
   * What would decide it, or make it surer.
   */
  missing: string[];
  /**
   * The heal that has verified edits for it.
   */
  healId: string | null;
  /**
   * What agents have said of its tests. It changes nothing above.
   */
  opinions: Opinion[];
}
/**
 * One fact that a cause rests on.
 */
export interface TriageGround {
  /**
   * An id in the pack of the group's first test, or `history` or `rerun`.
   */
  evidence: string;
  message: string;
}
export interface Opinion {
  by: OpinionAuthor;
  /**
   * A test's id. No line number goes into it, so it survives edits around the test.
   */
  test: string;
  cause: 'product-bug' | 'test-bug' | 'drift' | 'flaky' | 'environment' | 'undecided';
  confidence: 'low' | 'medium' | 'high';
  why: string;
  /**
   * Ids in the test's pack.
   */
  cites: string[];
  /**
   * Of the run's receipt.
   */
  runDigest: string;
  /**
   * Of the test's id and the source that it ran on.
   */
  testDigest: string;
  /**
   * A SHA-256 digest in hex.
   */
  packDigest: string;
}
export interface TriageDocument {
  schema: 'truegreen.triage/1';
  /**
   * A run's id. It is random, so that a short prefix names it.
   */
  runId: string;
  /**
   * The run's. Nothing here changes it.
   */
  outcome: Outcome;
  groups: TriageGroup[];
  /**
   * Those that the groups name.
   */
  tests: TestResult[];
  /**
   * The record of the opinion that was given, which `verify` takes.
   */
  record?: string | null;
}
/**
 * Check pages for script errors, broken links, accessibility, speed, SEO, headers, cookies, mixed content and weight.
 */
export interface ScanInput {
  /**
   * The pages, as in `localhost:3000/cart`. Their server must be running.
   */
  urls?: string[];
  /**
   * Only these: `console`, `links`, `accessibility`, `performance`, `seo`, `security-headers`, `cookies`, `mixed-content`, `weight`.
   */
  checks?: string[];
  /**
   * Sort the findings into new, fixed and unchanged against this JSON of a scan, or `last`.
   */
  baseline?: string | null;
  /**
   * Fail on a finding this bad or worse: `critical`, `high`, `medium` or `low`.
   */
  failOn?: string | null;
  /**
   * Fail on a finding that the baseline does not have.
   */
  failOnNew?: boolean;
  /**
   * Follow links within the same origin, up to this many pages in all.
   */
  crawl?: number | null;
  /**
   * Check this many links of each page. The default is 200.
   */
  maxLinks?: number | null;
  /**
   * Emulate one of Playwright's devices, such as `Pixel 7`.
   */
  device?: string | null;
  /**
   * Playwright's stored login, for pages behind one.
   */
  storageState?: string | null;
  /**
   * Accept a certificate that cannot be verified.
   */
  ignoreHttpsErrors?: boolean;
  /**
   * Connect only to the pages' own address and the config's origins.
   */
  offline?: boolean;
  /**
   * Stop after this long, as in `90s`.
   */
  deadline?: string | null;
  /**
   * Use this Chromium.
   */
  browserPath?: string | null;
}
/**
 * A saved scan is read again as a baseline and by `repro`, so this is a stored format: add, never change.
 */
export interface PageFinding {
  /**
   * Stays the same across ports, hashed file names and unrelated edits.
   */
  id: string;
  check: PageCheck;
  /**
   * For `accessibility`, the id of axe-core's rule.
   */
  code: string;
  severity: 'critical' | 'high' | 'medium' | 'low';
  /**
   * Its `file` is the address of the page, the frame or the script.
   */
  location: Location;
  /**
   * The element, as CSS.
   */
  selector: string | null;
  /**
   * What it is about: an address, a message, a cookie's name, or an element's markup.
   */
  subject: string | null;
  message: string;
  /**
   * How to see it.
   */
  steps: string[];
  /**
   * The mend.
   */
  help: string;
  /**
   * The addresses of the pages that have it.
   */
  pages: string[];
  /**
   * How often it occurs on the first of them.
   */
  count: number;
  /**
   * How long after the page was asked for it happened, or was seen.
   */
  seenAtMs: number | null;
  /**
   * With `--baseline`.
   */
  status: BaselineStatus | null;
}
export interface BaselineCounts {
  new: number;
  fixed: number;
  unchanged: number;
}
export interface ScannedPage {
  /**
   * As it was asked for.
   */
  url: string;
  /**
   * After its redirects.
   */
  finalUrl: string | null;
  status: number | null;
  title: string | null;
  /**
   * Why it could not be scanned, or not wholly.
   */
  problem: Problem | null;
  checks: CheckResult[];
  vitals: Vitals;
  bytes: number | null;
  requests: number | null;
  elements: number | null;
}
export interface CheckResult {
  check: PageCheck;
  status: CheckStatus;
  findings: number;
  remarks: string[];
}
/**
 * Times are in milliseconds. What was not measured is null.
 */
export interface Vitals {
  lcp: number | null;
  cls: number | null;
  fcp: number | null;
  ttfb: number | null;
}
/**
 * It is read again as a baseline and by `repro`, so this is a stored format: add, never change.
 */
export interface ScanDocument {
  schema: 'truegreen.scan/1';
  outcome: ScanOutcome;
  /**
   * Of the checks that ran. Null where none did.
   */
  grade: Grade | null;
  score: number | null;
  /**
   * The ids of the findings to start with.
   */
  mendFirst: string[];
  /**
   * The worst first.
   */
  findings: PageFinding[];
  /**
   * Advice that makes no sense on a development server. It counts for nothing.
   */
  setAside: PageFinding[];
  baseline: BaselineCounts | null;
  /**
   * The baseline's findings that were looked for and are gone.
   */
  fixed: PageFinding[];
  pages: ScannedPage[];
  /**
   * The device that was emulated.
   */
  device: string | null;
  /**
   * The path of the stored login.
   */
  storageState: string | null;
  ignoreHttpsErrors: boolean;
  durationMs: number;
  /**
   * The path of this document in the store. Null where the project cannot be written to.
   */
  report: string | null;
}
/**
 * List a page's controls, each with locators that were checked to match it alone, and say what would make it easier to test.
 */
export interface InspectInput {
  /**
   * The page, as in `localhost:3000/cart`. Its server must be running.
   */
  url: string;
  /**
   * List this many, from the top. The default is 200.
   */
  maxControls?: number | null;
  /**
   * Emulate one of Playwright's devices, such as `Pixel 7`.
   */
  device?: string | null;
  /**
   * Playwright's stored login, for a page behind one.
   */
  storageState?: string | null;
  /**
   * Accept a certificate that cannot be verified.
   */
  ignoreHttpsErrors?: boolean;
  /**
   * Connect only to the page's own address and the config's origins.
   */
  offline?: boolean;
  /**
   * Stop after this long, as in `90s`.
   */
  deadline?: string | null;
  /**
   * Use this Chromium.
   */
  browserPath?: string | null;
}
export interface InspectedControl {
  /**
   * Its role, or else its tag.
   */
  role: string;
  name: string;
  /**
   * Such as `disabled` and `checked`.
   */
  states: string[];
  /**
   * In the order that `heal` and goals prefer.
   */
  locators: RankedLocator[];
  /**
   * What to add to it.
   */
  help: string | null;
}
export interface RankedLocator {
  /**
   * It follows `page.`, and was seen to match this element and no other.
   */
  locator: string;
  stability: Stability;
  /**
   * What would break it.
   */
  why: string;
}
export interface InspectDocument {
  schema: 'truegreen.inspect/1';
  /**
   * After its redirects.
   */
  url: string;
  /**
   * Of the controls that are listed. Null where the page could not be read.
   */
  testability: Testability | null;
  /**
   * Why it could not be read, or not wholly.
   */
  problem: Problem | null;
  /**
   * Those that show, from the top. While a modal dialog is open, only its own.
   */
  controls: InspectedControl[];
  /**
   * Controls past `--max-controls`, or that there was no time for.
   */
  notInspected: number;
}
/**
 * Write a plain Playwright spec from a scan's finding, a page or a goal. Runs no test and overwrites nothing.
 */
export interface ReproInput {
  /**
   * The id of a finding, or a prefix of it; or the address of a page.
   */
  target: string;
  /**
   * Look for the finding in this JSON of a scan, and not in the recent scans.
   */
  from?: string | null;
  /**
   * What to do on the page, in plain words; or a goal's recording, whose steps become plain calls.
   */
  goal?: string | null;
  /**
   * What the page says once the goal is reached.
   */
  expect?: string | null;
  /**
   * Load up to this many pages of the same origin, and write a test for each.
   */
  crawl?: number | null;
  /**
   * Write this file, or into this folder. The default is the tests' folder.
   */
  out?: string | null;
  /**
   * Playwright's stored login, for pages behind one.
   */
  storageState?: string | null;
  /**
   * Accept a certificate that cannot be verified.
   */
  ignoreHttpsErrors?: boolean;
  /**
   * Connect only to the page's own address and the config's origins.
   */
  offline?: boolean;
  /**
   * Crawl with this Chromium.
   */
  browserPath?: string | null;
}
export interface ReproDocument {
  schema: 'truegreen.repro/1';
  /**
   * The path of the new spec, from the current folder.
   */
  file: string;
  tests: number;
  /**
   * The id of the finding that it shows.
   */
  finding: string | null;
  /**
   * What is left to do before it can pass.
   */
  remarks: string[];
}
/**
 * Say whether the code that is here can ship, and sign that, with the evidence for each claim.
 */
export interface GateInput {
  /**
   * Runs, or paths of their folders. The default is every run of this source.
   */
  runs?: string[];
  /**
   * Files or folders of requirements, in place of the config's.
   */
  requirements?: string[];
  /**
   * The profile that the suites must have passed under.
   */
  profile?: string | null;
  /**
   * Count only runs that one of the config's `signers` signed.
   */
  trusted?: boolean;
}
export interface ClaimCounts {
  requirements: number;
  claims: number;
  proven: number;
  attested: number;
  failed: number;
  unproven: number;
  waiting: number;
}
export interface GateReason {
  /**
   * Its code, and for some what it is about, as in `defect:1a2b3c4d`.
   */
  id: string;
  code: string;
  /**
   * After any waiver.
   */
  weight: GateWeight;
  location: Location | null;
  message: string;
  help: string;
  /**
   * What a person runs to approve, attest or waive it.
   */
  command: string | null;
  /**
   * When its waiver runs out.
   */
  waivedUntil: string | null;
  /**
   * What a waiver of it would cover.
   */
  items?: string[];
}
export interface GateRequirement {
  id: string;
  title: string | null;
  reference: string | null;
  revision: string | null;
  priority: 'critical' | 'high' | 'medium' | 'low';
  status: RequirementStatus;
  location: Location;
  /**
   * A SHA-256 digest in hex.
   */
  digest: string;
}
export interface GateClaim {
  requirement: string;
  id: string;
  description: string;
  status: ClaimStatus;
  /**
   * The most telling few.
   */
  evidence: ClaimEvidence[];
  /**
   * How many tests link to it.
   */
  tests: number;
}
export interface ClaimEvidence {
  /**
   * A test's id. No line number goes into it, so it survives edits around the test.
   */
  test: string;
  title: string;
  project: string;
  profile: string | null;
  /**
   * A run's id. It is random, so that a short prefix names it.
   */
  runId: string;
  /**
   * Of the assertion.
   */
  location: Location;
  oracle: boolean;
  showing: ClaimShowing;
}
/**
 * A run, or something that was handed in as one.
 */
export interface GateRun {
  /**
   * Its id, or the path that was given.
   */
  name: string;
  /**
   * A run's id. It is random, so that a short prefix names it.
   */
  runId: string | null;
  suite: SuiteRef | null;
  /**
   * A SHA-256 digest in hex.
   */
  receiptDigest: string | null;
  /**
   * Whether the config lists the key that signed it.
   */
  trusted: boolean;
  /**
   * Why its passes earn nothing. Null where they count.
   */
  setAside: string | null;
}
export interface GateDocument {
  schema: 'truegreen.gate/1';
  /**
   * Of its record, which `verify` takes.
   */
  gateId: string;
  outcome: GateOutcome;
  counts: ClaimCounts;
  /**
   * The heaviest first.
   */
  reasons: GateReason[];
  requirements: GateRequirement[];
  claims: GateClaim[];
  runs: GateRun[];
  /**
   * The digests of the config, the requirements, the approvals and the defects that it read, by path.
   */
  files: {
    /**
     * A SHA-256 digest in hex.
     */
    [k: string]: string;
  };
  /**
   * Both are paths from the current folder.
   */
  report: string;
  receipt: string;
}
/**
 * Open defects from a run's failures, a scan's finding or a note. List them, show one as Markdown, or retest.
 */
export interface DefectInput {
  /**
   * `list` (the default), `open`, `show` or `retest`. Only a proven pass of the unweakened test closes one.
   */
  action?: 'list' | 'open' | 'show' | 'retest';
  /**
   * A defect. `open` adds the failure to it, and `retest` without one takes all that are open.
   */
  id?: string | null;
  /**
   * The run, or the saved scan. The default is the last.
   */
  from?: string | null;
  /**
   * Only this test's failure.
   */
  test?: string | null;
  /**
   * A scan's finding.
   */
  finding?: string | null;
  /**
   * With `--step`, `--expected` and `--actual`, it makes a note.
   */
  title?: string | null;
  /**
   * One step of how to see it.
   */
  step?: string[];
  /**
   * What should happen.
   */
  expected?: string | null;
  /**
   * What happens.
   */
  actual?: string | null;
  /**
   * `critical`, `high`, `medium` or `low`. The default is that of its requirement or its finding.
   */
  severity?: 'critical' | 'high' | 'medium' | 'low' | null;
  /**
   * A file that shows it.
   */
  evidence?: string[];
  /**
   * Retest with this Chromium.
   */
  browserPath?: string | null;
}
export interface ShownDefect {
  version: number;
  /**
   * It comes from its first cause, so two branches that open it agree.
   */
  id: string;
  title: string;
  status: DefectStatus;
  severity: 'critical' | 'high' | 'medium' | 'low';
  origin: 'failure' | 'scan' | 'note';
  location: Location | null;
  steps: string[];
  expected: string;
  actual: string;
  evidence: DefectEvidence[];
  /**
   * Those that its tests link to and did not prove.
   */
  claims: string[];
  tests: DefectTest[];
  /**
   * What tells the same cause when it comes again.
   */
  causes: string[];
  history: DefectEvent[];
  /**
   * From the current folder.
   */
  file: string;
  change?: DefectChange | null;
}
export interface DefectEvidence {
  /**
   * A path from the project's root, a page's address, or words.
   */
  what: string;
  /**
   * Of the file.
   */
  sha256: string | null;
}
/**
 * A test that was seen to fail because of it.
 */
export interface DefectTest {
  /**
   * A test's id. No line number goes into it, so it survives edits around the test.
   */
  id: string;
  title: string;
  file: string;
  project: string;
  suite: SuiteRef;
}
export interface DefectEvent {
  /**
   * RFC 3339 in UTC.
   */
  at: string;
  what: 'opened' | 'closed' | 'reopened';
  /**
   * The run that showed it, and the digest of its receipt.
   */
  runId: string | null;
  /**
   * A SHA-256 digest in hex.
   */
  receiptDigest: string | null;
}
export interface DefectDocument {
  schema: 'truegreen.defect/1';
  action: 'list' | 'open' | 'show' | 'retest';
  /**
   * Of a retest: `passed` when each was closed.
   */
  outcome?: Outcome;
  /**
   * Those that are open first, and the worst first.
   */
  defects: ShownDefect[];
  /**
   * What kept a retest from closing one.
   */
  reasons: Reason[];
  /**
   * The runs of a retest.
   *
   * Items: A run's id. It is random, so that a short prefix names it.
   */
  runs: string[];
  /**
   * The Markdown of `show`.
   */
  content?: string | null;
}
/**
 * Record a person's approval in truegreen/approvals. `gate` prints the command for each that it waits for.
 */
export interface ApproveInput {
  /**
   * `requirement` approves its present text, `claim` attests a manual one for the present source, `waiver` accepts a risk of the last gate for a time, and `permit` lets tests write to an origin that is not the app's.
   */
  kind: 'requirement' | 'claim' | 'waiver' | 'permit';
  /**
   * Ids. `ID@DIGEST`, as `gate` prints it, is refused once it has changed. For a permit: a method and an address, which covers the paths below it.
   */
  what?: string[];
  /**
   * The profile that a permit holds in.
   */
  profile?: string | null;
  /**
   * What a permitted write does: `test-data`, `notification` or `test-payment`. `real-payment` and `destructive` are always denied.
   */
  effect?: 'test-data' | 'notification' | 'test-payment' | 'real-payment' | 'destructive' | null;
  /**
   * How long it holds, as in `2h` or `7d`, up to 90 days. A waiver and a permit need it.
   */
  expires?: string | null;
  /**
   * Files or folders of requirements, in place of the config's.
   */
  requirements?: string[];
  /**
   * Why, for whoever reviews the file.
   */
  note?: string | null;
}
export interface Permit {
  version: number;
  profile: string;
  method: string;
  /**
   * It covers this address and the paths below it.
   */
  url: string;
  /**
   * `real-payment` and `destructive` are always denied.
   */
  effect: 'test-data' | 'notification' | 'test-payment' | 'real-payment' | 'destructive';
  /**
   * RFC 3339 in UTC.
   */
  approvedAt: string;
  expiresAt: string;
  /**
   * As git knows them.
   */
  approvedBy: string | null;
  note: string | null;
}
export interface Approval {
  version: number;
  kind: 'requirement' | 'claim' | 'waiver';
  /**
   * A requirement's id, `REQUIREMENT/CLAIM`, or the id of one of the gate's reasons.
   */
  id: string;
  /**
   * Of what they saw: the requirement's text, that and the source, or the risk's items.
   */
  digest: string;
  /**
   * The same in words, for whoever reviews the file.
   */
  about: string[];
  /**
   * All that a waiver covers.
   */
  items?: string[];
  /**
   * RFC 3339 in UTC.
   */
  approvedAt: string;
  expiresAt: string | null;
  /**
   * As git knows them.
   */
  approvedBy: string | null;
  note: string | null;
}
export interface ApproveDocument {
  schema: 'truegreen.approve/1';
  kind: 'requirement' | 'claim' | 'waiver' | 'permit';
  /**
   * What it wrote, from the current folder.
   */
  files: string[];
  /**
   * Where that is its kind.
   */
  permit: Permit | null;
  approvals: Approval[];
}
/**
 * Write a run's report: one HTML file that works offline, or Markdown.
 */
export interface ReportInput {
  /**
   * A run's id, a prefix of it, or `last` (the default).
   */
  run?: string | null;
  /**
   * The default is .truegreen/exports/report.html. A name that ends in .md gets Markdown.
   */
  out?: string | null;
  /**
   * Open it in the browser.
   */
  open?: boolean;
  /**
   * Give Markdown, for a pull request comment or a job summary. It is printed, unless `--out` names a file.
   */
  markdown?: boolean;
}
export interface ReportDocument {
  schema: 'truegreen.report/1';
  /**
   * A run's id. It is random, so that a short prefix names it.
   */
  runId: string;
  /**
   * The run's.
   */
  outcome: Outcome;
  /**
   * From the current folder. Null where `content` has it.
   */
  path: string | null;
  content?: string | null;
}
/**
 * Write a run as JUnit, CTRF, Allure results or SARIF. What is unproven is green in none of them.
 */
export interface ExportInput {
  /**
   * `junit`, `ctrf`, `allure` or `sarif`.
   */
  kind: 'junit' | 'ctrf' | 'allure' | 'sarif';
  /**
   * A run's id, a prefix of it, or `last` (the default).
   */
  run?: string | null;
  /**
   * The file, or Allure's folder. Without it the export is printed, and Allure's goes to allure-results.
   */
  out?: string | null;
}
export interface ExportDocument {
  schema: 'truegreen.export/1';
  /**
   * A run's id. It is random, so that a short prefix names it.
   */
  runId: string;
  /**
   * The run's.
   */
  outcome: Outcome;
  kind: 'junit' | 'ctrf' | 'allure' | 'sarif';
  /**
   * From the current folder. Null where `content` has it.
   */
  path: string | null;
  content?: string | null;
}
/**
 * Remove the test data that is still in the ledger, newest first. Data of a run that is going is left alone.
 */
export interface CleanupInput {
  /**
   * Only what was made under this profile.
   */
  profile?: string | null;
  /**
   * List it, and remove nothing.
   */
  dryRun?: boolean;
  /**
   * Take this resource out of the ledger without removing it, and touch no other.
   */
  forget?: string[];
}
export interface CleanedResource {
  id: string;
  hook: string;
  profile: string | null;
  /**
   * A run's id. It is random, so that a short prefix names it.
   */
  runId: string;
  status: ResourceStatus;
  /**
   * Why it could not be removed.
   */
  error: string | null;
}
export interface CleanupDocument {
  schema: 'truegreen.cleanup/1';
  outcome: CleanupOutcome;
  resources: CleanedResource[];
  /**
   * What `verify` takes. Null where nothing was tried.
   */
  cleanupId: string | null;
  receipt: string | null;
}
/**
 * Give a coding agent the MCP server, the skills and the stop hook; check them; or take them away.
 */
export interface AgentInput {
  /**
   * `install`, `verify` or `uninstall`. Installing again updates.
   */
  action: AgentAction;
  /**
   * `claude`, `codex`, `cursor` or `opencode`. The default is those that are installed, or whose files are here.
   */
  agents?: AgentName[];
  /**
   * In this user's settings, for every project, and not in this project's.
   */
  user?: boolean;
  /**
   * Show what would change, and write nothing.
   */
  dryRun?: boolean;
}
export interface AgentChange {
  /**
   * From the project's root, or with `--user` from the home folder.
   */
  file: string;
  /**
   * The key or the table. Null for a whole file.
   */
  part: string | null;
  change: ChangeKind;
}
export interface AgentDocument {
  schema: 'truegreen.agent/1';
  action: AgentAction;
  /**
   * `ready-with-risks` when something was left as the user has it. `not-ready` when `verify` finds a fault.
   */
  outcome: Readiness;
  agents: AgentName[];
  user: boolean;
  dryRun: boolean;
  /**
   * For `verify`, what an install would change.
   */
  changes: AgentChange[];
  problems: Problem[];
  /**
   * What is left for the user to do.
   */
  notes: string[];
}
/**
 * Keep YAML test cases (`*.case.yaml`) for commands, APIs, pages and terminals. `run` runs them.
 */
export interface CaseInput {
  /**
   * `validate`, `list`, `show`, `save`, `delete` or `new`.
   */
  action: 'validate' | 'list' | 'show' | 'save' | 'delete' | 'new';
  /**
   * A case, a folder of them, or a folder's cases.md.
   */
  path?: string | null;
  /**
   * The YAML to validate or save. On the command line, `-` reads standard input.
   */
  text?: string | null;
  /**
   * As `show` gave it. To replace a file needs it.
   */
  version?: string | null;
  /**
   * For `new`: `command`, `api`, `page`, `terminal` or the project's own.
   */
  template?: string | null;
  /**
   * For `new`, as NAME=VALUE.
   */
  param?: string[];
}
export interface ShownCase {
  /**
   * From the project's root.
   */
  file: string;
  title: string;
  tags: string[];
  needsPage: boolean;
  runsCommands: boolean;
  mistakes: number;
  /**
   * The Playwright config that it runs under, if there is one.
   */
  config: string | null;
}
export interface CaseFolder {
  folder: string;
  /**
   * Its cases.md.
   */
  description: string | null;
  cases: number;
}
export interface CaseTemplate {
  name: string;
  description: string;
  /**
   * Null for one that is built in.
   */
  file: string | null;
  params: {
    [k: string]: TemplateParam;
  };
}
export interface TemplateParam {
  type: 'string' | 'integer' | 'number' | 'boolean';
  description: string;
  /**
   * With none, it must be given.
   */
  default: string | null;
}
export interface CaseDocument {
  schema: 'truegreen.case/1';
  action: 'validate' | 'list' | 'show' | 'save' | 'delete' | 'new';
  /**
   * A list has none, nor has what holds no case.
   */
  outcome?: CaseOutcome | null;
  /**
   * The one that the call was about, from the project's root.
   */
  file: string | null;
  /**
   * A digest of that file as it is now.
   */
  version: string | null;
  /**
   * From `show` and `new`.
   */
  text: string | null;
  cases: ShownCase[];
  folders: CaseFolder[];
  mistakes: Problem[];
  /**
   * Why a green of them would be doubted.
   */
  findings: Reason[];
  /**
   * From `new` with no path.
   */
  templates: CaseTemplate[];
}
/**
 * Look for a newer truegreen, through the project's package manager. Installs nothing without `--yes`.
 */
export interface UpdateInput {
  /**
   * Exit 1 if there is a newer one.
   */
  check?: boolean;
  /**
   * Install it.
   */
  yes?: boolean;
}
export interface UpdateDocument {
  schema: 'truegreen.update/1';
  outcome: UpdateOutcome;
  /**
   * The version from before this call.
   */
  installed: string;
  latest: string;
  /**
   * What installs it.
   */
  command: string;
  check: boolean;
}

/** What every function takes besides its own input. */
export interface CallOptions {
  /** The folder to work in. The default is the current one. */
  cwd?: string;
  /** Cancels the call. A run that has started still resolves, as interrupted. */
  signal?: AbortSignal;
}

/** A wrong call or set-up. A red test is never one: it is a result. */
export class TruegreenError extends Error {
  private constructor();
  readonly code: string;
  /** The next step. */
  readonly help: string;
  readonly location?: Location;
}

/** Write a commented truegreen.config.yaml. Touches no file that exists. */
export function init(input?: InitInput & CallOptions): Promise<InitDocument>;

/** Check the set-up, and give the command that mends each problem. Loads no project code. */
export function doctor(input?: DoctorInput & CallOptions): Promise<DoctorDocument>;

/** See truegreen at work on a small shop, in a temporary folder. Needs no network and no account. */
export function demo(input?: DemoInput & CallOptions): Promise<DemoDocument>;

/** Run the suite and the YAML cases, say whether the green is real, and sign a receipt. */
export function run(input?: RunInput & CallOptions): Promise<RunDocument>;

/** List the tests that a run would have, with their ids, or split them into shards. Loads the config and the specs, and runs no test. */
export function plan(input?: PlanInput & CallOptions): Promise<PlanDocument>;

/** Run the tests, then run again those that each saved file reaches, until stopped. */
export function watch(input?: WatchInput & CallOptions): Promise<WatchDocument>;

/** Show how far a run is, which other runs are going, and the standby. */
export function status(input?: StatusInput & CallOptions): Promise<StatusDocument>;

/** Show a run's verdict again. Exits as the run did. */
export function result(input?: ResultInput & CallOptions): Promise<RunDocument>;

/** Stop a run with all that it started. The tests that finished are kept. */
export function cancel(input?: CancelInput & CallOptions): Promise<StatusDocument>;

/** Reply to the question of a run whose provider is `agent`, and wait for its next question or its end. */
export function answer(input: AnswerInput & CallOptions): Promise<AnswerDocument>;

/** Join the runs of all shards into one signed run. It passes only if every test ran exactly once, on one source. */
export function merge(input: MergeInput & CallOptions): Promise<RunDocument>;

/** List the runs, newest first, or the locators and tests that keep going wrong. */
export function history(input?: HistoryInput & CallOptions): Promise<HistoryDocument>;

/** Remove old runs, and by the same rule old heals with their inner runs. One that is going is never removed. */
export function prune(input?: PruneInput & CallOptions): Promise<PruneDocument>;

/** Check a receipt's signature and digests, and compute its outcome again from the events. */
export function verify(input?: VerifyInput & CallOptions): Promise<VerifyDocument>;

/** Read the tests for greens that would not be real. Runs no project code and needs no Playwright. */
export function assess(input?: AssessInput & CallOptions): Promise<AssessDocument>;

/** Write present reasons to truegreen/accepted.json, so that only new ones block. */
export function accept(input?: AcceptInput & CallOptions): Promise<AcceptDocument>;

/** Break each test's network requests one at a time, and say which faults the test does not notice. */
export function prove(input?: ProveInput & CallOptions): Promise<ProveDocument>;

/** Confirm that a fix fixes: today's test must fail on an assertion before it, and pass after it. */
export function confirm(input: ConfirmInput & CallOptions): Promise<ConfirmDocument>;

/** Repair the locators that drifted, and refuse to hide what broke. Changes no file unless told to. */
export function heal(input?: HealInput & CallOptions): Promise<HealDocument>;

/** Group a run's failures, and say whether the app, the test or the environment is at fault. */
export function triage(input?: TriageInput & CallOptions): Promise<TriageDocument>;

/** Check pages for script errors, broken links, accessibility, speed, SEO, headers, cookies, mixed content and weight. */
export function scan(input?: ScanInput & CallOptions): Promise<ScanDocument>;

/** List a page's controls, each with locators that were checked to match it alone, and say what would make it easier to test. */
export function inspect(input: InspectInput & CallOptions): Promise<InspectDocument>;

/** Write a plain Playwright spec from a scan's finding, a page or a goal. Runs no test and overwrites nothing. */
export function repro(input: ReproInput & CallOptions): Promise<ReproDocument>;

/** Say whether the code that is here can ship, and sign that, with the evidence for each claim. */
export function gate(input?: GateInput & CallOptions): Promise<GateDocument>;

/** Open defects from a run's failures, a scan's finding or a note. List them, show one as Markdown, or retest. */
export function defect(input?: DefectInput & CallOptions): Promise<DefectDocument>;

/** Record a person's approval in truegreen/approvals. `gate` prints the command for each that it waits for. */
export function approve(input: ApproveInput & CallOptions): Promise<ApproveDocument>;

/** Write a run's report: one HTML file that works offline, or Markdown. */
export function report(input?: ReportInput & CallOptions): Promise<ReportDocument>;

/** Write a run as JUnit, CTRF, Allure results or SARIF. What is unproven is green in none of them. */
export function exportRun(input: ExportInput & CallOptions): Promise<ExportDocument>;

/** Remove the test data that is still in the ledger, newest first. Data of a run that is going is left alone. */
export function cleanup(input?: CleanupInput & CallOptions): Promise<CleanupDocument>;

/** Give a coding agent the MCP server, the skills and the stop hook; check them; or take them away. */
export function agent(input: AgentInput & CallOptions): Promise<AgentDocument>;

/** Keep YAML test cases (`*.case.yaml`) for commands, APIs, pages and terminals. `run` runs them. */
export function cases(input: CaseInput & CallOptions): Promise<CaseDocument>;

/** Look for a newer truegreen, through the project's package manager. Installs nothing without `--yes`. */
export function update(input?: UpdateInput & CallOptions): Promise<UpdateDocument>;
