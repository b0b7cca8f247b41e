// Which worker ran what, and when.
import { type Standing, STANDINGS, type Test, tests } from './data';
import { type Child, h, section, svg } from './dom';
import { count, duration } from './words';

const WIDTH = 1_000;
const TICKS = 5;

interface Bar {
  test: Test;
  start: number;
  length: number;
  standing: Standing;
}

function lanes(): [name: string, bars: Bar[]][] {
  const byWorker = new Map<string, Bar[]>();
  // Each shard has a clock of its own.
  const starts = new Map<number, number>();
  for (const [shard, , start] of tests.flatMap((test) => test.slots))
    starts.set(shard, Math.min(start, starts.get(shard) ?? start));
  for (const test of tests) {
    for (const [shard, worker, start, length, hasFailed] of test.slots) {
      const name = shard ? `Shard ${shard}, worker ${worker + 1}` : `Worker ${worker + 1}`;
      const standing = hasFailed && test.standing === 'flaky' ? 'failed' : test.standing;
      (byWorker.get(name) ?? byWorker.set(name, []).get(name)!).push({
        test,
        start: start - starts.get(shard)!,
        length,
        standing,
      });
    }
  }
  return [...byWorker].sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
}

function lane(name: string, bars: Bar[], end: number, readout: HTMLElement): Child {
  const shape = ({ start, length, standing }: Bar): string => {
    const wide = (length / end) * WIDTH;
    const width = Math.max(wide > 4 ? wide - 1.5 : wide, standing === 'passed' ? 0.6 : 2).toFixed(2);
    return `M${((start / end) * WIDTH).toFixed(2)} 0h${width}v1h-${width}z`;
  };
  const under = ({ clientX, currentTarget }: MouseEvent): Bar => {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    const time = ((clientX - left) / width) * end;
    const distance = ({ start, length }: Bar): number => Math.max(start - time, time - start - length, 0);
    return bars.reduce((nearest, bar) => (distance(bar) < distance(nearest) ? bar : nearest));
  };
  const pointermove = (event: MouseEvent): void => {
    const { test, length, standing } = under(event);
    readout.replaceChildren(h('bdi', test.title), ` · ${standing} · ${duration(length)}`);
  };
  const click = (event: MouseEvent): unknown => (location.hash = `test-${under(event).test.id}`);
  const busy = bars.reduce((sum, bar) => sum + bar.length, 0);
  const about = { role: 'img', 'aria-label': `${name}: ${count(bars.length, 'attempt')} in ${duration(busy)}` };
  const paths = STANDINGS.toReversed().map((standing) =>
    svg(`path.${standing}`, {
      d: bars
        .filter((bar) => bar.standing === standing)
        .map(shape)
        .join(''),
    }),
  );
  return [
    h('span', name),
    svg('svg', { ...about, viewBox: `0 0 ${WIDTH} 1`, preserveAspectRatio: 'none', pointermove, click }, paths),
    h('span', `${Math.round((busy / end) * 100)}% busy`),
  ];
}

export function timeline(): HTMLElement | undefined {
  const all = lanes();
  if (all.length === 0) return undefined;
  const end = all.flatMap(([, bars]) => bars).reduce((last, bar) => Math.max(last, bar.start + bar.length), 1);
  const readout = h('p.readout', 'Point at a bar to name its test, and click to open it.');
  const ticks = Array.from({ length: TICKS }, (_, at) =>
    h('span', at === 0 ? '0' : duration((end * at) / (TICKS - 1))),
  );
  const chart = h(
    'div.lanes',
    all.map(([name, bars]) => lane(name, bars, end, readout)),
    h('div.ticks', ticks),
  );
  return section(
    'timeline',
    'Timeline',
    `${count(all.length, 'worker')}, from the first test to the last`,
    h('div.card.padded', chart, readout),
  );
}
