// This process's line to the supervisor.
import { type Channel, loadAddon } from './addon';
import type { Message, Settings } from './playwright/messages';

// Taken before a test can replace them.
const { parse, stringify } = JSON;

/** Half of a surrogate pair is valid in JavaScript and not in Rust. JSON.stringify escapes no other surrogate. */
export function encode(message: object): string {
  return stringify(message).replace(/\\(?:\\|ud[89a-f][0-9a-f]{2})/g, (escape) =>
    escape.length > 2 ? '\ufffd' : escape,
  );
}

/** A process that was started early has it before there is a run to connect it to. */
export class Link {
  settings!: Settings;
  address: string | undefined;
  channel: Channel | undefined;
  private readonly waiting: (() => void)[] = [];

  /** Blocks until the supervisor is ready for this process. */
  connect(address: string): void {
    const channel = (this.channel = new (loadAddon().Channel)(address));
    this.address = address;
    this.settings = parse(channel.handshake()) as Settings;
    process.on('exit', () => channel.close());
    for (const act of this.waiting.splice(0)) act();
  }

  whenConnected(act: () => void): void {
    if (this.channel) act();
    else this.waiting.push(act);
  }

  tell(message: Message): void {
    this.channel?.tell(encode(message));
  }

  /** Blocks until the supervisor has dealt with the message. */
  ask(message: Message): unknown {
    return parse(this.channel?.ask(encode(message)) ?? 'null');
  }
}
