// The editor of a case's text. The core finds its mistakes.
import { autocompletion } from '@codemirror/autocomplete';
import { yaml } from '@codemirror/lang-yaml';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { type Diagnostic, linter, lintGutter } from '@codemirror/lint';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { minimalSetup } from 'codemirror';
import type { Location } from '../report/data';
import type { Doubt } from '../report/parts';
import { completeFrom, type Schema } from './completion';

interface Terms {
  text: string;
  schema: Schema;
  /** Those with no level are mistakes. */
  judge(text: string): Promise<Doubt[]>;
  changed(text: string): void;
  save(): void;
}

const COLOURS = HighlightStyle.define([
  { tag: tags.propertyName, color: 'var(--link)' },
  { tag: tags.string, color: 'var(--green)' },
  { tag: [tags.comment, tags.punctuation, tags.separator], color: 'var(--soft)' },
]);

export function rangeOf({ state: { doc } }: EditorView, at: Location | null | undefined): { from: number; to: number } {
  const line = doc.line(Math.min(at?.line ?? 1, doc.lines));
  const from = line.from + [...line.text].slice(0, (at?.column ?? 1) - 1).join('').length;
  const length = /^("[^"]*"|'[^']*'|[^\s:,}]+)/.exec(line.text.slice(from - line.from))?.[0].length ?? 0;
  return { from, to: from + length };
}

export function editor({ text, schema, judge, changed, save }: Terms): EditorView {
  const diagnose = async (view: EditorView): Promise<Diagnostic[]> =>
    (await judge(view.state.doc.toString())).map(({ location, level, message, help }) => ({
      ...rangeOf(view, location),
      severity: level ? 'warning' : 'error',
      message: `${message} ${help}`,
    }));
  return new EditorView({
    doc: text,
    extensions: [
      keymap.of([{ key: 'Mod-s', run: () => (save(), true) }]),
      syntaxHighlighting(COLOURS),
      minimalSetup,
      lintGutter(),
      lineNumbers(),
      yaml(),
      autocompletion({
        override: [completeFrom(schema)],
        icons: false,
        activateOnCompletion: ({ type }) => type === 'key',
      }),
      linter(diagnose, { delay: 300 }),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'Case' }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && changed(state.doc.toString())),
    ],
  });
}
