// A `get`, `find` or `contains` in the core's terms, with what the rest of its chain wants of the element.
import type { Place } from '../../playwright/messages';
import { stackOf } from './attempt';
import { type Command, cy } from './cypress';
import { placesIn } from './relay';

export interface Call {
  method: string;
  acts?: boolean;
  check?: string;
  negated?: boolean;
  expectedTexts?: string[];
  expectedCount?: number;
  strict?: boolean;
  dialect: 'cypress';
  selector: string;
  stack: Place[];
  chain: { selector: string; method: string; stack: Place[] }[];
}

type Wanted = Omit<Call, 'dialect' | 'selector' | 'stack' | 'chain'>;

const ACTIONS: Record<string, string> = {
  ...Object.fromEntries('click dblclick check uncheck focus blur'.split(' ').map((name) => [name, name])),
  rightclick: 'click',
  trigger: 'dispatchEvent',
  submit: 'dispatchEvent',
  type: 'fill',
  clear: 'fill',
  select: 'selectOption',
  selectFile: 'setInputFiles',
};

const chains = new WeakMap<Command, Call['chain']>();

function linked(command: Command, way: 'prev' | 'next'): Command | undefined {
  const other = command.get(way);
  return other?.get('chainerId') === command.get('chainerId') ? other : undefined;
}

function ofAssertion([chainer, value]: unknown[]): Wanted {
  if (typeof chainer !== 'string') return { method: 'evalOnSelectorAll' };
  const [method, negated] = ['expect', /\bnot\./.test(chainer)];
  if (/\b(exist|visible)$/.test(chainer)) return { method, negated, check: 'to.be.visible' };
  if (chainer.endsWith('be.hidden')) return { method, negated, check: 'to.be.hidden' };
  if (chainer.endsWith('have.length')) return { method, negated, check: 'to.have.count', expectedCount: Number(value) };
  if (chainer.includes('length')) return { method: 'queryCount' };
  // It is about all that was found together.
  const check = /text|contain|include|html/.test(chainer) ? 'to.have.text' : 'to.have.attribute';
  return { method, negated, check, expectedTexts: check === 'to.have.text' ? [String(value)] : [] };
}

function wantedOf(command: Command): Wanted {
  let wanted: Wanted | undefined;
  for (let next = linked(command, 'next'); next; next = linked(next, 'next')) {
    const name = next.get('name');
    if (ACTIONS[name]) return wanted?.negated ? wanted : { method: ACTIONS[name], acts: true, strict: true };
    if (/^(should|and)$/.test(name) && (!wanted || wanted.check === 'to.be.visible'))
      wanted = ofAssertion(next.get('args'));
    else if (name === 'invoke' || name === 'then') return wanted ?? { method: 'innerText' };
    else if (/^(first|last|eq|each|its|filter)$/.test(name))
      return wanted ?? { method: 'expect', check: 'to.have.text.array', expectedTexts: [''] };
    else if (!/^(should|and|as|scrollIntoView)$/.test(name)) break;
  }
  return wanted ?? { method: 'waitForSelector' };
}

/** Undefined for what cannot be told as a selector: an alias, a pattern, or a search within something unknown. */
export function callOf(command: Command): Call | undefined {
  const [method, [first, second]] = [command.get('name'), command.get('args')];
  const [before, stack] = [method === 'get' ? undefined : linked(command, 'prev'), placesIn(stackOf(command))[0]!];
  const outer = before ? chains.get(before) : [];
  const hasText = method === 'contains' && (typeof second === 'string' || second instanceof RegExp);
  if (typeof first !== 'string' || first.startsWith('@') || second instanceof RegExp) return undefined;
  if (!outer || stack.length === 0 || cy.state('withinSubjectChain')) return undefined;
  const own = hasText
    ? `${first} >> internal:has-text=${JSON.stringify(second)}i`
    : method === 'contains'
      ? `internal:text=${JSON.stringify(first)}i`
      : first;
  const selector = [...outer.slice(-1).map((link) => link.selector), own].join(' >> ');
  const chain = [...outer, { selector, method, stack }];
  chains.set(command, chain);
  const wanted = wantedOf(command);
  // `contains` takes the first of many.
  return {
    ...wanted,
    strict: wanted.strict === true && method !== 'contains',
    dialect: 'cypress',
    selector,
    stack,
    chain,
  };
}
