// The browser's end of the relay. Its calls block, since Cypress's queries and events cannot wait.
import type { Place } from '../../playwright/messages';
import { type Asked, METHOD } from '../messages';
import { settings } from './cypress';

const bundles = new Set<string>();
const known = new Map<string, Place[]>();

function send(method: string, url: string, body?: string): string {
  const request = new XMLHttpRequest();
  request.open(method, url, false);
  request.send(body);
  return request.responseText;
}

/** Null if it did not get through. Cypress's own results then stand alone. */
export function ask<T>(asked: Asked): T | null {
  try {
    return JSON.parse(send(METHOD, settings.relay, JSON.stringify(asked))) as T;
  } catch {
    return null;
  }
}

function shareSourceMap(bundle: string): void {
  bundles.add(bundle);
  try {
    const map = /sourceMappingURL=data:[^,]*;base64,([\w+/=]+)\s*$/.exec(send('GET', bundle))?.[1];
    if (map) ask({ type: 'source-map', bundle, map });
  } catch {
    // Its frames then have no place.
  }
}

/** For each stack, its frames in the project's source. */
export function placesIn(...stacks: string[]): Place[][] {
  const fresh = [...new Set(stacks)].filter((stack) => !known.has(stack));
  for (const [, bundle] of fresh.join('\n').matchAll(/(https?:\/\/\S*\/tests\?p=[^\n]*?):\d+:\d+\)?$/gm))
    if (!bundles.has(bundle!)) shareSourceMap(bundle!);
  const places = fresh.length > 0 ? ask<Place[][]>({ type: 'places', stacks: fresh }) : [];
  fresh.forEach((stack, at) => known.set(stack, places?.[at] ?? []));
  return stacks.map((stack) => known.get(stack)!);
}
