// One test's evidence: its error, its page, and its steps with what each set off.
import {
  type Comparison,
  data,
  type Finding,
  type Pack,
  type PackMessage,
  type PackRequest,
  type PackStep,
  type Test,
} from './data';
import { type Child, fold, h, mark, prose } from './dom';
import { callout } from './parts';
import { capital, count, duration, place } from './words';

const STEPS_SHOWN = 8;
const TREE_LINES_AROUND = 8;

const panel = (title: Child, ...content: Child[]): HTMLElement => h('div.panel', h('p.label', title), content);

function message(text: string): Child {
  const [summary = '', log] = text.split(/\n+Call log:\n/);
  const kind = (line: string): string =>
    /^(Expected|- )/.test(line) ? '.expected' : /^(Received|\+ )/.test(line) ? '.received' : '';
  const lines = summary.trim().replaceAll(/\n\n+/g, '\n').split('\n');
  return [
    h(
      'pre.message',
      lines.map((line, at) => h(`span${at === 0 ? '.first' : kind(line)}`, `${line}\n`)),
    ),
    log && fold('more', 'Call log', () => h('pre', log.trimEnd())),
  ];
}

/** Odd parts are strings and comments. */
const coloured = (line: string): Child =>
  line.split(/('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`|\/\/.*)/).map((part, at) => {
    if (at % 2 === 1) return h(part.startsWith('//') ? 'span.comment' : 'span.string', part);
    return part
      .split(/\b(await|async|const|let|if|else|for|try|catch|return|new|expect|test)\b/)
      .map((word, odd) => (odd % 2 ? h('span.keyword', word) : word));
  });

function error({ message: text, location, source }: NonNullable<Pack['error']>, isSaid: boolean): Child {
  const indent = Math.min(...Object.values(source).map((code) => (code ? code.search(/\S/) : Infinity)));
  const line = ([number, code]: [string, string]): Child =>
    h(
      Number(number) === location?.line ? 'div.here' : 'div',
      h('span.number', number),
      h('span', coloured(code.slice(indent))),
    );
  const lines = Object.entries(source);
  return [
    !isSaid && panel('Error', message(text)),
    lines.length > 0 && panel(h('span.file', place(location)), h('div.source', lines.map(line))),
  ];
}

function enlarge(image: HTMLImageElement): void {
  const dialog: HTMLDialogElement = h(
    'dialog',
    { 'aria-label': image.alt, click: () => dialog.close(), close: () => dialog.remove() },
    image.cloneNode(),
    h('button.plain', { type: 'button' }, 'Close'),
  );
  document.body.append(dialog);
  dialog.showModal();
}

function picture(file: string, alt: string, caption: string): Child {
  const png = data.evidence.pictures[data.evidence.files[file] ?? -1];
  if (!png) return h('p.gap', `This page had no room for ${data.heading.folder}${file}.`);
  const image = h<HTMLImageElement>('img', { src: `data:image/png;base64,${png}`, alt });
  return h(
    'figure',
    h('figcaption', h('bdi', caption)),
    h('button', { type: 'button', title: 'Enlarge', click: () => enlarge(image) }, image),
  );
}

function comparison(it: Comparison): Child {
  const sides = (['expected', 'actual', 'diff'] as const).map(
    (side) => it[side] && picture(it[side], `The ${side} image`, capital(side)),
  );
  const baseline =
    it.baseline && h('p.gap', `Baseline ${it.baseline}, SHA-256 ${it.baselineDigest?.slice(0, 16) ?? 'unknown'}`);
  return h('div.wide', panel(['Comparison ', h('span.file', it.name)], h('div.compared', sides), baseline));
}

function request(it: PackRequest, origin: string): Child {
  const isBad = (it.status ?? 0) >= 400 || it.error !== undefined;
  const url = origin && it.url.startsWith(`${origin}/`) ? it.url.slice(origin.length) : it.url;
  return h(
    `li.${isBad ? 'failed' : it.status ? 'skipped' : 'unproven'}`,
    { title: it.id },
    h('span.tag', String(it.status ?? (it.error ? 'failed' : 'waiting'))),
    h(
      'bdi',
      [`${it.method} ${url}`, it.error, it.mocked && '(mocked)', it.thirdParty && '(third party)']
        .filter(Boolean)
        .join(' '),
    ),
  );
}

