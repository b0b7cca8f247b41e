// Builds the page. A string only ever becomes a text node or an attribute's value.
export type Child = Node | string | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => unknown)>;

function fill<T extends Element>(element: T, classes: string[], rest: [(Attributes | Child)?, ...Child[]]): T {
  const hasAttributes = rest[0]?.constructor === Object;
  if (classes.length > 0) element.setAttribute('class', classes.join(' '));
  for (const [name, value] of Object.entries(hasAttributes ? (rest[0] as Attributes) : {})) {
    if (typeof value === 'function') element.addEventListener(name, value as EventListener);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : String(value));
  }
  element.append(...nodes(rest.slice(Number(hasAttributes)) as Child[]));
  return element;
}

export const nodes = (children: Child): (Node | string)[] =>
  Array.isArray(children) ? children.flatMap(nodes) : children ? [children] : [];

/** `name` is a tag with its classes, as in `p.note`. */
export function h<T extends HTMLElement = HTMLElement>(name: string, ...rest: [(Attributes | Child)?, ...Child[]]): T {
  const [tag, ...classes] = name.split('.');
  return fill(document.createElement(tag!) as T, classes, rest);
}

export function svg(name: string, ...rest: [(Attributes | Child)?, ...Child[]]): SVGElement {
  const [tag, ...classes] = name.split('.');
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag!), classes, rest);
}

const ICONS = {
  passed: 'M6.5 12.5l3.7 3.7 7.3-8',
  failed: 'M7.5 7.5l9 9m0-9l-9 9',
  unproven: 'M9 9.2a3 3 0 1 1 4.6 2.6c-1 .6-1.6 1.2-1.6 2.2m0 3.5v.1',
  flaky: 'M5.5 12.5c2-5 4.5-5 6.5-.5s4.5 4.5 6.5-.5',
  skipped: 'M7.5 12h9',
  warning: 'M12 6.5v7m0 4v.1',
  running: 'M12 5.5a6.5 6.5 0 1 1-6.5 6.5',
  chevron: 'M9.5 6l6 6-6 6',
  search: 'M10.5 17a6.5 6.5 0 1 1 0-13 6.5 6.5 0 0 1 0 13zm4.7-1.8L20 20',
  theme: 'M20 14.5A8.2 8.2 0 0 1 9.5 4 8.2 8.2 0 1 0 20 14.5z',
  seal: 'M12 3l7.5 2.8v5.7c0 4.5-3 8-7.5 9.5-4.5-1.5-7.5-5-7.5-9.5V5.8zM8.7 12l2.4 2.4 4.3-4.8',
};

export const icon = (name: keyof typeof ICONS): SVGElement =>
  svg('svg.icon', { viewBox: '0 0 24 24', 'aria-hidden': 'true' }, svg('path', { d: ICONS[name] }));

/** A standing as a shape as well as a colour. */
export const mark = (name: keyof typeof ICONS): HTMLElement =>
  h(`span.mark.${name}`, { role: 'img', 'aria-label': name }, icon(name));

/** Its body is made when it is first opened. */
export function fold(classes: string, summary: Child, body: () => Child, isOpen = false): HTMLDetailsElement {
  const details = h<HTMLDetailsElement>(`details.${classes}`, { open: isOpen }, h('summary', summary, icon('chevron')));
  const unfold = (): void => {
    if (details.childElementCount === 1) details.append(h('div.body', body()));
  };
  details.addEventListener('toggle', unfold);
  details.firstChild!.addEventListener('click', unfold);
  if (isOpen) unfold();
  return details;
}

export const section = (id: string, title: string, note: Child, ...content: Child[]): HTMLElement =>
  h(
    'section',
    { id, 'aria-labelledby': `${id}-title` },
    h('div.title', h('h2', { id: `${id}-title` }, title), h('p', note)),
    content,
  );

/** Says something in passing, also to a screen reader. */
export const toast = h('div.toast', { role: 'status' });

function copy(text: string): void {
  const say = (words: string): void => {
    toast.textContent = words;
    setTimeout(() => (toast.textContent = ''), 1_800);
  };
  Promise.resolve()
    .then(() => navigator.clipboard.writeText(text))
    .then(
      () => say('Copied'),
      () => say('It could not be copied'),
    );
}

/** Our own words, in which backticks mark code. A command copies itself. */
export const prose = (text: string): Child =>
  text.split('`').map((part, at) => {
    if (at % 2 === 0) return part;
    if (!part.startsWith('truegreen ')) return h('code', part);
    return h('button.command', { type: 'button', title: 'Copy', click: () => copy(`npx ${part}`) }, part);
  });
