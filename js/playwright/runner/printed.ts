// Keeps the start and the end of what was printed, so that a flood costs no memory.
import type { Printed } from '../messages';

const KEPT_AT_EACH_END = 32 * 1024;

export class Printout {
  private head = '';
  private tail = '';
  private omitted = 0;

  add(chunk: string | Buffer): void {
    const text = String(chunk);
    const room = KEPT_AT_EACH_END - this.head.length;
    this.head += text.slice(0, room);
    this.tail += text.slice(room);
    if (this.tail.length > 4 * KEPT_AT_EACH_END) this.cutTail();
  }

  private cutTail(): void {
    this.omitted += Math.max(0, this.tail.length - KEPT_AT_EACH_END);
    this.tail = this.tail.slice(-KEPT_AT_EACH_END);
  }

  finish(): Printed {
    this.cutTail();
    if (this.omitted === 0) return { text: this.head + this.tail, omitted: 0 };
    // The words at the cut go too: half a secret would not be recognised as one.
    const head = this.head.slice(0, -256) + this.head.slice(-256).replace(/\S*$/, '');
    const tail = this.tail.slice(0, 256).replace(/^\S*/, '') + this.tail.slice(256);
    const omitted = this.omitted + this.head.length - head.length + this.tail.length - tail.length;
    return { text: `${head}\n[…]\n${tail}`, omitted };
  }
}
