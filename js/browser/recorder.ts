// What a page asks for and what it says, from its first request on.
import type { ConsoleMessage, Page, Request, Response } from '@playwright/test';
import { now, within } from '../time';

interface Said {
  /** `exception`, `error` or `warning`. */
  kind: string;
  text: string;
  url: string;
  line: number;
  column: number;
  atMs: number;
}

interface Fetched {
  url: string;
  method: string;
  type: string;
  isOfMainFrame: boolean;
  atMs: number;
  status?: number;
  headers?: { name: string; value: string }[];
  /** Of its body, as it was sent. */
  bytes?: number;
  failure?: string;
}

const MOST_MESSAGES = 1_000;
const MOST_REQUESTS = 5_000;
const LONGEST_TEXT = 2_000;
const TIME_FOR_DETAILS_MS = 3_000;
/** They stay open by design. */
const ENDLESS = /^(eventsource|websocket|media)$/;

/** Playwright leaves the `%s` in, and joins the arguments with spaces. */
function textOf(message: ConsoleMessage): string {
  const [first = '', ...rest] = message.args().map(String);
  if (rest.length === 0 || !message.text().startsWith(first) || !/%[sdifoOc]/.test(first)) return message.text();
  const filled = first.replace(/%[sdifoOc]/g, (mark) =>
    rest.length === 0 ? mark : mark === '%c' ? (rest.shift(), '') : rest.shift()!,
  );
  return [filled, ...rest].join(' ');
}

export class Recorder {
  readonly said: Said[] = [];
  readonly pending = new Set<Request>();
  /** When a request last began or ended. */
  stirredAt = now();
  readonly started = now();
  private readonly fetched = new Map<Request, Fetched>();
  private readonly details: Promise<unknown>[] = [];

  constructor(page: Page) {
    page.on('console', (message) => {
      const { url, lineNumber, columnNumber } = message.location();
      const kind = message.type() === 'assert' ? 'error' : message.type();
      if (kind === 'error' || kind === 'warning')
        this.say(kind, textOf(message), [url, lineNumber + 1, columnNumber + 1]);
    });
    page.on('pageerror', ({ name, message, stack }) => {
      const [, url = '', line, column] = /^\s+at .*?(https?:\/\/[^\s)]+):(\d+):(\d+)/m.exec(stack ?? '') ?? [];
      this.say('exception', name ? `${name}: ${message}` : message, [url, Number(line ?? 1), Number(column ?? 1)]);
    });
    page.on('request', (request) => this.begin(request, page));
    page.on('response', (response) => this.answered(response));
    page.on('requestfinished', (request) => {
      this.end(request);
      this.detail(request, async (fetched) => (fetched.bytes = Math.max(0, (await request.sizes()).responseBodySize)));
    });
    page.on('requestfailed', (request) => {
      this.end(request);
      this.detail(request, async (fetched) => (fetched.failure = request.failure()?.errorText));
    });
  }

  async requests(): Promise<Fetched[]> {
    await within(TIME_FOR_DETAILS_MS, Promise.all(this.details));
    return [...this.fetched.values()];
  }

  private say(kind: string, text: string, [url, line, column]: [string, number, number]): void {
    if (this.said.length >= MOST_MESSAGES) return;
    const place = { url, line: Math.max(1, line), column: Math.max(1, column) };
    this.said.push({ kind, text: text.slice(0, LONGEST_TEXT), ...place, atMs: Math.round(now() - this.started) });
  }

  private begin(request: Request, page: Page): void {
    if (this.fetched.size >= MOST_REQUESTS || !/^https?:/.test(request.url())) return;
    const [url, method, type] = [request.url(), request.method(), request.resourceType()];
    const isOfMainFrame = request.frame() === page.mainFrame();
    this.fetched.set(request, { url, method, type, isOfMainFrame, atMs: Math.round(now() - this.started) });
    if (!ENDLESS.test(type)) this.pending.add(request);
    this.stirredAt = now();
  }

  private answered(response: Response): void {
    // A script may never read the body, and then the request never ends.
    if (/^(fetch|xhr|ping)$/.test(response.request().resourceType())) this.end(response.request());
    this.detail(response.request(), async (fetched) => {
      fetched.status = response.status();
      fetched.headers = Object.entries(response.headers()).map(([name, value]) => ({ name, value }));
      // Only these have the cookies.
      fetched.headers = await response.headersArray();
    });
  }

  private end(request: Request): void {
    if (this.pending.delete(request)) this.stirredAt = now();
  }

  private detail(request: Request, add: (fetched: Fetched) => Promise<unknown>): void {
    const fetched = this.fetched.get(request);
    if (fetched) this.details.push(add(fetched).catch(() => {}));
  }
}
