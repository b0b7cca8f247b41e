// The one network hook. It stands where a request finally leaves, after the user's routes, and at `request` calls.
import type { APIRequestContext, BrowserContext, Request, Route } from '@playwright/test';
import { sleep } from '../../time';
import { asBytes, forSending, intercept, type Message, onCreated, type Params, sendOwn } from './connection';

export interface Header {
  name: string;
  value: string;
}

export interface Answer {
  status: number;
  headers: Header[];
  body: Buffer;
}

/** One that has begun to arrive. */
export type Arrival = Omit<Answer, 'body'> & { read(): Promise<Buffer> };

/** A `request` call of the test's own. */
export interface DirectCall {
  method: string;
  url: string;
  body: string | null;
}

/** `route-fetch` is a user's route that asks the server itself, and `mock` one that gives the page an answer. */
export type Way = 'network' | 'route-fetch' | 'mock';

export interface Leaving {
  sent: Request | DirectCall;
  way: Way;
  /** Gets the answer that it would have had. */
  relay(): Promise<Arrival>;
}

/** With `hold`, no answer ever comes. */
export type Ruling = 'pass' | 'abort' | 'hold' | Answer;

export interface Judge {
  rule(leaving: Leaving): Promise<Ruling>;
  /** What a direct call was given, by the server or by a ruling. */
  arrived(call: DirectCall, arrival: Arrival): Promise<void>;
  refusedByRoute(request: Request): void;
}

interface Fetched extends Omit<Answer, 'body'> {
  fetchUid: string;
}

export const EVERYTHING = { patterns: [{ glob: '**/*' }] };
const LONGEST_RELAY_MS = 30_000;
/** They describe bytes that have since been unpacked or changed. */
const OF_THE_TRANSFER = /^(content-encoding|content-length|transfer-encoding|accept-encoding)$/i;

const ofTheContent = (headers: Header[]): Header[] => headers.filter(({ name }) => !OF_THE_TRANSFER.test(name));

const contextOf = (route: Route): BrowserContext => (route as unknown as { _context: BrowserContext })._context;

export class NetworkHook {
  private readonly baseUrls = new WeakMap<object, string>();
  private readonly open = new Set<Route>();
  /** The bodies of the answers that `request` calls have had, by the id that Playwright asks for them with. */
  private readonly bodies = new Map<string, () => Promise<Buffer>>();
  private readonly madeUp = new Set<string>();

  /** Without `routesAll`, a page's request is heard only where the user's own routes have it. */
  constructor(
    private readonly judge: () => Judge | undefined,
    private readonly routesAll: () => boolean,
  ) {}

  /** Returns false where this version has no way in. */
  install(): boolean {
    onCreated<Route>('Route', (route) => this.open.add(route));
    onCreated<BrowserContext>('BrowserContext', (context) => {
      const route = (): unknown => sendOwn(context, 'setNetworkInterceptionPatterns', EVERYTHING).catch(() => {});
      if (this.routesAll()) queueMicrotask(route);
    });
    return intercept((message) => this.pass(message));
  }

  forgetRoutes(): void {
    this.open.clear();
  }

  private pass(message: Message): Promise<Params> {
    const { type, method, params } = message;
    if (type === 'Route') return this.routed(message);
    if (type === 'APIRequestContext') return method === 'fetch' ? this.fetched(message) : this.aboutAnswer(message);
    if (type === 'BrowserContext' && method === 'setNetworkInterceptionPatterns' && this.routesAll())
      return message.send(EVERYTHING);
    if (typeof params.baseURL !== 'string') return message.send();
    return message.send().then((made) => {
      const { request, context } = made as Record<string, { _object: BrowserContext } | undefined>;
      const owner = request?._object ?? context?._object.request;
      if (owner) this.baseUrls.set(owner, params.baseURL as string);
      return made;
    });
  }

