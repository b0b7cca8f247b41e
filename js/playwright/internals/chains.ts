// Where each link of a locator was written. Only a probing run pays for this.
import path from 'node:path';
import type { Frame } from '@playwright/test';
import type { Place } from '../messages';
import { onCreated } from './connection';
import { stackOf } from './frames';

export interface ChainLink {
  /** The whole selector up to and with this link. */
  selector: string;
  method: string;
  stack: Place[];
}

interface Made extends ChainLink {
  parent: Made | undefined;
}

const MAKES_A_LINK =
  /^(locator|getBy\w+|frameLocator|filter|first|last|nth|and|or|visible|describe|contentFrame|owner)$/;

const DEEPEST_CALLER = 8;

const made = new WeakMap<object, Made>();
const watched = new WeakSet<object>();
/** The locator that last had its selector read, which an action does just before it is sent. */
const lastRead = new Map<string, Made>();
let depth = 0;

function watch(prototype: Record<string, unknown>): void {
  if (watched.has(prototype)) return;
  watched.add(prototype);
  for (const method of Object.getOwnPropertyNames(prototype).filter((name) => MAKES_A_LINK.test(name))) {
    const original = prototype[method] as (...args: unknown[]) => Record<string, string>;
    prototype[method] = function link(this: object, ...args: unknown[]) {
      depth++;
      try {
        const result = original.apply(this, args);
        if (depth === 1) note(result, { method, stack: stackOf(link, DEEPEST_CALLER), parent: made.get(this) });
        return result;
      } finally {
        depth--;
      }
    };
  }
}

function note(locator: Record<string, string>, link: Omit<Made, 'selector'>): void {
  const field = '_selector' in locator ? '_selector' : '_frameSelector';
  const entry = { ...link, selector: locator[field]! };
  made.set(locator, entry);
  watch(Object.getPrototypeOf(locator) as Record<string, unknown>);
  Object.defineProperty(locator, field, { get: () => (lastRead.set(entry.selector, entry), entry.selector) });
}

export function watchChains(): void {
  onCreated<Frame>('Frame', (frame) => watch(Object.getPrototypeOf(frame) as Record<string, unknown>));
}

/** First link first. Empty for a selector that came through no locator of the project's making. */
export function chainOf(selector: string): ChainLink[] {
  const isOwn = ({ file }: Place): boolean => path.isAbsolute(file) && !file.split(path.sep).includes('node_modules');
  const links: ChainLink[] = [];
  for (let link = lastRead.get(selector); link; link = link.parent)
    links.unshift({ selector: link.selector, method: link.method, stack: link.stack.filter(isOwn) });
  return links;
}
