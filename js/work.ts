// The calls into the core that a server has going.
import type { Call } from './addon';

/** The work of one client, which may go on after its reply. */
export class Work {
  private readonly going = new Map<Call, Promise<unknown>>();

  add(call: Call, done: Promise<unknown>): void {
    const forget = (): boolean => this.going.delete(call);
    this.going.set(call, done.then(forget, forget));
  }

  async cancel(): Promise<void> {
    for (const call of this.going.keys()) call.stop(false);
    await Promise.all(this.going.values());
  }
}
