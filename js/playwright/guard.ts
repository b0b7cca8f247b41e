// Enforces a profile on all that this process's browsers and `request` calls send. The addon gives each ruling.
import type { BrowserContext, Route } from '@playwright/test';
import { loadAddon } from '../addon';
import { asBytes, contextOf, intercept, type Message, onCreated, type Params, sendOwn } from './internals/connection';
import { guardChromium, guardHops, type Judge, madeBy, type Pair } from './internals/exits';
import { describe, EVERYTHING, type Header } from './internals/network';
import { encode } from '../link';
import type { Stop, Surroundings } from './messages';

/** No more of a body is judged. */
const LONGEST_BODY = 1 << 20;

const { parse } = JSON;

export interface Witness {
  stopped(stop: Stop): void;
  notObserved(what: string): void;
}

type Ruling = { ruling: 'pass'; headers: Pair[] | null } | { ruling: 'drop' } | ({ ruling: 'stop' } & Stop);

const asPairs = (headers: unknown): Pair[] => ((headers ?? []) as Header[]).map(({ name, value }) => [name, value]);

export class Guard {
  private readonly core;
  /** Whether each browser is guarded as a whole. */
  private readonly browsers = new WeakMap<object, Promise<boolean>>();
  /** The contexts of other browsers, which are guarded through their routes. */
  private readonly routed = new WeakSet<object>();
  private readonly baseUrls = new WeakMap<object, string | undefined>();

  constructor(
    private readonly policy: NonNullable<Surroundings['guard']>,
    private readonly witness: Witness,
  ) {
    this.core = new (loadAddon().Guard)(encode(policy));
  }

  install(): void {
    if (this.policy.readOnly) onCreated('WebSocket', () => this.witness.notObserved('WebSocket messages'));
    if (!intercept((message) => this.pass(message)))
      throw new Error('truegreen cannot guard this version of Playwright.');
  }

  private readonly judge: Judge = (sent) => {
    const answer = parse(this.core.judge(encode({ ...sent, body: sent.body?.slice(0, LONGEST_BODY) }))) as Ruling;
    if (answer.ruling === 'pass') return answer.headers ?? undefined;
    if (answer.ruling === 'drop') return new Error('The profile drops this request.');
    const { request, why, help } = answer;
    this.witness.stopped({ request, why, help });
    return new Error(`truegreen stopped ${request}, because ${why}.`);
  };

  private pass(message: Message): Promise<Params> {
    const { type, method } = message;
    const target = message.target as object;
    if (type === 'APIRequestContext' && method === 'fetch' && !guardHops(target, this.judge))
      return this.fetchedAfar(message);
    if (type === 'Route' && method === 'continue') return this.continued(message);
    if (method === 'setNetworkInterceptionPatterns' && this.routed.has(target)) return message.send(EVERYTHING);
    if (!/^(newContext|launch|connectOverCDP)/.test(method)) return message.send();
    return message.send().then(async (result) => {
      const made = madeBy(target, result);
      if (made) this.baseUrls.set(made[1].request, message.params.baseURL as string | undefined);
      if (made) await this.guard(...made);
      return result;
    });
  }

  private async guard(browser: object | undefined, context: BrowserContext): Promise<void> {
    if (browser && !this.browsers.has(browser)) this.browsers.set(browser, guardChromium(browser, this.judge));
    if (browser && (await this.browsers.get(browser))) return;
    // Playwright would carry them through a redirect to any origin.
    if (this.policy.headers.length > 0) throw new Error("truegreen cannot guard a profile's headers outside Chromium.");
    this.witness.notObserved('redirects and service workers outside Chromium');
    this.routed.add(context);
    await sendOwn(context, 'setNetworkInterceptionPatterns', EVERYTHING);
  }

  private async continued(message: Message): Promise<Params> {
    const [route, { params }] = [message.target as Route, message];
    const context = contextOf(route);
    // One that cannot be placed is judged, even if the browser's door then judges it again.
    if (context && !this.routed.has(context)) return message.send();
    const request = route.request();
    const ruling = this.judge({
      method: String(params.method ?? request.method()),
      url: String(params.url ?? request.url()),
      headers: params.headers ? asPairs(params.headers) : Object.entries(request.headers()),
      body: params.postData ? asBytes(params.postData).toString() : request.postData(),
    });
    return ruling instanceof Error ? sendOwn(route, 'abort', { errorCode: 'blockedbyclient' }) : message.send();
  }

  /** A remote browser's server follows redirects by itself. */
  private async fetchedAfar(message: Message): Promise<Params> {
    const call = describe(message.params, this.baseUrls.get(message.target as object));
    const ruling = this.judge({ ...call, headers: asPairs(message.params.headers) });
    if (ruling instanceof Error) throw ruling;
    if (ruling)
      throw new Error(
        "truegreen cannot guard a profile's headers in a remote browser's `page.request`. Use `request`.",
      );
    this.witness.notObserved("redirects of a remote browser's `page.request`");
    return message.send();
  }
}
