// The failures and doubts, one card for each cause.
import { data, type Finding, findingOf, type Group, type Test, tests, testsById } from './data';
import { type Child, fold, h, nodes, prose, section } from './dom';
import { evidence, finding } from './evidence';
import { showThese } from './tests';
import { count, place } from './words';

const TESTS_NAMED = 4;
const PLACES_SHOWN = 20;

const link = (test: Test): Child =>
  h('a', { href: `#test-${test.id}` }, h('bdi', test.project && `[${test.project}] `, test.title));

function reasoning(group: Group): Child {
  const row = (label: string, words: Child): Child => [h('dt', label), h('dd', words)];
  const members = group.tests.map((id) => testsById.get(id)!);
  const all =
    members.length > TESTS_NAMED &&
    h(
      'button.link',
      { type: 'button', click: () => showThese(group.tests, group.message) },
      `all ${count(members.length, 'test')}`,
    );
  return h(
    'dl.reasoning',
    group.because.map((it) => row(it.evidence.replace(/-\d+$/, ''), h('bdi', it.message))),
    group.notRun > 0 && row('set-up', `${count(group.notRun, 'test')} did not run.`),
    group.missing.map((it) => row('missing', it)),
    group.opinions.map((it) =>
      row('agent', [
        h('b', `An agent's opinion: ${it.cause}`),
        ` (${it.confidence} confidence, citing ${it.cites.join(', ')}). `,
        h('bdi', it.why),
      ]),
    ),
    members.length > 0 &&
      row(members.length > 1 ? 'tests' : 'test', h('div.links', members.slice(0, TESTS_NAMED).map(link), all)),
    row('to do', h('span.todo', prose(group.help))),
  );
}

function card(group: Group, position: number): Child {
  const first = testsById.get(group.tests[0] ?? '');
  const isIts = (it: Finding): boolean => it.code === group.code && place(it.location) === place(group.location);
  const facts = [
    first ? count(group.tests.length, 'test') : 'the whole run',
    group.code,
    group.cause !== 'undecided' && `${group.confidence} confidence`,
  ];
  const summary = [
    h(`span.badge.${group.cause}`, group.label),
    h(
      'div.what',
      h('h3', h('bdi', group.message)),
      h(
        'p.about',
        facts.map((fact) => fact && h('span', fact)),
        group.location && h('span.file', place(group.location)),
      ),
    ),
  ];
  const body = (): Child => [
    reasoning(group),
    first ? evidence(first) : data.failures.map(findingOf).filter(isIts).slice(0, 1).map(finding),
  ];
  return Object.assign(fold('card.cause', summary, body, position === 0), { id: `cause-${group.id}` });
}

function warnings(): Child {
  const byCode = new Map<string, { reason: Finding; test?: Test }[]>();
  const all = [
    ...data.reasons.map((row) => ({ reason: findingOf(row) })),
    ...tests.flatMap((test) => test.reasons.map((reason) => ({ reason, test }))),
  ];
  for (const it of all.filter(({ reason }) => reason.level === 'warn' && reason.code !== 'flaky-pass'))
    (byCode.get(it.reason.code) ?? byCode.set(it.reason.code, []).get(it.reason.code)!).push(it);
  return [...byCode].map(([code, same]) => {
    const summary = [
      h('span.badge.warning', 'Warning'),
      h(
        'div.what',
        h('h3', h('bdi', same[0]!.reason.message)),
        h('p.about', h('span', count(same.length, 'time')), h('span', code), h('span', 'does not block')),
      ),
    ];
    const places = same
      .slice(0, PLACES_SHOWN)
      .map(({ reason, test }) =>
        h('div', h('span.file', place(reason.location) || 'the whole run'), ' ', test && link(test)),
      );
    const more = same.length > PLACES_SHOWN && `and ${same.length - PLACES_SHOWN} more`;
    return fold('card.cause', summary, () =>
      h(
        'dl.reasoning',
        h('dt', 'where'),
        h('dd', places, more),
        h('dt', 'to do'),
        h('dd', h('span.todo', prose(same[0]!.reason.help!))),
      ),
    );
  });
}

export function causes(): HTMLElement | undefined {
  const cards = nodes([data.groups.map(card), warnings()]);
  const more =
    data.moreGroups > 0 && h('p.gap', `And ${count(data.moreGroups, 'smaller group')}, whose tests are listed below.`);
  return cards.length > 0
    ? section(
        'causes',
        'Causes',
        'Failures and doubts that belong together, with what shows it',
        h('div.stack', cards),
        more,
      )
    : undefined;
}
