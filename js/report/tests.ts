// The list of tests, with search and filters. It draws one page of rows at a time, however many there are.
import { numberOf, type Standing, STANDINGS, type Test, tests, testsById } from './data';
import { type Child, fold, h, icon, mark, nodes, section } from './dom';
import { evidence, finding } from './evidence';
import { capital, count, duration, number, place } from './words';

const FIRST_ROWS = 25;
const MORE_ROWS = 100;

const ORDERS: Record<string, (a: Test, b: Test) => number> = {
  'Trouble first': (a, b) => STANDINGS.indexOf(a.standing) - STANDINGS.indexOf(b.standing),
  'Slowest first': (a, b) => b.durationMs - a.durationMs,
  'As planned': () => 0,
};

const slowest = tests.reduce((most, test) => Math.max(most, test.durationMs), 1);
const projects = [...new Set(tests.map((test) => test.project))];
const haystacks = new Map<Test, string>();

const chosen: { standing?: Standing; ids?: Set<string> } = {};
let matching: Test[] = [];

const select = (label: string, options: string[]): HTMLSelectElement =>
  h(
    'select',
    { 'aria-label': label, change: update },
    options.map((option) => h('option', option)),
  );

export const search = h<HTMLInputElement>('input', {
  type: 'search',
  placeholder: 'Search titles, files and errors',
  'aria-label': 'Search tests',
  input: update,
});
const project = select('Project', ['All projects', ...projects]);
const order = select('Order', Object.keys(ORDERS));
const narrowing = h('button.chip.narrowing', { type: 'button', hidden: true, click: () => choose({}) });
const rows = h('div.rows');
const tally = h('p', { role: 'status' });
const more = h(
  'button.plain',
  { type: 'button', click: () => add(MORE_ROWS)?.querySelector('summary')!.focus() },
  'Show more',
);

const chips = [undefined, ...STANDINGS.filter(numberOf)].map((standing) => {
  const click = (): void => (Object.assign(chosen, { standing }), update());
  return {
    standing,
    button: h(
      `button.chip.${standing ?? 'all'}`,
      { type: 'button', click },
      capital(standing ?? 'all'),
      ' ',
      h('span', number(standing ? numberOf(standing) : tests.length)),
    ),
  };
});

function details(test: Test): Child {
  const ending = { 'not-run': 'It did not run', interrupted: 'It was interrupted', flaky: 'It passed on a retry' }[
    test.status
  ];
  const facts = [ending, count(test.assertions, 'assertion'), count(test.slots.length, 'attempt'), `id ${test.id}`];
  return [
    h(
      'p.about',
      facts.map((fact) => fact && h('span', fact)),
    ),
    test.reasons.map(finding),
    evidence(test),
  ];
}

function row(test: Test): HTMLDetailsElement {
  const runs = [...test.past, test.standing];
  const summary = [
    mark(test.standing),
    h('span.name', h('bdi', test.title), h('span.file', test.project && `${test.project} · `, place(test.location))),
    test.past.length > 0 &&
      h(
        'span.past',
        { role: 'img', 'aria-label': `Earlier runs: ${test.past.join(', ')}`, title: 'Its last runs' },
        runs.map((standing) => h(`i.${standing}`)),
      ),
    h('time', { style: `--share:${test.durationMs / slowest}` }, duration(test.durationMs)),
  ];
  return Object.assign(
    fold('row', summary, () => details(test)),
    { id: `test-${test.id}` },
  );
}

/** Gives the first of the new rows. */
function add(amount: number): HTMLElement | undefined {
  const added = matching.slice(rows.childElementCount, rows.childElementCount + amount).map(row);
  rows.append(...added);
  more.hidden = rows.childElementCount === matching.length;
  const shown = more.hidden ? '' : `${number(rows.childElementCount)} of `;
  tally.textContent = matching.length > 0 ? shown + count(matching.length, 'test') : 'No test matches.';
  return added[0];
}

function haystack(test: Test): string {
  const findings = [test.failure, ...test.reasons].flatMap((it) => (it ? [it.code, it.message] : []));
  if (!haystacks.has(test))
    haystacks.set(
      test,
      [test.id, test.title, test.project, place(test.location), ...findings].join('\n').toLowerCase(),
    );
  return haystacks.get(test)!;
}

function update(): void {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const isWanted = (test: Test): boolean =>
    (chosen.standing ?? test.standing) === test.standing &&
    (projects[project.selectedIndex - 1] ?? test.project) === test.project &&
    (chosen.ids?.has(test.id) ?? true) &&
    words.every((word) => haystack(test).includes(word));
  matching = tests.filter(isWanted).sort(ORDERS[order.value]);
  for (const { standing, button } of chips) button.setAttribute('aria-pressed', String(standing === chosen.standing));
  narrowing.hidden = !chosen.ids;
  rows.replaceChildren();
  add(FIRST_ROWS);
}

function choose({ standing, ids }: typeof chosen): void {
  Object.assign(chosen, { standing, ids });
  search.value = '';
  project.selectedIndex = 0;
  update();
  document.getElementById('tests')!.scrollIntoView();
  rows.querySelector('summary')?.focus({ preventScroll: true });
}

export const showOnly = (standing: Standing): void => choose({ standing });

export function showThese(ids: string[], name: string): void {
  narrowing.replaceChildren(...nodes([h('bdi', `Only: ${name}`), icon('failed')]));
  choose({ ids: new Set(ids) });
}

/** Puts its row in the list. */
export function bringUp(id: string): void {
  const test = testsById.get(id);
  if (test && !document.getElementById(`test-${id}`)) showThese([id], test.title);
}

export function testList(): HTMLElement {
  update();
  const tools = h(
    'div.tools',
    h('label.search', icon('search'), search, h('kbd', { 'aria-hidden': 'true' }, '/')),
    projects.length > 1 && project,
    order,
  );
  const filters = h(
    'div.chips',
    { role: 'group', 'aria-label': 'Filter' },
    chips.map(({ button }) => button),
    narrowing,
  );
  return section(
    'tests',
    'Tests',
    '',
    h('div.card.list', h('div.toolbar', filters, tools), rows, h('div.foot', tally, more)),
  );
}
