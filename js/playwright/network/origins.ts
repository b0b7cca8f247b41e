// Which servers a test visits, so that `confirm` can tell whether both of its sides had the same one.
import { subscribe } from 'node:diagnostics_channel';
import type { Response, Route } from '@playwright/test';
import { behind, intercept, type Message, type Params } from '../internals/connection';

const originOf = (url: unknown): string[] => (/^https?:/.test(String(url)) ? [new URL(String(url)).origin] : []);

export class Origins {
  private readonly visited = new Set<string>();
  /** A route of the test's own gave their pages. */
  private readonly mocked = new Set<string>();

  constructor() {
    intercept((message) => this.pass(message));
    // Node's own `fetch`.
    subscribe('undici:request:create', (message) =>
      this.visit((message as { request: { origin: string } }).request.origin),
    );
  }

  take(): string[] {
    const origins = [...this.visited].filter((origin) => !this.mocked.has(origin));
    [this.visited, this.mocked].forEach((set) => set.clear());
    return origins;
  }

  private async pass(message: Message): Promise<Params> {
    const { type, method, params, target } = message;
    if (type === 'Route' && method === 'fulfill' && params.fetchResponseUid === undefined) {
      const request = (target as Route).request();
      if (request.isNavigationRequest()) originOf(request.url()).forEach((origin) => this.mocked.add(origin));
    }
    const result = await message.send();
    if (method !== 'goto' && method !== 'fetch') return result;
    const response = result.response as { url?: string } | undefined;
    this.visit(response?.url ?? behind<Response>(response)?.url());
    return result;
  }

  private visit(url: unknown): void {
    originOf(url).forEach((origin) => this.visited.add(origin));
  }
}
