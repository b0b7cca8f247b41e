// The app's page: our script in it, and what each action causes there.
import type { Remote } from '../../page/remote';
import type { Happening } from '../../page/requests';
import { cy, Cypress, settings } from './cypress';

const MOST_READS_A_SPAN = 3;

/** Undefined if the page cannot be reached, as when it is of another origin. */
export function inPage<T>(work: (remote: Remote) => T, window = cy.state('window')): T | undefined {
  try {
    const get = (): Remote => Reflect.get(window!, Symbol.for('truegreen.remote')) as Remote;
    if (!get()) window!.eval(settings.pageScript);
    get().css = (scope, selector) => Array.from(Cypress.$(scope).find(selector));
    return work(get());
  } catch {
    return undefined;
  }
}

export const fromPage = <T>(work: (remote: Remote) => string): T | undefined =>
  inPage((remote) => JSON.parse(work(remote)) as T);

export interface Span {
  address: string;
  from: number;
  to: number;
  messages: string[] | null;
  reads: number;
}

export class Effects {
  readonly log: Happening[] = [];
  private open: Span | undefined;

  begin(): Span | undefined {
    this.listen(true);
    const [begun, at] = [fromPage<{ address: string }>((remote) => remote.begin()), this.log.length];
    return (this.open = begun && { ...begun, from: at, to: at, messages: null, reads: 0 });
  }

  listen(isLast: boolean): void {
    const span = this.open;
    if (isLast) this.open = undefined;
    if (!span) return;
    type Heard = { happenings: Happening[]; messages: string[] };
    const heard = fromPage<Heard>((remote) => remote.hear(span.address, span.reads++ < MOST_READS_A_SPAN, isLast));
    if (!heard) return;
    this.log.splice(span.from, Infinity, ...heard.happenings);
    [span.to, span.messages] = [this.log.length, [...(span.messages ?? []), ...heard.messages]];
  }
}
