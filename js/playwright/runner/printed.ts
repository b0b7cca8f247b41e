// Keeps the start and the end of what was printed, so that a flood costs no memory.
import { StringDecoder } from 'node:string_decoder';
import type { Printed } from '../messages';

/** The redactor takes 4,096 of these off at the cut. */
const KEPT_AT_EACH_END = 36 * 1024;

export type Stream = 'stdout' | 'stderr';

/** Gives a stream back in whole lines, so that neither a chunk's end nor the other stream splits a secret. */
export class Lines {
  private readonly decoder = new StringDecoder();
  private unfinished = '';

  take(chunk: string | Buffer): string {
    const text = typeof chunk === 'string' ? chunk : this.decoder.write(chunk);
    const isTooLong = this.unfinished.length + text.length > 4 * KEPT_AT_EACH_END;
    const end = isTooLong ? text.length : text.lastIndexOf('\n') + 1;
    if (end === 0) {
      this.unfinished += text;
      return '';
    }
    const lines = this.unfinished + text.slice(0, end);
    this.unfinished = text.slice(end);
    return lines;
  }

  rest(): string {
    const rest = this.unfinished + this.decoder.end();
    this.unfinished = '';
    return rest;
  }
}

export class Printout {
  private readonly streams = { stdout: new Lines(), stderr: new Lines() };
  private head = '';
  private tail = '';
  private omitted = 0;

  add(stream: Stream, chunk: string | Buffer): void {
    this.keep(this.streams[stream].take(chunk));
  }

  private keep(text: string): void {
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
    this.keep(this.streams.stdout.rest() + this.streams.stderr.rest());
    this.cutTail();
    if (this.omitted === 0) return { text: this.head + this.tail, omitted: 0 };
    return { text: this.head, tail: this.tail, omitted: this.omitted };
  }
}
