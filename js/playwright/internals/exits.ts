// The last places that a request passes before it leaves, after the user's routes and at each hop of a redirect.
import type { BrowserContext, CDPSession } from '@playwright/test';
import { type Params, sendOwn, serverSideOf } from './connection';

export type Pair = [name: string, value: string];

export interface Sent {
  method: string;
  url: string;
  headers: Pair[];
  body: string | null;
}

/** It passes with these headers, or with its own if there are none. An error stops it. */
export type Judge = (sent: Sent) => Pair[] | undefined | Error;

interface Paused {
  requestId: string;
  request: { method: string; url: string; headers: Record<string, string>; postData?: string };
}

/** What Playwright's protocol gives for an object. */
export interface Handle<T> {
  _object: T;
}

export const asHeaders = (pairs: Pair[]): object[] => pairs.map(([name, value]) => ({ name, value }));

interface Line {
  on(event: 'Fetch.requestPaused', listener: (paused: Paused) => void): unknown;
  send(method: string, params: Params): Promise<unknown>;
}

/** Straight to a browser of this process, which spares each request two passes through Playwright's protocol. */
function lineOf(session: CDPSession): Line {
  const inner = serverSideOf(session) as (NodeJS.EventEmitter & { _session?: Partial<Line> }) | undefined;
  if (inner?._session?.on && inner._session.send) return inner.removeAllListeners('event')._session as Line;
  return {
    on: (event, listener) => session.on(event, listener),
    send: (method, params) => sendOwn(session, 'send', { method, params }),
  };
}

/**
 * Stands at the door of a whole Chromium, so it has every page, worker and beacon, and leaves the cache on. Gives false
 * for another browser.
 */
export async function guardChromium(browser: object, judge: Judge): Promise<boolean> {
  try {
    const line = lineOf(((await sendOwn(browser, 'newBrowserCDPSession', {})).session as Handle<CDPSession>)._object);
    const settle = async ({ requestId, request }: Paused): Promise<unknown> => {
      const { method, url, headers, postData } = request;
      const ruling = judge({ method, url, headers: Object.entries(headers), body: postData ?? null });
      if (ruling instanceof Error) return line.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
      return line.send('Fetch.continueRequest', { requestId, headers: ruling && asHeaders(ruling) });
    };
    // A request that is gone by then needs no answer, and one that gets none never leaves.
    line.on('Fetch.requestPaused', (paused) => void settle(paused).catch(() => {}));
    await line.send('Fetch.enable', { patterns: [{ urlPattern: '*' }] });
    return true;
  } catch {
    return false;
  }
}

interface Sender {
  _sendRequest?(...args: unknown[]): Promise<unknown>;
}

const guarded = new WeakSet<object>();

/** For a `request` context. Gives false where its other half is in another process. */
export function guardHops(context: object, judge: Judge): boolean {
  let owner = serverSideOf(context) as Sender | null | undefined;
  while (owner && !Object.hasOwn(owner, '_sendRequest')) owner = Object.getPrototypeOf(owner) as Sender | null;
  if (!owner || guarded.has(owner)) return Boolean(owner);
  guarded.add(owner);
  const send = owner._sendRequest!;
  owner._sendRequest = async function (...args) {
    const at = args.findIndex((arg) => arg instanceof URL);
    const [url, options, body] = args.slice(at) as [URL, { method: string; headers: Record<string, string> }, Buffer?];
    const { method, headers } = options;
    const ruling = judge({ method, url: url.href, headers: Object.entries(headers), body: body?.toString() ?? null });
    if (ruling instanceof Error) throw ruling;
    if (ruling) options.headers = Object.fromEntries(ruling);
    return send.apply(this, args);
  };
  return true;
}

/** The browser and the context that a call has just made, if it made a context. */
export function madeBy(target: object, result: Params): [object | undefined, BrowserContext] | undefined {
  const { browser, context, defaultContext, electronApplication } = result as Record<string, Handle<never> | undefined>;
  const app = electronApplication?._object as { context(): BrowserContext } | undefined;
  const made = (context ?? defaultContext)?._object ?? app?.context();
  return made && [browser?._object ?? ('contexts' in target ? target : undefined), made];
}
