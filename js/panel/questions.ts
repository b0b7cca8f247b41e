// The questions that paused runs wait on. They show above every screen.
import { h } from '../report/dom';
import { post } from './api';
import { action } from './widgets';

export interface Question {
  id: string;
  runId: string;
  instructions: string;
  prompt: string;
  actions: string[];
}

function card({ id, runId, instructions, prompt, actions }: Question): HTMLElement {
  const lines = prompt.split('\n').filter((line) => line.trim());
  const controls = lines.flatMap((line) => /^(\d+)\. (.*)/.exec(line)?.slice(0, 1) ?? []);
  const [first = '', ...rest] = lines.filter((line) => !controls.includes(line) && line !== 'Controls:');
  const meant = actions.find((it) => first.toLowerCase().startsWith(`goal: ${it}`));
  const kind = h<HTMLSelectElement>(
    'select',
    { 'aria-label': 'Action' },
    actions.map((it) => h('option', { selected: it === meant }, it)),
  );
  const parameter = /^Parameters: (?!none)\W*(\w+)/m.exec(prompt)?.[1];
  const value = h<HTMLInputElement>('input.field', {
    'aria-label': 'Value',
    placeholder: 'A parameter, an option or a key',
    value: parameter,
  });
  const choices = h(
    'div.choices',
    { role: 'radiogroup', 'aria-label': 'Control' },
    controls.map((line) =>
      h('label', h('input', { type: 'radio', name: id, value: parseInt(line) }), h('bdi', line.replace(/^\d+\. /, ''))),
    ),
  );
  const said = h('div.said');
  const send = (): Promise<unknown> => {
    const control = choices.querySelector<HTMLInputElement>(':checked')?.value;
    return post('answer', {
      question: id,
      action: kind.value,
      control: control && Number(control),
      value: value.value || undefined,
      why: 'Chosen in the panel.',
    });
  };
  return h(
    'div.card.padded.stack.question.unproven',
    { 'data-id': id, role: 'group', 'aria-label': 'Question' },
    h('p.label', h('a', { href: `#/runs/${runId}` }, `Run ${runId.slice(0, 8)}`), ' waits for you'),
    h('h2', h('bdi', first.replace(/^Goal: /, ''))),
    h('pre.gap', { title: instructions }, rest.join('\n')),
    choices,
    h('div.tools', kind, value, action('Answer', said, send, 'primary')),
    said,
  );
}

/** A card that stays is left alone, with what was chosen in it. */
export function showQuestions(holder: HTMLElement, questions: Question[]): void {
  const cards = new Map([...holder.children].map((it) => [(it as HTMLElement).dataset.id, it]));
  for (const [id, it] of cards) if (!questions.some((question) => question.id === id)) it.remove();
  holder.append(...questions.filter(({ id }) => !cards.has(id)).map(card));
}
