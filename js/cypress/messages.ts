// What the three halves of the Cypress adapter say: the browser and the config's process to the relay, and that to the core.
import type { Phase, Place } from '../playwright/messages';

/** `crates/runner/src/adapter/messages.rs` reads these. */
export interface Supervisor {
  tell(this: void, message: object): void;
  ask(this: void, message: object): unknown;
}

export interface Handshake {
  root: string;
  locators: 'learn' | 'probe' | null;
  overlay: Record<string, string>;
  isInner: boolean;
  pageScript: string;
}

export interface Settings extends Handshake {
  relay: string;
}

export interface Checked {
  at: Place;
  matcher: string;
  phase: Phase;
  nested: boolean;
  passed: number;
  failed: number;
  endsFailed: boolean;
}

export interface Thrown {
  types: string[];
  message: string;
  at?: Place;
}

/** A test, by Mocha's id for it within its spec. */
export interface Named {
  spec: string;
  id: string;
  titles: string[];
  line?: Place;
}

/** Of Cypress's `after:spec`. */
export interface SpecResults {
  error?: string | null;
  tests?: { title: string[]; state: string; displayError: string | null; duration?: number }[] | null;
}

export type Said =
  | { type: 'began'; test: Named; retry: number }
  | { type: 'locators'; test: Named; typed: string[]; question: object }
  | {
      type: 'ended';
      test: Named;
      retry: number;
      status: string;
      retriable: boolean;
      error?: Thrown;
      [seen: string]: unknown;
    }
  | { type: 'spec-ended'; spec: string; results: SpecResults | null }
  | { type: 'set-up'; files: string[]; outputs: string[] }
  | { type: 'run-began'; specs: string[]; browser?: { name: string; version: string } };

/** The relay turns these into places in the source. */
export type Asked = Said | { type: 'source-map'; bundle: string; map: string } | { type: 'places'; stacks: string[] };

/** An unusual method, so that a test's `cy.intercept('POST', …)` does not take these calls for the app's. */
export const METHOD = 'REPORT';
