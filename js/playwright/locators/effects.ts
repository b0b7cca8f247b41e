// What an action causes: requests, navigation, errors, and what the page then says.
import type { BrowserContext, Frame, Page, Request, Response, WebError } from '@playwright/test';
import { type Happening, ofRequest } from '../../page/requests';

/** From one action up to the next. */
export interface Span {
  address: string;
  from: number;
  to: number;
  messagesBefore: string[];
  /** Null until the page has been read after the action. */
  messages: string[] | null;
  reads: number;
}

const MOST_HAPPENINGS = 2_000;
const MOST_READS_A_SPAN = 3;

export class Effects {
  readonly log: Happening[] = [];
  readonly pending = new Set<Request>();
  private readonly noted = new WeakMap<Request, Happening>();
  private open: Span | undefined;
  private readonly contexts = new Set<BrowserContext>();
  private readonly undo: (() => void)[] = [];

  listen(context: BrowserContext): void {
    if (this.contexts.has(context)) return;
    this.contexts.add(context);
    const on = <T>(source: object, event: string, listener: (value: T) => void): void => {
      const emitter = (source as NodeJS.EventEmitter).on(event, listener);
      this.undo.push(() => emitter.off(event, listener));
    };
    const navigated = (frame: Frame): void => void this.note({ method: 'NAVIGATE', url: frame.url() });
    const watch = (page: Page): void =>
      on<Frame>(page, 'framenavigated', (frame) => frame.parentFrame() ?? navigated(frame));
    context.pages().forEach(watch);
    on<Page>(context, 'page', (page) => (watch(page), navigated(page.mainFrame())));
    on<Request>(context, 'request', (request) => {
      this.pending.add(request);
      const isCall = /^(fetch|xhr)$/.test(request.resourceType());
      if (!isCall && (!request.isNavigationRequest() || request.method() === 'GET')) return;
      this.noted.set(request, this.note(ofRequest(request.method(), request.url(), request.postData() ?? '')));
    });
    on<Response>(context, 'response', (response) => {
      const happening = this.noted.get(response.request());
      if (happening) happening.status = response.status();
    });
    on<WebError>(context, 'weberror', (thrown) => {
      const { message, stack } = thrown.error();
      const url = /^\s+at .*?(https?:\/\/[^\s)]+)/m.exec(stack ?? '')?.[1];
      if (url) this.note({ method: 'THROW', url, operation: message.slice(0, 200) });
    });
    for (const event of ['requestfinished', 'requestfailed'])
      on<Request>(context, event, (request) => this.pending.delete(request));
  }

  private note(seen: Pick<Happening, 'method' | 'url'> & Partial<Happening>): Happening {
    const happening = { operation: '', choices: [], ...seen, url: seen.url.slice(0, 500) };
    if (this.log.length < MOST_HAPPENINGS) this.log.push(happening);
    if (this.open) this.open.to = this.log.length;
    return happening;
  }

  /** With no `messages` from before the action, those after it are not read either. */
  begin(frame: Frame, messages: string[] | null): Span {
    this.listen(frame.page().context());
    const at = this.log.length;
    const [messagesBefore, reads] = [messages ?? [], messages ? 0 : MOST_READS_A_SPAN];
    return (this.open = { address: frame.page().url(), from: at, to: at, messagesBefore, messages: null, reads });
  }

  get wantsMessages(): boolean {
    return this.open !== undefined && this.open.reads < MOST_READS_A_SPAN;
  }

  heard(messages: string[] | undefined): void {
    if (!this.open || !messages) return;
    this.open.reads++;
    this.open.messages = [...(this.open.messages ?? []), ...messages];
  }

  close(): void {
    this.open = undefined;
  }

  stop(): void {
    this.undo.splice(0).forEach((undo) => undo());
  }
}
