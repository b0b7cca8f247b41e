// The part of Cypress's driver that our support code uses. `cy.state` and `command:failed` are in its source and not its docs.

export interface Command {
  get(attribute: 'name' | 'chainerId' | 'userInvocationStack'): string;
  get(attribute: 'args'): unknown[];
  get(attribute: 'prev' | 'next'): Command | undefined;
  get(attribute: 'timeout'): number | undefined;
  set(attribute: 'timeout', value: number): void;
}

export type Found = ArrayLike<Element> & { selector?: string };
export type Query = (subject: unknown) => Found;

export interface TestAttributes {
  id: string;
  state?: string;
  duration?: number;
  currentRetry?: number;
  retries?: number;
  err?: { name?: string; message?: string; stack?: string };
  invocationDetails?: { absoluteFile?: string; line?: number; column?: number };
}

interface Driver {
  on(event: string, listener: (...args: any[]) => void): void;
  spec: { relative: string };
  config(name: 'defaultCommandTimeout'): number;
  $(from: unknown): Found & { find(selector: string): Found };
  Commands: {
    overwriteQuery(
      name: string,
      query: (this: Command, original: (...args: unknown[]) => Query, ...args: unknown[]) => Query,
    ): void;
  };
}

interface Chainer {
  state(name: 'window'): (Window & typeof globalThis) | undefined;
  state(name: 'runnable'): { type: string; hookName?: string } | undefined;
  state(name: 'withinSubjectChain'): unknown;
}

export const { Cypress, cy } = globalThis as unknown as { Cypress: Driver; cy: Chainer };

/** `js/cypress/config.ts` puts it before this code. */
declare const TRUEGREEN: { relay: string; locators: 'learn' | 'probe' | null; pageScript: string };
export const settings = TRUEGREEN;
