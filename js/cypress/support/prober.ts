// In a probing run: lets Cypress retry a query for its whole time, and then has the core look for what it meant.
import type { Read } from '../../page/read';
import type { Attempt } from './attempt';
import { type Command, Cypress, type Query } from './cypress';
import type { Need } from './learner';
import { Effects, fromPage, inPage, type Span } from './page';
import type { Call } from './use';

interface Opening {
  id: number;
  selector: string;
  look: 'never' | 'once' | 'waiting' | 'afterwards';
  isFamiliar: boolean;
  isRepaired: boolean;
}

/** An element that comes this much after its time is still recognised as slow. */
const OVERTIME_MS = 3_000;
const FAMILIAR_WAIT_MS = 2_000;
const MOST_ELEMENTS = 100_000;

export class Prober {
  readonly effects = new Effects();
  private readonly openings = new WeakMap<Call, Opening>();
  private readonly spans: { id: number; span: Span }[] = [];
  private hasRepairs = false;

  constructor(private readonly attempt: Attempt) {}

  query(command: Command, call: Call, plain: Query): Query {
    const where = { testIdAttribute: 'data-testid', address: inPage((remote) => remote.address()) ?? '' };
    const opening = this.attempt.ask<Opening>({ kind: 'used', call, ...where });
    if (!opening) return plain;
    this.openings.set(call, opening);
    const [own, started] = [command.get('timeout') ?? Cypress.config('defaultCommandTimeout'), performance.now()];
    const patience = opening.isFamiliar ? Math.min(own, FAMILIAR_WAIT_MS) : own + OVERTIME_MS;
    let isDecided = opening.look === 'never' || opening.look === 'afterwards';
    if (!isDecided) command.set('timeout', patience + own);
    const find: Query = (subject) => {
      if (!opening.isRepaired) return plain(subject);
      const all = inPage((remote) => remote.find(opening.selector)) ?? [];
      return Object.assign(Cypress.$(command.get('name') === 'contains' ? all.slice(0, 1) : all), {
        selector: opening.selector,
      });
    };
    return (subject) => {
      const [found, waited] = [find(subject), performance.now() - started];
      if (isDecided || (found.length === 0 && waited < patience)) return found;
      isDecided = true;
      const lateByMs = this.look(opening) === 'fine' && waited > own ? Math.round(waited - own) : null;
      const repaired = this.attempt.ask<string>({ kind: 'decide', id: opening.id, lateByMs });
      if (lateByMs !== null)
        throw Object.assign(new Error(`The element appeared ${lateByMs} ms after the time for it had run out.`), {
          retry: false,
        });
      if (repaired) Object.assign(opening, { selector: repaired, isRepaired: true });
      return find(subject);
    };
  }

  found(call: Call): void {
    const opening = this.openings.get(call);
    this.hasRepairs ||= opening?.isRepaired === true;
    if (opening?.look === 'afterwards') this.look(opening);
    const span = call.acts ? this.effects.begin() : this.effects.listen(false);
    if (opening && span) this.spans.push({ id: opening.id, span });
  }

  end(): void {
    if (this.hasRepairs) this.attempt.ask({ kind: 'caused', spans: this.spans, log: this.effects.log });
  }

  /** The core says what it needs to know of the page, until it has an answer. */
  private look({ id }: Opening): string | undefined {
    type Looked = { sight?: string; needs?: Need[] };
    let answer = this.attempt.ask<Looked>({ kind: 'look', id, reads: null });
    while (answer?.needs) {
      const { needs } = answer;
      const all = fromPage<Read[]>((remote) => remote.read(needs, MOST_ELEMENTS));
      const reads = needs.map(({ selector }, at) => [selector, all?.[at] ?? { paths: [] }]);
      answer = this.attempt.ask<Looked>({ kind: 'look', id, reads });
    }
    return answer?.sight;
  }
}
