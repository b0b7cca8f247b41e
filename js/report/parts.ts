// The views that the report and the panel share. They know neither's data.
import type { Location } from './data';
import { type Child, h, icon, prose } from './dom';
import { number, place } from './words';

export interface Doubt {
  code: string;
  level?: string;
  message: string;
  help?: string;
  location?: Location | null;
}

export const callout = (it: Doubt): HTMLElement =>
  h(
    `div.callout.${it.level === 'block' ? 'unproven' : 'warning'}`,
    h('p', h('b', it.code), ' ', h('span.file', place(it.location))),
    h('p', prose(it.message)),
    h('p', prose(it.help ?? '')),
  );

/** How many tests have each standing, and other figures by their labels. */
export function numbers<T extends string>(
  totals: [T, number][],
  others: [string, string][],
  choose: (standing: T) => void,
): Child {
  const present = totals.filter(([, total]) => total > 0);
  const figure = ([standing, total]: [T, number]): Child =>
    h(
      `button.figure.${standing}`,
      { type: 'button', click: () => choose(standing) },
      h('b', number(total)),
      ' ',
      h('span', standing),
    );
  return [
    h(
      'div.bar',
      present.map(([standing, total]) => h(`span.${standing}`, { style: `flex-grow:${total}` })),
    ),
    h(
      'div.figures',
      present.map(figure),
      others.map(([label, value]) => h('div.figure', h('b', value), ' ', h('span', label))),
    ),
  ];
}

function switchTheme(): void {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = isDark ? 'light' : 'dark';
}

export const header = (links: Child, ...more: Child[]): HTMLElement =>
  h(
    'header',
    h('span.brand', icon('seal'), 'truegreen'),
    h('nav', { 'aria-label': 'Sections' }, links),
    more,
    h(
      'button.theme',
      { type: 'button', 'aria-label': 'Switch between light and dark', click: switchTheme },
      icon('theme'),
    ),
  );
