// In a probing run: lets Cypress retry a query for its whole time, and then has the core look for what it meant.
import type { Decided, Looked, Opening } from '../../page/questions';
import type { Read } from '../../page/read';
import type { Attempt } from './attempt';
import { type Command, Cypress, type Query } from './cypress';
import { Effects, fromPage, inPage, type Span } from './page';
import type { Call } from './use';

const MOST_ELEMENTS = 100_000;

export class Prober {
  readonly effects = new Effects();
  private readonly openings = new WeakMap<Call, Opening>();
  private readonly spans: { id: number; span: Span }[] = [];
  private hasRepairs = false;

  constructor(private readonly attempt: Attempt) {}

  query(command: Command, call: Call, plain: Query): Query {
    const where = { testIdAttribute: 'data-testid', address: inPage((remote) => remote.address()) ?? '' };
    const ownMs = command.get('timeout') ?? Cypress.config('defaultCommandTimeout');
    const opening = this.attempt.ask<Opening>({ kind: 'used', call, ownMs, ...where });
    if (!opening) return plain;
    this.openings.set(call, opening);
    const started = performance.now();
    let isDecided = opening.look === 'never' || opening.look === 'afterwards';
    if (!isDecided) command.set('timeout', opening.blindMs + ownMs);
    const find: Query = (subject) => {
      if (!opening.isRepaired) return plain(subject);
      const all = inPage((remote) => remote.find(opening.selector)) ?? [];
      return Object.assign(Cypress.$(command.get('name') === 'contains' ? all.slice(0, 1) : all), {
        selector: opening.selector,
      });
    };
    return (subject) => {
      const [found, waited] = [find(subject), performance.now() - started];
      if (isDecided || (found.length === 0 && waited < opening.blindMs)) return found;
      isDecided = true;
      this.look(opening);
      const decided = this.attempt.ask<Decided>({ kind: 'decide', id: opening.id, waitedMs: waited });
      if (decided?.error) throw Object.assign(new Error(decided.error), { retry: false });
      if (decided?.selector) Object.assign(opening, { selector: decided.selector, isRepaired: true });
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
  private look({ id }: Opening): void {
    let answer = this.attempt.ask<Looked>({ kind: 'look', id, reads: null });
    while (answer && 'needs' in answer) {
      const { needs } = answer;
      const all = fromPage<Read[]>((remote) => remote.read(needs, MOST_ELEMENTS));
      const reads = needs.map(({ selector }, at) => [selector, all?.[at] ?? { paths: [] }]);
      answer = this.attempt.ask<Looked>({ kind: 'look', id, reads });
    }
  }
}
