// The cases by folder, and one of them in the editor.
import { type Child, h, mark, prose } from '../report/dom';
import type { Doubt } from '../report/parts';
import { count } from '../report/words';
import { get, post, type Project, Refused } from './api';
import type { Schema } from './completion';
import { editor, rangeOf } from './editor';
import { action, fill, goToRun, heading, nothing, type Scene, trouble } from './widgets';

interface Template {
  name: string;
  description: string;
  params: Record<string, { type: string; description: string; default: string | null }>;
}

interface Cases {
  outcome?: 'valid' | 'invalid' | 'stale';
  version: string | null;
  text: string | null;
  cases: { file: string; title: string; mistakes: number; config: string | null }[];
  folders: { folder: string; description: string | null }[];
  mistakes: Doubt[];
  findings: Doubt[];
  templates: Template[];
}

/** What is not saved yet, with the version that it started from. It outlasts a change of screen. */
const drafts = new Map<string, { text: string; version: string | null }>();
addEventListener('beforeunload', (event) => drafts.size > 0 && event.preventDefault());

const hashOf = (file: string): string => `#/cases/${file.split('/').map(encodeURIComponent).join('/')}`;
const folderOf = (file: string): string => file.slice(0, Math.max(0, file.lastIndexOf('/'))) || '.';

function shelf({ cases: all, folders }: Cases, open: string): Child {
  const link = ({ file, title, mistakes }: Cases['cases'][number]): Child =>
    h(
      'a.line',
      { href: hashOf(file), 'aria-current': file === open && 'page', title: file },
      h('bdi.name', title),
      mistakes > 0 && mark('failed'),
    );
  const folder = ({ folder: name, description }: Cases['folders'][number]): Child => [
    h(
      'div.folder',
      h('p.label', h('span.file', name === '.' ? './' : `${name}/`)),
      description && h('p.gap', description.slice(0, 300)),
    ),
    all.filter(({ file }) => folderOf(file) === name).map(link),
  ];
  return [folders.map(folder), folders.length === 0 && nothing('There is no case yet.')];
}

async function starter(): Promise<Child> {
  const { templates } = await post<Cases>('case', { action: 'new' });
  const [said, params] = [h('div.said'), h('div.form')];
  const path = h<HTMLInputElement>('input.field', { value: 'cases/new.case.yaml' });
  const choice = h<HTMLSelectElement>(
    'select',
    { change: () => showParams() },
    templates.map(({ name }) => h('option', { selected: name === 'command' }, name)),
  );
  const field = (name: string, input: HTMLElement, about: string): Child =>
    h('label', h('b', name), input, h('span.gap', about));
  function showParams(): void {
    const { description, params: all } = templates[choice.selectedIndex]!;
    const own = Object.entries(all).map(([name, it]) =>
      field(
        name,
        h('input.field', { name, value: it.default ?? '', type: /integer|number/.test(it.type) && 'number' }),
        it.description,
      ),
    );
    fill(params, field('File', path, 'From the root of the project.'), field('Template', choice, description), own);
  }
  async function begin(): Promise<void> {
    const param = [...params.querySelectorAll<HTMLInputElement>('[name]')]
      .filter(({ value }) => value)
      .map(({ name, value }) => `${name}=${value}`);
    const { text } = await post<Cases>('case', { action: 'new', template: choice.value, param });
    const file = `${path.value.trim().replace(/(\.case)?(\.ya?ml)?$/, '')}.case.yaml`;
    drafts.set(file, { text: text!, version: null });
    location.hash = hashOf(file);
  }
  showParams();
  return h(
    'div.card.padded.stack',
    h('h2', 'A new case'),
    params,
    h('div.tools', action('Start writing', said, begin, 'primary')),
    said,
  );
}

