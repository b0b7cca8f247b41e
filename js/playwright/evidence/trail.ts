// Notes an attempt's requests and errors, each with the step that was going. It keeps the last few, and stops at the failure.
import type { BrowserContext, Frame } from '@playwright/test';
import { intercept, type Message, objectOf, type Params } from '../internals/connection';
import { type HeardRequest, listenToContext } from '../internals/context-events';
import type { StepBegin } from '../internals/ipc';
import type { Complaint, Exchange, Heard, Place } from '../messages';
import { isOfTheTest } from './steps';

const MOST_OF_EACH = 20;
const LONGEST_TEXT = 20_000;
const IS_A_CALL = /^(document|fetch|xhr|request)$/;
/** The request itself says more. */
const REPEATS_A_REQUEST = /^Failed to load resource: /;

/** The element that a step was about. */
export interface Subject {
  frame: Frame;
  selector: string;
}

class Last<T> {
  readonly items: T[] = [];
  dropped = 0;

  add(item: T): void {
    if (this.items.push(item) > MOST_OF_EACH) this.dropped += this.items.splice(0, 1).length;
  }
}

export class Trail {
  hadPage = false;
  isOver = false;
  private step: StepBegin | undefined;
  private used: (Subject & { step?: StepBegin; at?: Place }) | undefined;
  private requests = 0;
  private logged: { call?: object; lines: Set<string> } = { lines: new Set() };
  private readonly calls = new Last<Exchange>();
  private readonly failures = new Last<Exchange>();
  private readonly complaints = new Last<Complaint>();

  began(step: StepBegin): void {
    if (!this.isOver && isOfTheTest(step)) this.step = step;
  }

  use(subject: Subject, at: Place | undefined): void {
    if (!this.isOver) this.used = { ...subject, step: this.step, at };
  }

  /** That of the latest step, also where the step checks a value that was read on its line. */
  subject(isAboutTheServer: boolean): Subject | undefined {
    const { used, step } = this;
    // What the page last said belongs beside what the server says.
    if (isAboutTheServer) return used;
    const isOnItsLine = used?.at?.file === step?.location?.file && used?.at?.line === step?.location?.line;
    return used?.step === step || isOnItsLine ? used : undefined;
  }

  progressed(call: object, line: string): void {
    if (call !== this.logged.call) this.logged = { call, lines: new Set() };
    if (this.logged.lines.size < MOST_OF_EACH) this.logged.lines.add(line);
  }

  /** Of the latest call, each line once. */
  callLog(): string[] {
    return [...this.logged.lines];
  }

  /** Gives the function that takes its ending. */
  request(method: string, url: string, kind: string): (ending: Partial<Exchange>) => void {
    const exchange = { order: this.requests++, step: this.step?.stepId, method, url: url.slice(0, LONGEST_TEXT), kind };
    if (!this.isOver && IS_A_CALL.test(kind)) this.calls.add(exchange);
    return (ending) => {
      if (this.isOver) return;
      Object.assign(exchange, ending);
      // A page that is left, or an aborted fetch, ends its requests in this way.
      const isCancelled = /ABORTED|cancelled/.test(ending.error ?? '');
      if ((ending.error && !isCancelled) || (ending.status ?? 0) >= 400) this.failures.add(exchange);
    };
  }

  complain(whole: string, url: string | undefined, uncaught: boolean): void {
    if (this.isOver) return;
    const text = whole.slice(0, LONGEST_TEXT);
    const same = this.complaints.items.find((other) => other.text === text);
    if (same) same.times++;
    else this.complaints.add({ step: this.step?.stepId, text, url, uncaught, times: 1 });
  }

  finish(): Heard {
    const requests = [...new Set([...this.calls.items, ...this.failures.items])].sort((a, b) => a.order - b.order);
    return {
      requests,
      requestsLeftOut: this.calls.dropped + this.failures.dropped,
      complaints: this.complaints.items,
      complaintsLeftOut: this.complaints.dropped,
      lastStep: this.isOver ? this.step?.stepId : undefined,
      hadPage: this.hadPage,
    };
  }
}

/** A context may outlive a test, so what it says goes to the trail of the moment. */
export function followContext(context: BrowserContext, trail: () => Trail | undefined): void {
  const endings = new WeakMap<HeardRequest, ((ending: Partial<Exchange>) => void) | undefined>();
  listenToContext(context, {
    pageOpened: () => void Object.assign(trail() ?? {}, { hadPage: true }),
    requested(request) {
      const url = request.url();
      if (url.startsWith('http') && !url.endsWith('/favicon.ico'))
        endings.set(request, trail()?.request(request.method(), url, request.resourceType()));
    },
    answered: (request, status) => endings.get(request)?.({ status }),
    failed: (request) => endings.get(request)?.({ error: request.failure()?.errorText ?? 'failed' }),
    mocked: (request) => endings.get(request)?.({ mocked: true }),
    logged(message) {
      if (message.type() !== 'error' || REPEATS_A_REQUEST.test(message.text())) return;
      const { url, lineNumber } = message.location();
      trail()?.complain(message.text(), url ? `${url}:${lineNumber + 1}` : undefined, false);
    },
    progressed: (call, line) => trail()?.progressed(call, line),
    threw({ name, message = '', stack = '' }) {
      const url = /^\s+at .*?(https?:\/\/[^\s)]+)/m.exec(stack)?.[1];
      trail()?.complain(name ? `${name}: ${message}` : message, url, true);
    },
  });
}

function subjectOf({ type, target, params }: Message): Subject | undefined {
  if (type === 'Frame' && typeof params.selector === 'string')
    return { frame: target as Frame, selector: params.selector };
  const pictured = params.locator as { frame?: { guid: string }; selector: string } | undefined;
  const frame = pictured?.frame && objectOf<Frame>(target, pictured.frame);
  return frame && { frame, selector: pictured!.selector };
}

/** The test's own calls. `closing` may hold up the closing of a page. */
export function followCalls(
  trail: () => Trail | undefined,
  closing: (page: unknown) => Promise<void> | undefined,
): void {
  intercept((message) => {
    const { type, method, params } = message;
    if (type === 'Page' && method === 'close')
      return closing(message.target)?.then(() => message.send()) ?? message.send();
    const subject = subjectOf(message);
    if (subject) trail()?.use(subject, message.stack[0]);
    const sent = message.send();
    if (type !== 'APIRequestContext' || method !== 'fetch') return sent;
    const end = trail()?.request(String(params.method ?? 'GET').toUpperCase(), String(params.url), 'request');
    sent.then(
      ({ response }: Params) => end?.({ status: (response as { status?: number } | undefined)?.status }),
      (error: Error) => end?.({ error: String(error?.message).split('\n', 1)[0] }),
    );
    return sent;
  });
}
