// A worker's part in `prove`: it reports each attempt's traffic, and in a trial it delivers the fault and cuts the waits.
import type { BrowserContext, Frame } from '@playwright/test';
import { activity, type Activity, track } from '../../page/activity';
import { visibleText } from '../../page/text';
import type { ApiCall, OnEnd } from '../internals/api-calls';
import { now, within } from '../../time';
import { lendTime } from '../internals/clock';
import { evaluate, intercept, type Message, onCreated, type Params, sendOwn } from '../internals/connection';
import { NetworkHook } from '../internals/network';
import { outliveFailure } from '../internals/test-info';
import { cutPolling, cutWaits, isOnTestsTime } from '../internals/waits';
import type { Link } from '../../link';
import { ACTS, type Attempt } from '../worker/attempt';
import { Courier } from './courier';
import { Traffic } from './traffic';

/** The core's word on an attempt that begins. */
interface Terms {
  isTrial: boolean;
  /** The longest that any one wait may take. */
  patienceMs: number | null;
}

interface Scene extends Terms {
  attempt: Attempt;
  traffic: Traffic;
  courier: Courier;
  ask<T>(question: object): T;
  texts: Set<string>;
  /** When each wait that is going began. */
  waits: Map<unknown, number>;
  slowestMs: number;
  /** When the test had failed, something was still on its way. */
  wasBusy: boolean;
}

const IS_NO_WAIT = /\.(waitForTimeout|launch\w*|connect\w*|new\w+|close|dispose|pause)$/;
const LEAVES_THE_PAGE = /^(goto|reload|goBack|goForward)$/;
const MOST_TEXTS = 40;
const MOST_FRAMES = 10;
const TIME_TO_SETTLE_MS = 500;
const TIMER_HORIZON_MS = 10_000;

export class Network {
  /** A worker runs either the baseline or trials. */
  isTrial = false;
  private scene: Scene | undefined;
  private readonly contexts = new Set<BrowserContext>();
  private readonly hook = new NetworkHook(
    () => this.scene?.courier,
    () => this.isTrial,
  );

  constructor(private readonly link: Link) {
    if (!this.hook.install()) return;
    intercept((message) => this.pass(message));
    cutWaits(() => this.patience());
    onCreated<BrowserContext>('BrowserContext', (context) => queueMicrotask(() => this.join(context)));
    onCreated('WebSocket', () => this.scene && (this.scene.traffic.hasOtherWrites = true));
  }

  begin(attempt: Attempt | undefined): void {
    if (!attempt) return;
    const { info, typed } = attempt;
    const ask = <T>(question: object): T => this.link.ask({ type: 'network', key: info.testId, typed, question }) as T;
    const terms = ask<Terms | null>({ kind: 'begin' });
    if (!terms) return;
    this.isTrial = terms.isTrial;
    const traffic = new Traffic(attempt);
    const courier = new Courier(attempt, traffic, terms.isTrial ? ask : undefined);
    const fresh = { texts: new Set<string>(), waits: new Map(), slowestMs: 0, wasBusy: false };
    this.scene = { ...terms, ...fresh, attempt, traffic, courier, ask };
    if (!terms.isTrial) return;
    // A loop needs room for a try that fails, and for the pause before the next.
    cutPolling(info, () => this.patience() && 2 * this.patience()!);
    // A body that timed out is still running, and a page that outlives its test keeps what the fault did to it.
    outliveFailure(info, () => info.status === 'timedOut' || this.contexts.size > 0);
  }

  called(call: ApiCall): OnEnd | undefined {
    if (ACTS.test(call.method)) this.scene?.traffic.acted();
    if (IS_NO_WAIT.test(call.name) || IS_NO_WAIT.test(`.${call.method}`)) return undefined;
    this.waiting(call);
    return () => this.waited(call);
  }

  waiting(wait: unknown): void {
    if (this.scene && isOnTestsTime(this.scene.attempt.info)) this.scene.waits.set(wait, now());
  }

