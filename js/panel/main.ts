// Puts the panel together, and shows the screen that the address names.
import { h, toast } from '../report/dom';
import { header } from '../report/parts';
import { follow, get, keepToken, pageOf, type Project, projectName, Refused } from './api';
import { cases } from './cases';
import { reference } from './reference';
import { type Question, showQuestions } from './questions';
import { repairs } from './repairs';
import { run } from './run';
import { runs } from './runs';
import { fill, heading, type Scene, trouble } from './widgets';

const TABS = { runs: 'Runs', cases: 'Cases', repairs: 'Repairs', api: 'API' };

const news = new EventTarget();
const [questions, screen] = [h('div.questions'), h('div')];
const lost = h('p.lost', { role: 'status', hidden: true }, 'The server does not answer. Trying again…');
const links = Object.entries(TABS).map(([name, title]) => h<HTMLAnchorElement>('a', { href: `#/${name}` }, title));
let leaving = new AbortController();

function screenFor([tab, ...rest]: string[], scene: Scene): Promise<HTMLElement> | HTMLElement {
  if (tab === 'cases') return cases(scene, decodeURIComponent(rest.join('/')));
  if (tab === 'repairs') return repairs(scene);
  if (tab === 'api') return reference();
  const [id, part] = rest.map(encodeURIComponent);
  if (!id) return runs(scene);
  if (part !== 'report') return run(scene, id);
  return h('iframe.report', {
    title: 'Report',
    sandbox: 'allow-scripts',
    allow: 'clipboard-write *',
    src: pageOf(`/api/runs/${id}/report`),
  });
}

async function show(project: Project): Promise<void> {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const path = location.hash.slice(2).split('/');
  for (const link of links) link.ariaCurrent = link.hash === `#/${path[0] || 'runs'}` ? 'page' : null;
  const scene = { signal, project, onNews: (hear: () => void) => news.addEventListener('news', hear, { signal }) };
  const made = await Promise.resolve()
    .then(() => screenFor(path, scene))
    .catch((error: unknown) => h('section', trouble(error)));
  if (!signal.aborted) fill(screen, made);
}

function askForToken(): HTMLElement {
  const input = h<HTMLInputElement>('input.field', { type: 'password', 'aria-label': 'Token', autofocus: true });
  const submit = (event: Event): void => (event.preventDefault(), keepToken(input.value.trim()), location.reload());
  const note = 'Open the address that truegreen serve printed, or give its token.';
  return h(
    'section',
    heading('This panel needs its token', note),
    h('form.tools', { submit }, input, h('button.primary', 'Open')),
  );
}

async function start(): Promise<void> {
  const projects = await get<Project[]>('/api/projects');
  const project = projects.find(({ name }) => name === projectName) ?? projects[0]!;
  const change = ({ target }: Event): void =>
    location.assign(`/?${new URLSearchParams({ project: (target as HTMLSelectElement).value })}`);
  const options = projects.map(({ name }) => h('option', { selected: name === project.name }, name));
  const chooser =
    projects.length > 1 ? h('select', { 'aria-label': 'Project', change }, options) : h('span.gap', project.name);
  fill(document.body, header(links, chooser), h('main', lost, questions, screen, toast));
  addEventListener('hashchange', () => void show(project));
  void show(project);
  const hear = (overviews: { questions: Question[] }[]): void => {
    const waiting = overviews.at(-1)?.questions;
    if (!waiting) return;
    document.title = `${waiting.length > 0 ? '(?) ' : ''}${project.name} · truegreen`;
    showQuestions(questions, waiting);
    news.dispatchEvent(new Event('news'));
  };
  await follow('/api/events', new AbortController().signal, hear, (isUp) => (lost.hidden = isUp));
}

start().catch((error: unknown) => {
  const needsToken = error instanceof Refused && error.problem.code === 'no-token';
  fill(document.body, header([]), h('main', needsToken ? askForToken() : h('section', trouble(error))));
});
