// The last heal's edits, to review and apply.
import type { Location } from '../report/data';
import { type Child, h, prose } from '../report/dom';
import { callout, type Doubt } from '../report/parts';
import { capital, count, place } from '../report/words';
import { get, post, Refused } from './api';
import { action, fill, heading, nothing, type Scene, trouble } from './widgets';

interface Edit {
  id: string;
  location: Location;
  before: string;
  after: string;
  tests: string[];
  why: string;
  status: 'proposed' | 'applied' | 'rejected' | 'file-changed';
}

interface Heal {
  healId: string;
  outcome: string;
  edits: Edit[];
  refusals: (Doubt & { test: string })[];
  failures: { class: string; message: string }[];
  tests: { id: string; title: string }[];
}

const TONES = { proposed: 'drift', applied: 'passed', rejected: 'skipped', 'file-changed': 'unproven' };

export async function repairs({ onNews }: Scene): Promise<HTMLElement> {
  const [said, note, list] = [h('div.said'), h('span'), h('div.stack')];

  function draw({ healId, outcome, edits, refusals, failures, tests }: Heal): void {
    const titleOf = (id: string): string => tests.find((test) => test.id === id)?.title ?? id;
    const card = ({ id, location, before, after, tests: users, why, status }: Edit): Child =>
      h(
        'div.card.padded.stack',
        h(
          'div.line',
          h(`span.badge.${TONES[status]}`, capital(status.replace('-', ' '))),
          h('span.name.file', place(location)),
          status === 'proposed' &&
            action('Apply', said, () => post<Heal>('heal', { from: healId, accept: [id] }).then(draw), 'primary'),
        ),
        h('pre.edit', h('del', `- ${before}`), h('ins', `+ ${after}`)),
        h('p', prose(why)),
        h(
          'p.gap',
          `Verified with ${count(users.length, 'test')}: `,
          h('bdi', users.slice(0, 3).map(titleOf).join(', ')),
        ),
        status === 'proposed' && h('p.gap', prose(`To be offered it no more: \`truegreen heal --reject ${id}\``)),
      );
    const refusal = (it: Heal['refusals'][number]): Child =>
      h('div.card.padded.stack', h('b', h('bdi', titleOf(it.test))), callout({ ...it, level: 'block' }));
    fill(note, `The last heal: ${outcome.replaceAll('-', ' ')}`);
    const all = [
      edits.map(card),
      refusals.map(refusal),
      failures.map((it) => callout({ ...it, code: it.class, level: 'block' })),
    ];
    fill(list, all, all.flat().length === 0 && h('div.card', nothing('It found nothing to repair.')));
  }

  const load = (): Promise<void> =>
    get<Heal>('/api/repairs').then(draw, (error: unknown) => {
      const isFirst = error instanceof Refused && error.problem.code === 'no-runs';
      fill(
        list,
        isFirst
          ? h('div.card', nothing('There has been no heal yet. One runs the tests, and changes no file by itself.'))
          : trouble(error),
      );
    });
  await load();
  onNews(() => void load());
  return h(
    'section',
    heading(
      'Repairs',
      note,
      action('Look for repairs', said, () => post<Heal>('heal').then(draw)),
    ),
    said,
    list,
  );
}
