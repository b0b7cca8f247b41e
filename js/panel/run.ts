// One run, drawn from its events as they come. Its verdict is the core's.
import type { Location } from '../report/data';
import { type Child, h, mark } from '../report/dom';
import { callout, type Doubt, numbers } from '../report/parts';
import { capital, count, duration, moment, number, place } from '../report/words';
import { follow, post } from './api';
import type { Summary } from './runs';
import { action, fill, goToRun, nothing, type Scene, trouble } from './widgets';

const STANDINGS = ['running', 'failed', 'unproven', 'flaky', 'passed', 'skipped', 'waiting'] as const;
const MOST_ROWS = 100;
const BETWEEN_DRAWS_MS = 200;

type Standing = (typeof STANDINGS)[number];

interface Failure {
  class: string;
  message: string;
  location: Location | null;
}

interface Test {
  title: string;
  file: string;
  project: string;
  standing: Standing;
  durationMs: number;
  failure?: Failure;
  reasons: Doubt[];
  /** The number of its last event. */
  seq: number;
}

type Event = { seq: number; atMs: number } & (
  | { kind: 'run-started'; startedAt: string; args: string[]; suite: { name: string; profile?: string } }
  | ({ kind: 'test-planned'; id: string } & Pick<Test, 'title' | 'file' | 'project'>)
  | { kind: 'attempt-started'; test: string }
  | {
      kind: 'attempt-ended';
      test: string;
      attempt: number;
      status: string;
      durationMs: number;
      assertions: number;
      failure?: Failure;
    }
  | ({ kind: 'reason'; test: string | null } & Doubt)
);

interface Result extends Summary {
  receipt: string | null;
  failures: (Failure & { test: string | null })[];
  reasons: (Doubt & { test: string | null })[];
}

const failure = (it: Failure): Child =>
  h(
    'div.callout.failed',
    h('p', h('b', it.class), ' ', h('span.file', place(it.location))),
    h('pre', it.message.slice(0, 2_000)),
  );

function row({ standing, title, project, file, durationMs, failure: failed, reasons }: Test): Child {
  const isDone = standing !== 'running' && standing !== 'waiting';
  const line = [
    standing === 'waiting' ? h('span.mark.skipped', { role: 'img', 'aria-label': 'waiting' }) : mark(standing),
    h('span.name', h('bdi', title), h('span.file', project && `${project} · `, file)),
    isDone && h('time', duration(durationMs)),
  ];
  return h(
    'div.row',
    h('div.line', line),
    (failed || reasons.length > 0) && h('div.body', failed && failure(failed), reasons.map(callout)),
  );
}

class Progress {
  readonly tests = new Map<string, Test>();
  start: (Event & { kind: 'run-started' }) | undefined;
  assertions = 0;

  take(event: Event): void {
    const test = 'test' in event ? this.tests.get(event.test ?? '') : undefined;
    if (event.kind === 'run-started') this.start = event;
    if (event.kind === 'test-planned')
      this.tests.set(event.id, { ...event, standing: 'waiting', durationMs: 0, reasons: [], seq: -event.seq });
    if (!test) return;
    test.seq = event.seq;
    if (event.kind === 'attempt-started') test.standing = 'running';
    if (event.kind === 'attempt-ended') {
      // As in the verdict: a failure is kept through later attempts, and skipping a retry does not take it back.
      const failure = event.failure ?? test.failure;
      const standings: Record<string, Standing> = failure
        ? { passed: 'flaky', failed: 'failed', skipped: 'failed' }
        : { passed: 'passed', skipped: 'skipped' };
      Object.assign(test, { standing: standings[event.status] ?? 'waiting', failure, reasons: [] });
      test.durationMs += event.durationMs;
      this.assertions += event.assertions;
    }
    if (event.kind === 'reason' && event.level !== 'off') {
      test.reasons.push(event);
      if (event.level === 'block' && test.standing !== 'failed' && test.standing !== 'running')
        test.standing = 'unproven';
    }
  }
}

