// Puts the report together.
import { causes } from './causes';
import { h, toast } from './dom';
import { gate } from './gate';
import { header } from './parts';
import { records } from './records';
import { bringUp, search, testList } from './tests';
import { timeline } from './timeline';
import { trendCharts } from './trends';
import { receipt, verdict } from './verdict';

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
  header(sections.map((it) => h('a', { href: `#${it.id}` }, it.querySelector('h2')!.textContent))),
  h('main', verdict(), sections, toast),
  receipt(),
);

// The panel's frame has its own.
if (window !== top) for (const it of document.querySelectorAll('.brand, .theme')) it.remove();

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
