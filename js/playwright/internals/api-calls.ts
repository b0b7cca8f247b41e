// Hears each call that a test makes to a page, a browser or a server.
import type { BrowserContext } from '@playwright/test';
import type { Place } from '../messages';
import { playwrightCore } from './modules';

export interface ApiCall {
  /** The protocol's names, such as `Frame` and `fill`. */
  type: string;
  method: string;
  params: Record<string, unknown> | undefined;
  /** As the user wrote it, such as `page.waitForURL`. */
  name: string;
  at: Place | undefined;
}

export type OnEnd = (failed: boolean) => void;

/** Playwright hands over the same object when a call begins and when it ends. */
interface Zone {
  apiName?: string;
  frames?: Place[];
  error?: unknown;
}

interface Instrumentation {
  addListener(listener: {
    onApiCallBegin?(zone: Zone, channel?: Pick<ApiCall, 'type' | 'method' | 'params'>): void;
    onApiCallEnd?(zone: Zone): void;
    runAfterCreateBrowserContext?(context: BrowserContext): void;
    runBeforeCloseBrowserContext?(context: BrowserContext): Promise<void>;
  }): void;
}

const instrumentationOf = (): Instrumentation | undefined =>
  (playwrightCore() as unknown as { _instrumentation?: Instrumentation })._instrumentation;

export function listenToContexts(
  opened: (context: BrowserContext) => void,
  closing: (context: BrowserContext) => Promise<void>,
): void {
  instrumentationOf()?.addListener({ runAfterCreateBrowserContext: opened, runBeforeCloseBrowserContext: closing });
}

/** Returns false where this version has no way to listen. */
export function listenToApiCalls(listener: (call: ApiCall) => OnEnd | undefined): boolean {
  const instrumentation = instrumentationOf();
  const pending = new WeakMap<Zone, OnEnd>();
  instrumentation?.addListener({
    onApiCallBegin(zone, channel) {
      if (!channel) return;
      const { type, method, params } = channel;
      const onEnd = listener({ type, method, params, name: zone.apiName ?? '', at: zone.frames?.[0] });
      if (onEnd) pending.set(zone, onEnd);
    },
    onApiCallEnd: (zone) => pending.get(zone)?.(zone.error !== undefined),
  });
  return instrumentation !== undefined;
}
