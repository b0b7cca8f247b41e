// Asks the core what becomes of each call of one attempt, and carries that out.
import type { Request } from '@playwright/test';
import type { Arrival, DirectCall, Header, Judge, Leaving, Ruling } from '../internals/network';
import type { Attempt } from '../worker/attempt';
import { type Call, hear, isCall, type Traffic } from './traffic';

type Order =
  | { do: 'pass' | 'abort' | 'hold' | 'relay' }
  | { do: 'answer'; status: number; headers: Header[]; body: string };

export class Courier implements Judge {
  /** How often the fault was handed to the page or the test. */
  delivered = 0;
  /** Answers that are being fetched to be changed. */
  readonly underWay = new Set<Promise<unknown>>();
  private readonly askedServer = new WeakSet<Call>();

  /** Without `ask`, it only listens. */
  constructor(
    private readonly attempt: Attempt,
    private readonly traffic: Traffic,
    private readonly ask: (<T>(question: object) => T) | undefined,
  ) {}

  async rule({ sent, way, relay }: Leaving): Promise<Ruling> {
    if ('resourceType' in sent && !isCall(sent)) return 'pass';
    const call = this.traffic.callOf(sent);
    if (way === 'route-fetch') this.askedServer.add(call);
    if (way === 'mock') call.isMocked = !this.askedServer.has(call);
    if (!this.ask) return 'pass';

    const order = this.ask<Order>({ kind: 'leaving', call, way });
    if (order.do === 'pass') return 'pass';
    if (order.do === 'relay') return this.track(this.changed(call, relay));
    this.deliver();
    if (order.do === 'answer') return { ...order, body: Buffer.from(order.body) };
    if (order.do === 'hold') {
      if ('resourceType' in sent) this.traffic.ended(sent);
      if (call.canBeRelayed) void this.track(relay().catch(() => {}));
    }
    return order.do;
  }

  arrived(sent: DirectCall, arrival: Arrival): Promise<void> {
    return this.traffic.arrived(this.traffic.callOf(sent), arrival);
  }

  refusedByRoute(request: Request): void {
    if (isCall(request)) this.traffic.callOf(request).isMocked = true;
  }

  /** What comes after a failure did not cause it. */
  private deliver(): void {
    if (this.attempt.raised.length === 0) this.delivered++;
  }

  private async changed(call: Call, relay: Leaving['relay']): Promise<Ruling> {
    const arrival = await relay().catch(() => undefined);
    const bytes = await arrival?.read().catch(() => undefined);
    if (!arrival || !bytes) return 'pass';
    const answer = await hear({ ...arrival, read: async () => bytes }, () => {});
    const body = this.ask!<string | null>({ kind: 'arrived', call: { ...call, answer } });
    if (body !== null) this.deliver();
    return { ...arrival, body: body === null ? bytes : Buffer.from(body) };
  }

  private track<T>(work: Promise<T>): Promise<T> {
    this.underWay.add(work);
    return work.finally(() => this.underWay.delete(work));
  }
}