  waited(wait: unknown): void {
    const { scene } = this;
    const since = scene?.waits.get(wait);
    if (!scene || since === undefined) return;
    scene.waits.delete(wait);
    scene.slowestMs = Math.max(scene.slowestMs, Math.ceil(now() - since));
  }

  end(): void {
    const { scene } = this;
    this.scene = undefined;
    this.hook.forgetRoutes();
    if (!scene) return;
    const { traffic, courier, slowestMs, wasBusy, texts } = scene;
    const { calls, hasOtherWrites, visitedAtMs } = traffic;
    const seen = { calls, hasOtherWrites, visitedAtMs, texts: [...texts] };
    // A page that outlives its test has had no last look.
    const isUnknown = this.contexts.size > 0;
    scene.ask({ kind: 'end', ...seen, delivered: courier.delivered, slowestMs, wasBusy: wasBusy || isUnknown });
  }

  private patience(): number | undefined {
    const { scene } = this;
    return scene?.patienceMs && isOnTestsTime(scene.attempt.info) ? scene.patienceMs : undefined;
  }

  private join(context: BrowserContext): void {
    this.contexts.add(context);
    context.on('close', () => this.contexts.delete(context));
    context.on('request', (request) => this.scene?.traffic.requested(request));
    context.on('response', (response) => void this.scene?.traffic.responded(response));
    context.on('requestfailed', (request) => this.scene?.traffic.ended(request));
    if (this.isTrial) sendOwn(context, 'addInitScript', { source: `(${track})()` }).catch(() => {});
  }

  private async pass(message: Message): Promise<Params> {
    const { scene } = this;
    const { type, method } = message;
    if (!scene) return message.send();
    if (method === 'close' && (type === 'BrowserContext' || type === 'Page'))
      await this.aside(scene, this.lastLook(scene));
    if (scene.isTrial) return message.send();
    if (LEAVES_THE_PAGE.test(method)) await this.aside(scene, this.read(scene));
    const result = await message.send();
    if (type === 'Frame' && /^(expect|waitForSelector)$/.test(method)) await this.aside(scene, this.read(scene));
    return result;
  }

  /** Our own work is charged neither to the test's time nor to its waits. */
  private async aside({ attempt, waits }: Scene, work: Promise<void>): Promise<void> {
    const [started, lent] = [now(), 10 * TIME_TO_SETTLE_MS];
    const takeBack = lendTime(attempt.info, lent);
    await work;
    takeBack(lent - (now() - started));
    for (const [wait, since] of waits) waits.set(wait, since + now() - started);
  }

  /** A test may end before the calls that its last action made. */
  private async lastLook(scene: Scene): Promise<void> {
    const { traffic, courier, attempt } = scene;
    const activities = await this.inFrames<Activity>(activity, TIMER_HORIZON_MS);
    const isBusy = traffic.pending.size > 0 || activities.some(({ due }) => due > 0);
    scene.wasBusy ||= attempt.raised.length > 0 && isBusy;
    if (attempt.raised.length > 0) return;
    await within(
      TIME_TO_SETTLE_MS,
      Promise.all([...courier.underWay, ...(scene.isTrial ? [] : traffic.pending.values())]),
    );
    if (!scene.isTrial) await this.read(scene);
  }

  /** Which values reach the page is told from its text. */
  private async read({ traffic, texts }: Scene): Promise<void> {
    if (texts.size >= MOST_TEXTS || !traffic.calls.some(({ page, answer }) => page !== null && answer)) return;
    for (const text of await this.inFrames<string>(visibleText, null)) texts.add(text);
  }

  private async inFrames<T>(
    script: (elements: Element[], argument: string) => string,
    argument: unknown,
  ): Promise<T[]> {
    const frames = [...this.contexts].flatMap((context) => context.pages()).flatMap((page) => page.frames());
    const run = (frame: Frame): Promise<T | undefined> =>
      within(TIME_TO_SETTLE_MS, evaluate<T>(frame, 'html', script, argument));
    return (await Promise.all(frames.slice(0, MOST_FRAMES).map(run))).filter((result) => result !== undefined);
  }
}
