// What `crates/report/src/html.rs` lays down in the page.
export const STANDINGS = ['failed', 'unproven', 'flaky', 'passed', 'skipped'] as const;
export type Standing = (typeof STANDINGS)[number];

export interface Location {
  column?: number;
  file: string;
  line: number;
}

export interface Finding {
  code: string;
  level?: 'block' | 'warn';
  message: string;
  help?: string;
  location?: Location;
}

export interface Group {
  id: string;
  cause: string;
  label: string;
  confidence: string;
  code: string;
  location: Location | null;
  message: string;
  help: string;
  tests: string[];
  notRun: number;
  because: { evidence: string; message: string }[];
  missing: string[];
  opinions: { cause: string; confidence: string; why: string; cites: string[] }[];
}

export interface PackStep {
  id: string;
  title: string;
  depth: number;
  at: string;
  durationMs: number | null;
  failed?: boolean;
}
export interface PackRequest {
  id: string;
  step: string | null;
  method: string;
  url: string;
  status?: number;
  error?: string;
  mocked?: boolean;
  thirdParty?: boolean;
}
export interface PackMessage {
  id: string;
  step: string | null;
  text: string;
  url?: string;
  uncaught?: boolean;
  times: number;
}
export interface Comparison extends Record<
  'expected' | 'actual' | 'diff' | 'baseline' | 'baselineDigest',
  string | null
> {
  name: string;
}

export interface Pack {
  error: { message: string; location: Location | null; source: Record<string, string> } | null;
  steps: PackStep[];
  requests: PackRequest[];
  console: PackMessage[];
  page: { url: string; tree: string[]; near: number | null } | null;
  screenshots: string[];
  marked?: string;
  comparisons?: Comparison[];
  gaps: string[];
  leftOut: string | null;
}

export interface Trend {
  runId: string;
  outcome: Standing;
  startedAt: string;
  durationMs: number;
  counts: Record<'passed' | 'failed' | 'flaky' | 'skipped' | 'unfinished', number>;
}

export interface RecordCard {
  kind: string;
  id: string;
  outcome: string;
  tone: string;
  createdAt: string;
  isOfThisSource: boolean;
  summary: string;
  notes: { tone: string; place: string; text: string; edit: [string, string] | null }[];
}

export type Slot = [shard: number, worker: number, startMs: number, durationMs: number, hasFailed: number];

/** In rows, texts that many tests share are positions in `shared`. */
type FindingRow = [words: number, file: number | null, line: number];
type TestRow = [
  id: string,
  title: string,
  file: number,
  line: number,
  project: number,
  standing: number,
  status: number,
  durationMs: number,
  assertions: number,
  past: string,
  slots: Slot[],
  failure: FindingRow | null,
  reasons: FindingRow[],
];

interface Data {
  version: string;
  heading: Record<
    'project' | 'runId' | 'startedAt' | 'folder' | 'receipt' | 'receiptDigest' | 'source' | 'signer',
    string
  > & {
    outcome: Standing;
    suite: { name: string; profile?: string };
    commit: string | null;
    durationMs: number;
    assertions: number;
    tools: Record<string, string>;
    remarks: string[];
  };
  headline: string;
  nextSteps: [group: number | null, help: string][];
  groups: Group[];
  moreGroups: number;
  tests: TestRow[];
  failures: FindingRow[];
  reasons: FindingRow[];
  trends: Trend[];
  records: RecordCard[];
  gate: Gate | null;
  shared: unknown[];
  evidence: { packs: Record<string, Pack>; pictures: string[]; files: Record<string, number> };
}

export interface GateClaim extends Record<'requirement' | 'id' | 'description' | 'status', string> {
  tests: number;
  evidence: (Record<'test' | 'title' | 'project' | 'runId' | 'showing', string> & {
    profile: string | null;
    location: Location;
    oracle: boolean;
  })[];
}

export interface Gate extends Record<'id' | 'createdAt' | 'outcome' | 'summary', string> {
  reasons: (Record<'code' | 'weight' | 'message' | 'help', string> &
    Record<'command' | 'waivedUntil', string | null>)[];
  claims: GateClaim[];
  moreClaims: number;
}

export interface Test extends Record<'id' | 'title' | 'project' | 'status', string> {
  location: Location;
  standing: Standing;
  durationMs: number;
  assertions: number;
  past: Standing[];
  slots: Slot[];
  failure: Finding | null;
  reasons: Finding[];
}

export const data: Data = JSON.parse(document.getElementById('data')!.textContent!);

const shared = <T = string>(position: number): T => data.shared[position] as T;

export const findingOf = ([words, file, line]: FindingRow): Finding => ({
  ...shared<Finding>(words),
  location: file === null ? undefined : { file: shared(file), line },
});

export const tests: Test[] = data.tests.map(
  ([id, title, file, line, project, standing, status, durationMs, assertions, past, slots, failure, reasons]) => ({
    id,
    title,
    location: { file: shared(file), line },
    project: shared(project),
    standing: STANDINGS[standing]!,
    status: shared(status),
    durationMs,
    assertions,
    past: Array.from(past, (digit) => STANDINGS[Number(digit)]!),
    slots,
    failure: failure && findingOf(failure),
    reasons: reasons.map(findingOf),
  }),
);

export const testsById = new Map(tests.map((test) => [test.id, test]));

export const numberOf = (standing: Standing): number => tests.filter((test) => test.standing === standing).length;
