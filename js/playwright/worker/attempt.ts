// What one attempt of one test did, gathered as it happens.
import fs from 'node:fs';
import type { TestInfo } from '@playwright/test';
import type { ApiCall, OnEnd } from '../internals/api-calls';
import { ignoresSnapshots, listenTo } from '../internals/test-info';
import type { Modifier, Phase, Place, Seen } from '../messages';
import { declaredModifiers, isModifier, isReason } from '../modifiers';
import { thrown } from '../thrown';
import { Annotations } from './annotations';
import { Checks } from './checks';

const WAITS_ON_A_CONDITION = /\.waitFor(?!Timeout|LoadState)/;
export const ACTS =
  /^(goto|reload|goBack|goForward|click|dblclick|tap|hover|dispatchEvent|touchscreen|fill|type|press|check|uncheck|selectOption|setInputFiles|dragAndDrop|keyboard|mouse|fetch)/;

// Taken before a test can replace it.
const { statSync } = fs;

function stamp(file: string): string {
  const stat = statSync(file, { throwIfNoEntry: false, bigint: true });
  return `${stat?.size}:${stat?.mtimeNs}`;
}

export class Attempt {
  phase: Phase = 'before';
  readonly checks = new Checks(this);
  readonly typed: string[] = [];
  readonly raised: Seen['raised'] = [];
  readonly goals: Seen['goals'] = [];
  readonly annotations: Annotations;
  /** A case's own. */
  account: object | undefined;
  callLog: () => string[] = () => [];
  /** The action on an element that is going, and the one that was when the test's time ran out. */
  private action: ApiCall | undefined;
  private cutOff: (ApiCall & { log: string[] }) | undefined;
  private clock = 0;
  private actions = 0;
  private readonly waits = new Map<string, { at: Place; failed: boolean }>();
  private readonly modifiers: Modifier[];
  /** Each snapshot's stamp when the test first turned to it. */
  private readonly snapshots = new Map<string, string>();
  private readonly notObserved: string[];

  constructor(readonly info: TestInfo) {
    this.annotations = new Annotations(info);
    this.modifiers = declaredModifiers(info.annotations);
    this.notObserved = listenTo(info, {
      raised: (errors, cause) => {
        const isTimeout = this.raised.length === 0 && info.status === 'timedOut';
        const check = this.checks.behind(cause, isTimeout);
        if (isTimeout && this.action) this.cutOff = { ...this.action, log: this.callLog() };
        this.raised.push(
          ...errors.map((error) => ({ ...thrown(error), phase: this.phase, order: this.tick(), check })),
        );
      },
      modified: (kind, at, args) => {
        const [condition, text] = args;
        if (!isModifier(kind) || (args.length > 0 && !condition)) return;
        const hasReason = isReason(args.length === 1 ? condition : text);
        this.modifiers.push({ kind, at, hasReason, phase: this.phase, order: this.tick() });
      },
      comparing: (file) => this.snapshots.set(file, this.snapshots.get(file) ?? stamp(file)),
    });
  }

  /** The next position in the attempt's order of events. */
  tick(): number {
    return ++this.clock;
  }

  enter(phase: Phase): void {
    if (this.phase === 'body') this.checks.bodyEnded();
    this.phase = phase;
  }

  called(call: ApiCall): OnEnd | undefined {
    const { method, name, at, params } = call;
    if (this.phase === 'body' && ACTS.test(method)) this.actions++;
    if (params?.selector !== undefined && ACTS.test(method)) {
      this.action = call;
      return () => void (this.action === call && (this.action = undefined));
    }
    if (this.phase !== 'body') return undefined;
    if (!at || !WAITS_ON_A_CONDITION.test(name)) return undefined;
    const wait = { at: { file: at.file, line: at.line, column: at.column }, failed: false };
    this.waits.set(`${at.file}:${at.line}:${at.column}`, wait);
    // One that is left pending fails when its page is closed, which says nothing.
    return (failed) => void (wait.failed = failed && this.phase === 'body');
  }

  /** Playwright passes an inline snapshot that it was told to rewrite, and writes it later. */
  rewroteInlineSnapshot(): void {
    this.snapshots.set(this.info.file, 'rewritten');
  }

  /** An action that is pausing between two tries fails only after the test has ended, so Playwright never reports it. */
  private addCutOff(): void {
    const [timeout, ...others] = this.raised;
    if (!timeout || !this.cutOff?.log.length || others.some(({ message }) => message.includes('Call log:'))) return;
    const { name, at, log } = this.cutOff;
    const message = `Error: ${name}: ${timeout.message}\nCall log:\n${log.map((line) => `  - ${line.trim()}`).join('\n')}`;
    const location = at && { file: at.file, line: at.line, column: at.column };
    this.raised.splice(1, 0, { ...timeout, message, stack: '', location });
  }

  finish(worker: Pick<Seen, 'browserEnded' | 'notObserved' | 'origins'>): Seen {
    const waits = [...this.waits.values()];
    this.annotations.takeNew();
    this.addCutOff();
    return {
      account: this.account,
      raised: this.raised,
      checks: this.checks.finish(),
      modifiers: this.modifiers,
      waits: waits.map(({ at }) => at),
      failedWaits: waits.filter(({ failed }) => failed).map(({ at }) => at),
      goals: this.goals,
      actions: this.actions,
      browserEnded: worker.browserEnded,
      snapshots: [...this.snapshots].map(([file, before]) => ({ file, written: stamp(file) !== before })),
      ignoresSnapshots: ignoresSnapshots(this.info),
      notObserved: [...worker.notObserved, ...this.notObserved],
      origins: worker.origins,
      annotations: this.annotations.all,
    };
  }
}
