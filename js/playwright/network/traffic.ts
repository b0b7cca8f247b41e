// The calls of one attempt and their answers, as `crates/prove/src/traffic.rs` reads them. None of it is stored.
import type { Request, Response } from '@playwright/test';
import { now } from '../../time';
import { sendOwn, asBytes } from '../internals/connection';
import type { Arrival, DirectCall, Header } from '../internals/network';
import type { Attempt } from '../worker/attempt';

export interface Heard {
  status: number;
  headers: Header[];
  body: string | null;
  /** Why there is no body. */
  unread: 'binary' | 'streamed' | 'huge' | null;
}

export interface Call extends DirectCall {
  id: number;
  /** The address of the page that made it. Null for a `request` call. */
  page: string | null;
  /** False where its body holds a file, which Playwright cannot send again. */
  canBeRelayed: boolean;
  atMs: number;
  /** How many actions the test had begun. */
  step: number;
  /** It is part of the test's set-up or clean-up. */
  isAside: boolean;
  /** A route of the test's own answered or refused it, and asked no server. */
  isMocked: boolean;
  answer: Heard | null;
}

const MOST_CALLS = 2_000;
const LONGEST_REQUEST = 100_000;
const LARGEST_ANSWER = 1_000_000;
const MOST_BYTES = 16_000_000;
const STREAM = /event-stream|nd-?json|json-?(l|seq)|stream\+json|x-component|multipart\/|grpc/;
const TEXT = /^$|^text\/|json|xml|graphql|javascript|urlencoded/;
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export const isCall = (request: Request): boolean =>
  /^(fetch|xhr)$/.test(request.resourceType()) && /^https?:/.test(request.url());

function pageOf(request: Request): string {
  try {
    return request.serviceWorker()?.url() ?? request.frame().page().url();
  } catch {
    return '';
  }
}

/** Fills in the body, where it is text of a sensible size. */
export async function hear({ status, headers, read }: Arrival, keep: (heard: Heard) => void): Promise<Heard> {
  const header = (wanted: string): string => headers.find(({ name }) => name.toLowerCase() === wanted)?.value ?? '';
  const heard: Heard = { status, headers, body: null, unread: null };
  const type = header('content-type').toLowerCase();
  if (STREAM.test(type)) heard.unread = 'streamed';
  else if (!TEXT.test(type)) heard.unread = 'binary';
  else if (Number(header('content-length')) > LARGEST_ANSWER) heard.unread = 'huge';
  keep(heard);
  const bytes = heard.unread ? undefined : await read().catch(() => undefined);
  if (bytes && bytes.length > LARGEST_ANSWER) heard.unread = 'huge';
  else if (bytes) {
    try {
      heard.body = utf8.decode(bytes);
    } catch {
      heard.unread = 'binary';
    }
  }
  return heard;
}

export class Traffic {
  readonly calls: Call[] = [];
  /** It posted a form or opened a socket, which may change the backend unseen. */
  hasOtherWrites = false;
  /** When a page was last asked for. */
  visitedAtMs = 0;
  /** A page's calls that have no whole answer yet. */
  readonly pending = new Map<Request, Promise<void>>();
  private readonly settle = new WeakMap<Request, () => void>();
  private readonly known = new WeakMap<Request | DirectCall, Call>();
  private readonly started = now();
  private count = 0;
  private bytes = 0;
  private step = 0;
  private isCleaningUp = false;

  constructor(private readonly attempt: Attempt) {}

  acted(): void {
    this.step++;
    // Until a hook acts, what the page sends still comes of the test's body.
    this.isCleaningUp = this.attempt.phase === 'after';
  }

  callOf(sent: Request | DirectCall): Call {
    const known = this.known.get(sent);
    if (known) return known;
    const common = { id: this.count++, atMs: Math.round(now() - this.started), step: this.step };
    const call: Call = { ...common, ...this.describe(sent), isMocked: false, answer: null };
    this.known.set(sent, call);
    if (this.calls.length < MOST_CALLS) this.calls.push(call);
    return call;
  }

  requested(request: Request): void {
    if (request.isNavigationRequest()) this.visitedAtMs = Math.round(now() - this.started);
    if (!isCall(request)) this.hasOtherWrites ||= request.isNavigationRequest() && request.method() !== 'GET';
    // Playwright routes only the first request of a chain of redirects.
    else if (!request.redirectedFrom()) {
      this.callOf(request);
      this.pending.set(request, new Promise((resolve) => this.settle.set(request, resolve)));
    }
  }

  async responded(response: Response): Promise<void> {
    let first = response.request();
    while (first.redirectedFrom()) first = first.redirectedFrom()!;
    const [call, status] = [this.known.get(first), response.status()];
    if (!call || (status >= 300 && status < 400 && response.headers().location)) return;
    // What a service worker passes on is a call of its own, and only that one can be reached.
    call.isAside ||= response.fromServiceWorker();
    const headers = Object.entries(response.headers()).map(([name, value]) => ({ name, value }));
    const isEmpty = status === 204 || response.headers()['content-length'] === '0';
    const read = async (): Promise<Buffer> => {
      const bytes = asBytes((await sendOwn(response, 'body', {})).binary);
      // Chromium gives no bytes for a body that it did not keep.
      return bytes.length > 0 || isEmpty ? bytes : Promise.reject(new Error('The body was not kept.'));
    };
    await this.arrived(call, { status, headers, read });
    this.ended(first);
  }

  async arrived(call: Call, arrival: Arrival): Promise<void> {
    const heard = await hear(arrival, (begun) => (call.answer = begun));
    this.bytes += heard.body?.length ?? 0;
    if (this.bytes > MOST_BYTES) Object.assign(heard, { body: null, unread: 'huge' });
  }

  ended(request: Request): void {
    this.settle.get(request)?.();
    this.pending.delete(request);
  }

  private describe(sent: Request | DirectCall): Pick<Call, keyof DirectCall | 'page' | 'canBeRelayed' | 'isAside'> {
    if (!('resourceType' in sent)) {
      const body = sent.body?.slice(0, LONGEST_REQUEST) ?? null;
      return { ...sent, body, page: null, canBeRelayed: true, isAside: this.attempt.phase !== 'body' };
    }
    const [bytes, type] = [sent.postDataBuffer(), sent.headers()['content-type']];
    const hasNoBody = /^(GET|HEAD|DELETE)$/.test(sent.method());
    return {
      method: sent.method(),
      url: sent.url(),
      body: bytes?.subarray(0, LONGEST_REQUEST).toString() ?? null,
      page: pageOf(sent),
      canBeRelayed: !type?.startsWith('multipart/') && (bytes !== null || type === undefined || hasNoBody),
      isAside: this.isCleaningUp,
    };
  }
}
