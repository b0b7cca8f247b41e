// What a context's pages send and say. It is heard on the browser's side of the line where that is in this process: a
// listener on the test's side makes a handle for each request and argument, and Playwright drops old handles past a limit.
import type { BrowserContext, ConsoleMessage, Request, Response, WebError } from '@playwright/test';
import { serverSideOf } from './connection';

/** What both sides' objects have. */
export type HeardRequest = Pick<Request, 'url' | 'method' | 'resourceType' | 'failure'>;

export interface ContextListener {
  pageOpened(): void;
  requested(request: HeardRequest): void;
  answered(request: HeardRequest, status: number): void;
  failed(request: HeardRequest): void;
  /** A route of the test's gave the answer. */
  mocked(request: HeardRequest): void;
  logged(message: Pick<ConsoleMessage, 'type' | 'text' | 'location'>): void;
  threw(error: Partial<Error>): void;
  /** A line of a call's log. `call` is the same object for all of its lines. */
  progressed(call: object, line: string): void;
}

interface Instrumented {
  instrumentation?: { addListener(listener: object, context: unknown): void; removeListener(listener: object): void };
}

export function listenToContext(context: BrowserContext, listener: ContextListener): void {
  const inner = serverSideOf(context) as NodeJS.EventEmitter | undefined;
  const source = inner ?? (context as unknown as NodeJS.EventEmitter);
  // An error here would end up in Playwright's own code.
  const on = <T>(event: string, hear: (value: T) => void): unknown =>
    source.on(event, (value: T) => {
      try {
        hear(value);
      } catch {}
    });
  if (context.pages().length > 0) listener.pageOpened();
  on('page', listener.pageOpened);
  on('request', listener.requested);
  on<Response>('response', (response) => listener.answered(response.request(), response.status()));
  on('requestfailed', listener.failed);
  on('requestfulfilled', listener.mocked);
  on('console', listener.logged);
  const { instrumentation } = (inner ?? {}) as Instrumented;
  const logs = { onCallLog: (_: unknown, call: object, __: string, line: string) => listener.progressed(call, line) };
  instrumentation?.addListener(logs, inner);
  on('close', () => instrumentation?.removeListener(logs));
  if (inner) on<Error & { error?: Error }>('pageerror', (thrown) => listener.threw(thrown.error ?? thrown));
  else on<WebError>('weberror', (thrown) => listener.threw(thrown.error()));
}
