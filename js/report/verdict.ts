// What the report opens with: the verdict, what to do next, and the receipt behind it.
import { data, numberOf, STANDINGS } from './data';
import { type Child, h, icon, mark, prose } from './dom';
import { gateInBrief } from './gate';
import { numbers } from './parts';
import { showOnly } from './tests';
import { capital, duration, moment, number } from './words';

const { heading } = data;

const figures = (): Child =>
  numbers(
    STANDINGS.map((standing) => [standing, numberOf(standing)]),
    [
      [heading.assertions === 1 ? 'assertion' : 'assertions', number(heading.assertions)],
      ['in all', duration(heading.durationMs)],
    ],
    showOnly,
  );

function nextSteps(): Child {
  const step = ([at, help]: (typeof data.nextSteps)[number]): Child => {
    const group = at === null ? undefined : data.groups[at];
    return h(
      'li',
      h('div', group && h('a', { href: `#cause-${group.id}` }, h('bdi', group.message)), h('p', prose(help))),
    );
  };
  return h('div.next.card', h('h2', 'What to do next'), h('ol', data.nextSteps.map(step)));
}

export function verdict(): HTMLElement {
  const { outcome, suite, commit } = heading;
  const about = [suite.name !== 'default' && suite.name, suite.profile, commit?.slice(0, 7), moment(heading.startedAt)];
  return h(
    `div.verdict.${outcome}`,
    h(
      'div.answer',
      h(
        'p.about',
        h('b', heading.project),
        about.map((fact) => fact && h('span', fact)),
      ),
      h('div.word', mark(outcome), h('h1', capital(outcome))),
      h('p.headline', data.headline),
      figures(),
      h('a.signed', { href: '#receipt' }, icon('seal'), `Receipt verified. ${heading.signer}.`),
      gateInBrief(),
      heading.remarks.map((remark) => h('p.remark', remark)),
    ),
    nextSteps(),
  );
}

export function receipt(): HTMLElement {
  const tools = Object.entries(heading.tools).map(([name, version]) => `${name} ${version}`);
  const facts = {
    Receipt: heading.receipt,
    'Its SHA-256': heading.receiptDigest,
    'Source digest': heading.source,
    Commit: heading.commit,
    Tools: tools.join(', '),
  };
  return h(
    'footer',
    { id: 'receipt' },
    h(
      'div',
      h('h2', icon('seal'), 'Receipt'),
      h(
        'p',
        prose(
          `${heading.signer}, and verified when this page was made. The page itself is not signed: \`truegreen verify ${heading.runId}\` checks the run.`,
        ),
      ),
    ),
    h(
      'dl',
      Object.entries(facts).map(([name, value]) => value && [h('dt', name), h('dd', value)]),
    ),
  );
}
