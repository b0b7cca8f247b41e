// The suite's last runs.
import { data, type Standing, type Trend } from './data';
import { type Child, h, mark, section } from './dom';
import { count, duration, moment } from './words';

const { trends } = data;

function parts({ counts, outcome }: Trend): [Standing, number][] {
  // Nothing of an unproven run is shown as green.
  const passed = outcome === 'unproven' ? 'unproven' : 'passed';
  return [
    ['skipped', counts.skipped],
    [passed, counts.passed],
    ['flaky', counts.flaky],
    ['unproven', counts.unfinished],
    ['failed', counts.failed],
  ];
}

function describe(run: Trend): string {
  const numbers = Object.entries(run.counts).filter(([name, total]) => total > 0 && name !== 'assertions');
  return `${moment(run.startedAt)}: ${run.outcome}, in ${duration(run.durationMs)}. ${numbers.map(([name, total]) => `${total} ${name}`).join(', ')}`;
}

function chart(
  title: string,
  figure: string,
  stack: (run: Trend) => [string, number][],
  below: (run: Trend) => Child,
): Child {
  const highest = Math.max(1, ...trends.map((run) => stack(run).reduce((sum, [, value]) => sum + value, 0)));
  const column = (run: Trend): Child =>
    h(
      'div',
      { role: 'img', 'aria-label': describe(run), title: describe(run) },
      h(
        'div.column',
        stack(run).map(([kind, value]) => value > 0 && h(`i.${kind}`, { style: `height:${(value / highest) * 100}%` })),
      ),
      below(run),
    );
  return h(
    'div.card.padded',
    h('h3.label', title),
    h('p.large', figure),
    h('div.chart', trends.map(column)),
    h('p.ends', h('span', moment(trends[0]!.startedAt)), h('span', 'This run')),
  );
}

export function trendCharts(): HTMLElement | undefined {
  if (trends.length < 2) return undefined;
  const passed = trends.filter((run) => run.outcome === 'passed').length;
  const times = trends.map((run) => run.durationMs);
  const median = times.toSorted((a, b) => a - b)[times.length >> 1]!;
  const results = chart('Results', `${passed} of ${count(trends.length, 'run')} passed`, parts, (run) =>
    mark(run.outcome),
  );
  const speed = chart(
    'Duration',
    `${duration(times.at(-1)!)}, against a median of ${duration(median)}`,
    (run) => [['time', run.durationMs]],
    () => null,
  );
  return section('trends', 'Trends', `The last ${trends.length} runs of this suite`, h('div.pair', results, speed));
}