async function desk(project: Project, file: string, relist: () => Promise<void>, signal: AbortSignal): Promise<Child> {
  const path = `${project.root}/${file}`;
  const [schema, opened] = await Promise.all([
    get<Schema>('/api/case-schema'),
    drafts.get(file) ?? post<Cases>('case', { action: 'show', path }),
  ]);
  const [said, state, problems] = [
    h('div.said'),
    h('span.gap', { role: 'status' }),
    h('ul.problems', { 'aria-label': 'Problems' }),
  ];
  let { version } = opened;
  const showState = (): void => fill(state, drafts.has(file) ? 'Not saved' : 'Saved');
  // The editor's lines end in LF, and a file's stay as they were.
  const textNow = (): string =>
    view.state.doc.toString().replaceAll('\n', opened.text!.includes('\r\n') ? '\r\n' : '\n');

  async function judge(text: string): Promise<Doubt[]> {
    const { mistakes, findings } = await post<Cases>('case', { action: 'validate', path, text });
    const all = [...mistakes, ...findings].slice(0, 200);
    const item = ({ level, location: at, message, help = '' }: Doubt): Child => {
      const click = (): void => (
        view.dispatch({ selection: { anchor: rangeOf(view, at).from }, scrollIntoView: true }),
        view.focus()
      );
      const where = h(
        'button.link',
        { type: 'button', click },
        at?.file === file ? `Line ${at.line}` : `${at?.file}:${at?.line}`,
      );
      return h('li.line', mark(level ? 'unproven' : 'failed'), where, h('span', prose(`${message} ${help}`)));
    };
    fill(problems, all.map(item), all.length === 0 && h('li.line', mark('passed'), 'No mistakes.'));
    return all.filter(({ location: at }) => at?.file === file);
  }

  function refusal({ outcome, mistakes, version: present }: Cases): Refused {
    if (outcome === 'invalid')
      return new Refused({
        code: outcome,
        message: `It has ${count(mistakes.length, 'mistake')}, so it was not saved.`,
        help: 'Mend what is listed below.',
      });
    const takeTheirs = async (): Promise<void> => (drafts.delete(file), void dispatchEvent(new Event('hashchange')));
    const keepMine = (): Promise<unknown> => ((version = present), fill(rivals), save());
    fill(rivals, present && action('Load that one', said, takeTheirs), action('Save mine over it', said, keepMine));
    return new Refused({
      code: 'stale',
      message: 'The file has changed since you opened it, so it was left alone.',
      help: 'Your text is still here.',
    });
  }

  async function save(): Promise<Cases> {
    const text = textNow();
    const saved = await post<Cases>('case', { action: drafts.has(file) ? 'save' : 'validate', path, text, version });
    if (saved.outcome !== 'valid') throw refusal(saved);
    version = saved.version ?? version;
    if (textNow() === text) drafts.delete(file);
    showState();
    await relist();
    return saved;
  }

  async function run(): Promise<void> {
    const { config } = (await save()).cases[0]!;
    const filter = path.replace(/\W/g, (it) => (/[\\/]/.test(it) ? '[\\\\/]' : /[ -~]/.test(it) ? `\\${it}` : it));
    const args = [`^${filter}$`, ...(config ? ['--config', `${project.root}/${config}`] : [])];
    // Whoever runs it from here is there to be asked.
    goToRun(
      await post('run', { args, detach: true, provider: textNow().includes('ai_locator') ? 'agent' : undefined }),
    );
  }

  async function remove(): Promise<void> {
    if (!confirm(`Delete ${file}?`)) return;
    const removed = version === null ? undefined : await post<Cases>('case', { action: 'delete', path, version });
    if (removed?.outcome === 'stale') throw refusal(removed);
    drafts.delete(file);
    location.hash = '#/cases';
  }

  const [saving, rivals] = [action('Save', said, save), h('div.tools.said')];
  const changed = (): void => (drafts.set(file, { text: textNow(), version }), showState());
  const view = editor({ text: opened.text!, schema, judge, changed, save: () => saving.click() });
  signal.addEventListener('abort', () => view.destroy());
  showState();
  const bar = h(
    'div.toolbar',
    h('div.tools', h('b.path', file), state),
    h('div.tools', action('Delete', said, remove), saving, action('Run', said, run, 'primary')),
  );
  return [said, rivals, h('div.card.desk', bar, view.dom, problems)];
}

export async function cases({ project, signal }: Scene, file: string): Promise<HTMLElement> {
  const [list, note] = [h('aside.card.shelf', { 'aria-label': 'Cases' }), h('span')];
  async function relist(): Promise<void> {
    const all = await post<Cases>('case', { action: 'list' });
    fill(note, count(all.cases.length, 'case'));
    fill(list, shelf(all, file));
  }
  const [main] = await Promise.all([(file ? desk(project, file, relist, signal) : starter()).catch(trouble), relist()]);
  return h(
    'section',
    heading('Cases', note, file && h('a.plain', { href: '#/cases' }, 'New case')),
    h('div.split', list, h('div', main)),
  );
}