export function run({ signal }: Scene, id: string): HTMLElement {
  const [progress, said, answer, list, tools] = [
    new Progress(),
    h('div.said'),
    h('div.answer'),
    h('div.card.list'),
    h('div.tools'),
  ];
  const [top, others] = [h('div.verdict.running', answer, tools), h('div.stack.said')];
  let [result, only, isDue]: [Result | undefined, Standing | undefined, boolean] = [undefined, undefined, false];

  function draw(): void {
    const { start, tests, assertions } = progress;
    const standingOf = (test: Test): Standing => (result && test.standing === 'running' ? 'waiting' : test.standing);
    const groups = STANDINGS.map((it) => [it, [...tests.values()].filter((test) => standingOf(test) === it)] as const);
    const outcome = result && result.outcome !== 'waiting' ? result.outcome : 'running';
    const done = groups.slice(1, -1).reduce((sum, [, group]) => sum + group.length, 0);
    const facts = start
      ? [moment(start.startedAt), start.suite.name !== 'default' && start.suite.name, start.suite.profile]
      : [];
    const label = (it: Standing): string => (result && it === 'waiting' ? 'unfinished' : it);
    const elapsed = result?.durationMs ?? (start ? Math.max(0, Date.now() - Date.parse(start.startedAt)) : 0);
    top.className = `verdict ${outcome}`;
    fill(
      answer,
      h(
        'p.about',
        h('b', `Run ${id.slice(0, 8)}`),
        facts.map((fact) => fact && h('span', fact)),
      ),
      h('div.word', mark(outcome), h('h1', capital(outcome))),
      h(
        'p.headline',
        tests.size > 0
          ? `${number(done)} of ${count(tests.size, 'test')} done.`
          : result
            ? 'No test ran.'
            : 'Setting up…',
      ),
      numbers(
        groups.map(([it, group]) => [label(it), group.length]),
        [
          [
            (result?.counts.assertions ?? assertions) === 1 ? 'assertion' : 'assertions',
            number(result?.counts.assertions ?? assertions),
          ],
          [result ? 'in all' : 'so far', duration(elapsed)],
        ],
        (chosen) => ((only = STANDINGS.find((it) => label(it) === chosen && it !== only)), draw()),
      ),
    );
    const shown = groups.flatMap(([it, group]) => ((only ?? it) === it ? group.sort((a, b) => b.seq - a.seq) : []));
    const foot =
      shown.length > MOST_ROWS &&
      h('div.foot', `${MOST_ROWS} of ${count(shown.length, 'test')}. The report has them all.`);
    fill(
      list,
      shown.slice(0, MOST_ROWS).map((test) => row({ ...test, standing: standingOf(test) })),
      shown.length === 0 && nothing('No test to show.'),
      foot,
    );
  }

  async function watch(): Promise<void> {
    const clock = setInterval(draw, 1_000);
    const hear = (events: Event[]): void => {
      for (const event of events) progress.take(event);
      if (!isDue) setTimeout(() => ((isDue = false), draw()), BETWEEN_DRAWS_MS);
      isDue = true;
    };
    await follow(`/api/runs/${id}/events`, signal, hear).finally(() => clearInterval(clock));
    if (signal.aborted) return;
    result = await post<Result>('result', { run: id });
    const report = result.receipt && h('a.primary', { href: `#/runs/${id}/report` }, 'Open the report');
    fill(
      tools,
      action('Run again', said, () => post<Summary>(`runs/${id}/rerun`).then(goToRun)),
      report,
    );
    const isOfTheRun = (it: { test: string | null; level?: string }): boolean => !it.test && it.level !== 'off';
    fill(others, result.failures.filter(isOfTheRun).map(failure), result.reasons.filter(isOfTheRun).map(callout));
    draw();
  }

  fill(
    tools,
    action('Cancel', said, () => post('cancel', { run: id })),
  );
  const page = h('div', top, h('section', said, others, list));
  watch().catch((error: unknown) => fill(page, h('section', trouble(error))));
  draw();
  return page;
}
