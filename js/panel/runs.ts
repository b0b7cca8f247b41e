// The runs that are going, and those that were.
import { type Child, h, mark } from '../report/dom';
import { capital, count, duration, moment, number } from '../report/words';
import { post } from './api';
import { action, fill, goToRun, heading, nothing, type Scene } from './widgets';

export interface Summary {
  runId: string;
  outcome: 'passed' | 'failed' | 'unproven' | 'waiting';
  status: string;
  startedAt: string;
  durationMs: number;
  counts: Record<'passed' | 'failed' | 'flaky' | 'skipped' | 'assertions', number>;
  suite: { name: string; profile?: string } | null;
  full: boolean;
  commit: string | null;
}

const A_PAGE = 50;

function row({ runId, outcome, status, startedAt, durationMs, counts, suite, full, commit }: Summary): Child {
  const standing = outcome === 'waiting' || status === 'running' ? 'running' : outcome;
  const totals = (['failed', 'flaky', 'passed', 'skipped'] as const).filter(
    (it) => counts[it] > 0 && standing !== 'running',
  );
  const facts = [
    totals.map((it) => `${number(counts[it])} ${it}`).join(', '),
    status === 'interrupted' && 'interrupted',
    !full && standing !== 'running' && 'filtered',
    suite?.name !== 'default' && suite?.name,
    suite?.profile,
    commit?.slice(0, 7),
  ];
  return h(
    'a.row.line',
    { href: `#/runs/${runId}` },
    mark(standing),
    h('b.standing', capital(standing)),
    h(
      'span.about',
      facts.map((fact) => fact && h('span', fact)),
    ),
    h('span.file', runId.slice(0, 8)),
    h('time', moment(startedAt)),
    h('time.length', standing !== 'running' && duration(durationMs)),
  );
}

export async function runs({ onNews }: Scene): Promise<HTMLElement> {
  const [said, list, note] = [h('div.said'), h('div.card.list'), h('span')];
  let [limit, asked] = [A_PAGE, 0];
  async function load(): Promise<void> {
    const turn = ++asked;
    const { runs: all, total } = await post<{ runs: Summary[]; total: number }>('history', { limit });
    if (turn !== asked) return;
    const more =
      total > all.length &&
      h(
        'div.foot',
        action('Show more', said, () => ((limit += A_PAGE), load())),
      );
    fill(note, count(total, 'run'));
    fill(
      list,
      all.map(row),
      total === 0 && nothing('There is no run yet. One shows here as it starts, whoever starts it.'),
      more,
    );
  }
  const filter = h<HTMLInputElement>('input.field', {
    placeholder: 'Files or flags, as for run',
    'aria-label': 'Filter',
  });
  const words = (): string[] =>
    [...filter.value.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map((it) => it[1] ?? it[2] ?? it[0]);
  const start = action(
    'Run',
    said,
    () => post<Summary>('run', { args: words(), detach: true }).then(goToRun),
    'primary',
  );
  filter.addEventListener('keydown', ({ key }) => key === 'Enter' && start.click());
  await load();
  onNews(() => void load().catch(() => {}));
  return h('section', heading('Runs', note, filter, start), said, list);
}
