// The release gate: its answer, why, and the table from claim to test to evidence.
import { data, type Gate, type GateClaim, testsById } from './data';
import { type Child, fold, h, mark, prose, section } from './dom';
import { capital, moment, number } from './words';

const TONES: Record<string, 'passed' | 'failed' | 'unproven' | 'skipped'> = {
  ready: 'passed',
  proven: 'passed',
  attested: 'passed',
  passed: 'passed',
  'not-ready': 'failed',
  block: 'failed',
  failed: 'failed',
  allow: 'skipped',
};
const EFFECTS: Record<string, string> = {
  block: 'Blocks',
  approve: 'Waits for a person',
  risk: 'Risk',
  allow: 'Weighs nothing',
};
const CLAIMS_IN_VIEW = 30;

const tone = (word: string): (typeof TONES)[string] => TONES[word] ?? 'unproven';
const spelt = (word: string): string => word.replaceAll('-', ' ');

const reason = ({ code, weight, message, help, command, waivedUntil }: Gate['reasons'][number]): Child =>
  h(
    `div.callout.${tone(weight)}`,
    h(
      'p.about',
      h('b', EFFECTS[weight]),
      h('span', code),
      waivedUntil && h('span', `waived until ${moment(waivedUntil)}`),
    ),
    h('p', h('bdi', message)),
    h('p.gap', prose(weight === 'approve' && command ? `${help} \`${command}\`` : help)),
  );

function seen(it: GateClaim['evidence'][number]): Child {
  const title = h('bdi', it.title);
  const facts = [it.project, it.profile, it.oracle && 'oracle', it.showing !== 'passed' && spelt(it.showing)];
  const isOfThisRun = it.runId === data.heading.runId && testsById.has(it.test);
  return h(
    'li',
    isOfThisRun ? h('a', { href: `#test-${it.test}` }, title) : title,
    h(
      'p.about',
      facts.map((fact) => fact && h('span', fact)),
      h('span.file', `${it.location.file}:${it.location.line}`),
      !isOfThisRun && h('span', `run ${it.runId.slice(0, 8)}`),
    ),
  );
}

function claim(it: GateClaim): Child {
  const none =
    it.status === 'attested'
      ? 'A person attested it.'
      : it.status === 'waiting'
        ? 'A person must check it.'
        : 'No test';
  const more = it.tests - it.evidence.length;
  return h(
    'li.claim',
    h(`p.status.${tone(it.status)}`, mark(tone(it.status)), capital(it.status)),
    h('div', h('p', h('bdi', it.description)), h('p.file', `${it.requirement}/${it.id}`)),
    it.evidence.length > 0
      ? h('ul', it.evidence.map(seen), more > 0 && h('li.gap', `and ${number(more)} more`))
      : h('p.gap', none),
  );
}

/** For the top of the page, where a green run must not pass for a release. */
export const gateInBrief = (): Child =>
  data.gate &&
  h(
    `a.signed.gated.${tone(data.gate.outcome)}`,
    { href: '#gate' },
    mark(tone(data.gate.outcome)),
    `Release gate: ${spelt(data.gate.outcome)}`,
  );

export function gate(): HTMLElement | undefined {
  if (!data.gate) return undefined;
  const { id, createdAt, outcome, summary, reasons, claims, moreClaims } = data.gate;
  const rest = claims.slice(CLAIMS_IN_VIEW);
  const others = (): Child => [
    h('ul', rest.map(claim)),
    moreClaims > 0 && h('p.gap', `And ${number(moreClaims)} more, in the gate's record.`),
  ];
  return section(
    'gate',
    'Gate',
    `Signed ${moment(createdAt)}, as record ${id}`,
    h(
      'div.card',
      h(
        'div.padded.stack',
        h(`div.gate.${tone(outcome)}`, h('h3', capital(spelt(outcome))), h('p', summary)),
        reasons.slice(0, CLAIMS_IN_VIEW).map(reason),
        reasons.length > CLAIMS_IN_VIEW && h('p.gap', prose('`truegreen gate` has the rest.')),
      ),
      claims.length > 0 && h('ul', { 'aria-label': 'Claims' }, claims.slice(0, CLAIMS_IN_VIEW).map(claim)),
      rest.length > 0 && fold('row', h('span.name', `${number(rest.length + moreClaims)} more claims`), others),
    ),
  );
}
