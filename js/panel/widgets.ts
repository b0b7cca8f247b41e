// What each of the panel's screens is made of.
import { type Child, h, nodes, prose } from '../report/dom';
import { type Project, Refused } from './api';

export interface Scene {
  /** Aborted when the screen is left. */
  signal: AbortSignal;
  project: Project;
  /** Calls back whenever a run starts or ends. */
  onNews(hear: () => void): void;
}

export const fill = (element: Element, ...children: Child[]): void => element.replaceChildren(...nodes(children));

export function trouble(error: unknown): HTMLElement {
  const { message, help } = error instanceof Refused ? error.problem : { message: String(error), help: '' };
  return h('div.callout.failed', { role: 'alert' }, h('p', h('b', prose(message))), h('p', prose(help)));
}

/** It is busy while its work goes on, and `said` gets what went wrong. */
export function action(
  label: string,
  said: HTMLElement,
  work: () => Promise<unknown>,
  kind = 'plain',
): HTMLButtonElement {
  async function click(): Promise<void> {
    if (button.ariaBusy) return;
    button.ariaBusy = 'true';
    fill(said);
    await work().catch((error: unknown) => fill(said, trouble(error)));
    button.ariaBusy = null;
  }
  const button = h<HTMLButtonElement>(`button.${kind}`, { type: 'button', click }, label);
  return button;
}

export const heading = (title: string, note: Child, ...actions: Child[]): HTMLElement =>
  h('div.heading', h('div.title', h('h1', title), h('p', note)), h('div.tools', actions));

export const nothing = (words: string): HTMLElement => h('p.nothing', prose(words));

export const goToRun = ({ runId }: { runId: string }): void => void (location.hash = `#/runs/${runId}`);
