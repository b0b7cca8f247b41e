// Puts the report together.
import { causes } from './causes';
import { h, icon, toast } from './dom';
import { gate } from './gate';
import { records } from './records';
import { bringUp, search, testList } from './tests';
import { timeline } from './timeline';
import { trendCharts } from './trends';
import { receipt, verdict } from './verdict';

function switchTheme(): void {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = isDark ? 'light' : 'dark';
}

function follow(hash: string): void {
  if (hash.startsWith('#test-')) bringUp(hash.slice('#test-'.length));
  const target = document.getElementById(hash.slice(1));
  if (!(target instanceof HTMLDetailsElement)) return;
  target.open = true;
  target.scrollIntoView();
  target.querySelector('summary')!.focus({ preventScroll: true });
}

const sections = [causes(), gate(), testList(), timeline(), trendCharts(), records()].filter((it) => it !== undefined);
document.body.append(
  h(
    'header',
    h('span.brand', icon('seal'), 'truegreen'),
    h(
      'nav',
      { 'aria-label': 'Sections' },
      sections.map((it) => h('a', { href: `#${it.id}` }, it.querySelector('h2')!.textContent)),
    ),
    h(
      'button.theme',
      { type: 'button', 'aria-label': 'Switch between light and dark', click: switchTheme },
      icon('theme'),
    ),
  ),
  h('main', verdict(), sections, toast),
  receipt(),
);

addEventListener('hashchange', () => follow(location.hash));
addEventListener('click', ({ target }) => {
  // The same link again changes no hash.
  if ((target as Element).closest('a')?.hash === location.hash) follow(location.hash);
});
addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.focus();
});
follow(location.hash);
