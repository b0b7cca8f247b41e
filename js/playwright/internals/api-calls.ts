// Hears each call that a test makes to a page, a browser or a server.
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

interface Instrumentation {
  addListener(listener: {
    onApiCallBegin(
      call: { apiName?: string; frames?: Place[] },
      channel?: Pick<ApiCall, 'type' | 'method' | 'params'>,
    ): void;
  }): void;
}

/** Returns false where this version has no way to listen. */
export function listenToApiCalls(listener: (call: ApiCall) => void): boolean {
  const { _instrumentation: instrumentation } = playwrightCore() as unknown as { _instrumentation?: Instrumentation };
  instrumentation?.addListener({
    onApiCallBegin({ apiName = '', frames }, channel) {
      if (channel)
        listener({
          type: channel.type,
          method: channel.method,
          params: channel.params,
          name: apiName,
          at: frames?.[0],
        });
    },
  });
  return instrumentation !== undefined;
}