  private async routed(message: Message): Promise<Params> {
    const { method, params } = message;
    const [route, judge] = [message.target as Route, this.judge()];
    const sent = route.request();
    this.open.delete(route);
    if (method === 'abort') judge?.refusedByRoute(sent);
    if (!judge || (method !== 'continue' && method !== 'fulfill')) return message.send();

    const mock: Arrival = {
      status: Number(params.status ?? 200),
      headers: (params.headers ?? []) as Header[],
      read:
        this.bodies.get(params.fetchResponseUid as string) ??
        (async () => Buffer.from(String(params.body ?? ''), params.isBase64 ? 'base64' : 'utf8')),
    };
    const isMock = method === 'fulfill';
    const relay = async (): Promise<Arrival> => (isMock ? mock : this.relay(contextOf(route).request, sent));
    let ruling = await judge.rule({ sent, way: isMock ? 'mock' : 'network', relay });
    // The browser's side knows nothing of an answer that we made up.
    if (ruling === 'pass' && this.madeUp.has(params.fetchResponseUid as string))
      ruling = { ...mock, body: await mock.read() };
    if (ruling === 'pass') return message.send();
    if (ruling === 'hold') return {};
    if (ruling === 'abort') return sendOwn(route, 'abort', { errorCode: 'failed' });
    const { status, headers, body } = ruling;
    return sendOwn(route, 'fulfill', {
      status,
      headers: ofTheContent(headers),
      body: body.toString('base64'),
      isBase64: true,
    });
  }

  private async relay(through: APIRequestContext, request: Request): Promise<Arrival> {
    const body = request.postDataBuffer();
    const params = {
      url: request.url(),
      method: request.method(),
      headers: ofTheContent(Object.entries(request.headers()).map(([name, value]) => ({ name, value }))),
      postData: body ? forSending(through, body) : undefined,
    };
    return this.arrivalOf(through, await sendOwn(through, 'fetch', params, LONGEST_RELAY_MS));
  }

  private arrivalOf(owner: object, result: Params): Arrival {
    const { status, headers, fetchUid } = result.response as Fetched;
    const read = async (): Promise<Buffer> => asBytes((await sendOwn(owner, 'fetchResponseBody', { fetchUid })).binary);
    if (!this.bodies.has(fetchUid)) this.bodies.set(fetchUid, read);
    return { status, headers, read: this.bodies.get(fetchUid)! };
  }

  private async fetched(message: Message): Promise<Params> {
    const [{ params }, owner, judge] = [message, message.target as object, this.judge()];
    const base = this.baseUrls.get(owner);
    if (!judge || !URL.canParse(String(params.url), base)) return message.send();
    const call = describe(params, base);
    const isTheSame = (request: Request): boolean => request.url() === call.url && request.method() === call.method;
    const routed = [...this.open].map((route) => route.request()).find(isTheSame);

    let real: Promise<Params> | undefined;
    const send = (): Promise<Params> => (real ??= message.send());
    const relay = async (): Promise<Arrival> => this.arrivalOf(owner, await send());
    const ruling = await judge.rule({ sent: routed ?? call, way: routed ? 'route-fetch' : 'network', relay });
    if (ruling === 'abort') throw new Error('socket hang up');
    if (ruling === 'hold') {
      const timeout = message.timeout || LONGEST_RELAY_MS;
      await sleep(timeout);
      throw Object.assign(new Error(`Timeout ${timeout}ms exceeded.`), { name: 'TimeoutError' });
    }
    if (ruling !== 'pass' && params.failOnStatusCode && ruling.status >= 400) throw new Error(String(ruling.status));
    const result = ruling === 'pass' ? await send() : this.makeUp(call.url, ruling);
    const arrival = this.arrivalOf(owner, result);
    if (!routed) await judge.arrived(call, arrival);
    return result;
  }

  private makeUp(url: string, { status, headers, body }: Answer): Params {
    const fetchUid = `truegreen-${this.madeUp.size}`;
    this.madeUp.add(fetchUid);
    this.bodies.set(fetchUid, async () => body);
    return { response: { fetchUid, url, status, statusText: '', headers: ofTheContent(headers) } };
  }

  private async aboutAnswer(message: Message): Promise<Params> {
    const id = message.params.fetchUid as string;
    if (!this.madeUp.has(id)) return message.send();
    return { binary: await this.bodies.get(id)!(), log: [] };
  }
}

export function describe(params: Params, base: string | undefined): DirectCall {
  const url = new URL(String(params.url), base);
  const pairs = (list: unknown): string[][] => ((list ?? []) as Header[]).map(({ name, value }) => [name, value]);
  const added = new URLSearchParams((params.encodedParams as string | undefined) ?? pairs(params.params));
  added.forEach((value, name) => url.searchParams.append(name, value));
  const form = params.formData ? new URLSearchParams(pairs(params.formData)).toString() : null;
  const body =
    (params.jsonData as string | undefined) ?? (params.postData ? asBytes(params.postData).toString() : form);
  return { method: String(params.method ?? 'GET').toUpperCase(), url: url.href, body };
}