const logged = (it: PackMessage): Child =>
  h(
    'li.failed',
    { title: [it.id, it.url].join(' ') },
    h('span.tag', it.uncaught ? 'thrown' : 'console'),
    h('bdi', it.text, it.times > 1 && ` ×${it.times}`),
  );

function steps(pack: Pack): Child {
  const origin = /^\w+:\/\/[^/]+/.exec(pack.page?.url ?? '')?.[0] ?? '';
  const known = new Set(pack.steps.map(({ id }) => id));
  const during = (id: string | null): Child => {
    const isIts = ({ step }: { step: string | null }): boolean => (known.has(step!) ? step : null) === id;
    const items = [
      ...pack.requests.filter(isIts).map((it) => request(it, origin)),
      ...pack.console.filter(isIts).map(logged),
    ];
    return items.length > 0 && h('ul.traffic', items);
  };
  const step = (it: PackStep): Child =>
    h(
      'li',
      { style: `--depth:${Math.min(it.depth, 6)}` },
      h(
        'div.step',
        { title: `${it.id}, ${it.at}` },
        mark(it.failed ? 'failed' : it.durationMs === null ? 'unproven' : 'passed'),
        h('bdi', it.title),
        h('time', it.durationMs === null ? 'never ended' : duration(it.durationMs)),
      ),
      during(it.id),
    );
  const troubles = [...pack.requests.filter((it) => (it.status ?? 500) >= 400), ...pack.console].map((it) => it.step);
  const firstTelling = pack.steps.findIndex(
    (it, at) => it.failed || troubles.includes(it.id) || at >= pack.steps.length - STEPS_SHOWN,
  );
  const earlier = pack.steps.slice(0, firstTelling > 2 ? firstTelling : 0);
  const outside = during(null);
  return (
    (pack.steps.length > 0 || outside) &&
    panel(
      'Steps, requests and console errors',
      outside,
      earlier.length > 0 && fold('more', count(earlier.length, 'earlier step'), () => h('ol.steps', earlier.map(step))),
      h('ol.steps', pack.steps.slice(earlier.length).map(step)),
    )
  );
}

function tree({ tree: lines, near }: NonNullable<Pack['page']>): Child {
  const shown = (from: number, to: number): Child =>
    h(
      'pre.tree',
      lines.slice(from, to).map((line, at) => h(from + at === near ? 'span.here' : 'span', `${line}\n`)),
    );
  const from = Math.max(0, (near ?? 0) - TREE_LINES_AROUND);
  const to = from + 2 * TREE_LINES_AROUND;
  return (
    lines.length > 0 &&
    panel(
      'Accessibility tree',
      shown(from, to),
      (from > 0 || to < lines.length) && fold('more', `All ${lines.length} lines`, () => shown(0, lines.length)),
    )
  );
}

export const finding = (it: Finding): Child =>
  it.help === undefined ? panel(['Error ', h('span.file', place(it.location))], message(it.message)) : callout(it);

/** A reason that a pack has for its error is said by the caller. */
export function evidence(test: Test): Child {
  const pack = data.evidence.packs[test.id];
  if (!pack) {
    return (
      test.failure && [
        finding(test.failure),
        h(
          'p.gap',
          prose(
            `Its evidence is not in this page. \`truegreen result ${data.heading.runId} --test ${test.id}\` shows what there is.`,
          ),
        ),
      ]
    );
  }
  const files = [pack.marked ?? pack.screenshots[0], ...pack.screenshots.slice(1)];
  const pictures = files.map(
    (file, at) =>
      file &&
      picture(
        file,
        at === 0 && pack.marked ? 'The page, with the element marked' : 'The page',
        at === 0 ? (pack.page?.url ?? '') : 'Another page',
      ),
  );
  const hidden = pack.steps.some(({ title }) => title.includes('[typed '))
    ? ['What the test typed may be a secret, so it reads “[typed 1]” here, and is under magenta bars in pictures.']
    : [];
  const notes = [...hidden, ...pack.gaps, ...(pack.leftOut ? [`Left out: ${pack.leftOut}.`] : [])];
  return h(
    'div.evidence',
    h('div.column', pack.error ? error(pack.error, !test.failure) : test.failure && finding(test.failure), steps(pack)),
    (files[0] || !!pack.page?.tree.length) && h('div.column', pictures, pack.page && tree(pack.page)),
    pack.comparisons?.map(comparison),
    notes.length > 0 &&
      h(
        'div.wide',
        notes.map((note) => h('p.gap', note)),
      ),
  );
}
