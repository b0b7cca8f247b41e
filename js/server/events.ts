// Live events. They are read from the logs, so no viewer is ever in a run's way, and each log is read once for all.
import fs from 'node:fs/promises';
import type http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { begin } from './replies';

const BETWEEN_LOOKS_MS = 300;
/** Each look wakes every viewer, on the cores that the tests need. */
const MORE_FOR_A_VIEWER_MS = 25;
const LONGEST_BETWEEN_LOOKS_MS = 1_500;
const BYTES_A_READ = 1 << 20;

type Viewer = http.ServerResponse;

/** One run's log, as the events that are sent of it. */
class Tail {
  /** Each with the number of the last event that it has been sent. */
  readonly viewers = new Map<Viewer, number>();
  private readonly batches: { last: number; bytes: Buffer }[] = [];
  private position = 0;
  private unfinished = Buffer.alloc(0);
  private hasEnded = false;

  constructor(private readonly file: string) {}

  /** `isGoing` is from before this call, so that nothing written before the end is missed. */
  async read(isGoing: boolean): Promise<void> {
    const handle = await fs.open(this.file).catch(() => undefined);
    try {
      while (handle && this.take(await handle.read(Buffer.allocUnsafe(BYTES_A_READ), 0, BYTES_A_READ, this.position)));
    } finally {
      await handle?.close();
    }
    this.hasEnded = !isGoing;
    for (const viewer of this.viewers.keys()) this.catchUp(viewer);
  }

  private take({ buffer, bytesRead }: { buffer: Buffer; bytesRead: number }): boolean {
    this.position += bytesRead;
    const bytes = Buffer.concat([this.unfinished, buffer.subarray(0, bytesRead)]);
    const end = bytes.lastIndexOf('\n') + 1;
    this.unfinished = bytes.subarray(end);
    // An event's number is that of its line.
    let last = this.batches.at(-1)?.last ?? 0;
    const lines = bytes.toString('latin1', 0, end).split('\n').slice(0, -1);
    const events = lines.map((line) => `id: ${++last}\ndata: ${line}\n\n`).join('');
    if (events) this.batches.push({ last, bytes: Buffer.from(events, 'latin1') });
    return bytesRead > 0;
  }

  /** A slow viewer keeps only its place, and is sent more when it has taken what it was sent. */
  catchUp(viewer: Viewer): void {
    let sent = this.viewers.get(viewer) ?? Infinity;
    for (const { last, bytes } of this.batches.slice(this.batches.findLastIndex((batch) => batch.last <= sent) + 1)) {
      if (viewer.writableNeedDrain) return;
      viewer.write(bytes.subarray(bytes.indexOf(`id: ${sent + 1}\n`)));
      this.viewers.set(viewer, (sent = last));
    }
    if (this.hasEnded && this.viewers.delete(viewer)) viewer.end('event: end\ndata: {}\n\n');
  }
}

export class Events {
  /** Each with the overview that it was last sent. */
  private readonly viewers = new Map<Viewer, string>();
  private readonly tails = new Map<string, Tail>();
  private isLooking = false;
  private wake = new AbortController();

  constructor(private readonly overview: () => Promise<string>) {}

  ofProject(viewer: Viewer): void {
    this.viewers.set(viewer, '');
    this.open(viewer, () => this.viewers.delete(viewer));
  }

  ofRun({ id, file }: { id: string; file: string }, after: number, viewer: Viewer): void {
    const tail = this.tails.get(id) ?? new Tail(file);
    this.tails.set(id, tail);
    tail.viewers.set(viewer, after);
    viewer.on('drain', () => tail.catchUp(viewer));
    this.open(viewer, () => tail.viewers.delete(viewer));
  }

  close(): void {
    this.viewers.clear();
    this.tails.clear();
    this.wake.abort();
  }

  private open(viewer: Viewer, leave: () => void): void {
    if (viewer.destroyed) return leave();
    begin(viewer, 200, 'text/event-stream').once('close', leave).flushHeaders();
    this.wake.abort();
    if (!this.isLooking) void this.keepLooking();
  }

  private async keepLooking(): Promise<void> {
    this.isLooking = true;
    while (this.viewers.size + this.tails.size > 0) {
      const { signal } = (this.wake = new AbortController());
      // What cannot be read now is tried again.
      await this.look().catch(() => {});
      const viewers = [...this.tails.values()].reduce((sum, tail) => sum + tail.viewers.size, 0);
      await sleep(Math.min(BETWEEN_LOOKS_MS + viewers * MORE_FOR_A_VIEWER_MS, LONGEST_BETWEEN_LOOKS_MS), undefined, {
        signal,
      }).catch(() => {});
    }
    this.isLooking = false;
  }

  private async look(): Promise<void> {
    // A run that is asked for during this look may be younger than the overview.
    const [tails, overview] = [[...this.tails], await this.overview()];
    for (const [viewer, sent] of this.viewers) {
      if (sent === overview || viewer.writableNeedDrain) continue;
      viewer.write(`data: ${overview}\n\n`);
      this.viewers.set(viewer, overview);
    }
    const { running } = JSON.parse(overview) as { running: string[] };
    for (const [id, tail] of tails) {
      await tail.read(running.includes(id));
      if (tail.viewers.size === 0) this.tails.delete(id);
    }
  }
}
