// The latest heal, prove and confirm records.
import { data, type RecordCard } from './data';
import { type Child, fold, h, section } from './dom';
import { capital, moment } from './words';

const TONES: Record<string, string> = { good: 'passed', bad: 'failed', open: 'unproven' };

const note = ({ tone, place, text, edit }: RecordCard['notes'][number]): Child =>
  h(
    `div.callout.${TONES[tone]}`,
    h('p.file', place),
    edit && h('pre.edit', h('del', `- ${edit[0]}\n`), h('ins', `+ ${edit[1]}`)),
    h('p', h('bdi', text)),
  );

function card(it: RecordCard): Child {
  const facts = [moment(it.createdAt), it.isOfThisSource ? 'on this source' : 'on other source'];
  const summary = [
    h(`span.badge.${TONES[it.tone]}`, capital(it.kind)),
    h(
      'div.what',
      h('h3', `${capital(it.outcome).replaceAll('-', ' ')}. `, h('bdi', it.summary)),
      h(
        'p.about',
        facts.map((fact) => h('span', fact)),
      ),
    ),
  ];
  return fold('card.cause', summary, () => [it.notes.map(note), h('p.gap', `Record ${it.id}`)]);
}

export const records = (): HTMLElement | undefined =>
  data.records.length > 0
    ? section(
        'records',
        'Records',
        'The latest signed results of heal, prove and confirm',
        h('div.stack', data.records.map(card)),
      )
    : undefined;
