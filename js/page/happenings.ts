// What an action causes, heard from inside the page, for drivers that tell nothing of the network.
import { type Happening, ofRequest } from './requests';

/** Where the record waits while one document gives way to the next. It is taken out at the next call. */
const CARRIED = 'truegreen.happenings';
const MOST_HAPPENINGS = 200;

export class Happenings {
  pending = 0;
  private log: Happening[] | undefined;
  private carried: Happening[] | undefined;
  private isWatching = false;

  begin(): void {
    this.watch();
    [this.log, this.carried] = [[], undefined];
  }

  since(address: string, isLast: boolean): Happening[] {
    this.carried ??= this.takeCarried();
    const all = [...(this.log ?? this.carried ?? [])];
    if (!this.log || location.href !== address)
      all.push({ method: 'NAVIGATE', url: location.href, operation: '', choices: [] });
    if (isLast) [this.log, this.carried] = [undefined, undefined];
    return all;
  }

  watch(): void {
    if (this.isWatching) return;
    this.isWatching = true;
    const opened = new WeakMap<object, unknown[]>();
    const around = <T extends Function>(original: T, apply: (self: any, args: any[]) => unknown): T =>
      new Proxy(original, { apply: (_, self, args) => apply(self, args) });
    const [{ open, send }, plainFetch] = [XMLHttpRequest.prototype, window.fetch];
    window.fetch = around(plainFetch, (_, args) => {
      const [target, options] = args as [Request | string, RequestInit?];
      const request = target instanceof Request ? target : { method: 'GET', url: String(target) };
      const ended = this.sent(options?.method ?? request.method, request.url, options?.body);
      return (Reflect.apply(plainFetch, window, args) as Promise<Response>).then(
        (response) => (ended(response.status), response),
        (error: unknown) => (ended(), Promise.reject(error)),
      );
    });
    XMLHttpRequest.prototype.open = around(
      open,
      (self, args) => (opened.set(self, args), Reflect.apply(open, self, args)),
    );
    XMLHttpRequest.prototype.send = around(send, (self: XMLHttpRequest, args) => {
      const [method = 'GET', url = ''] = opened.get(self) ?? [];
      const ended = this.sent(String(method), String(url), args[0]);
      self.addEventListener('loadend', () => ended(self.status || undefined), { once: true });
      return Reflect.apply(send, self, args);
    });
    addEventListener('submit', ({ target, defaultPrevented }) => {
      const form = target as HTMLFormElement;
      if (!defaultPrevented && form.getAttribute('method')?.toUpperCase() === 'POST')
        this.sent('POST', form.getAttribute('action') ?? '', '')();
    });
    addEventListener('error', ({ filename, message }) => {
      if (filename?.startsWith('http'))
        this.note({
          method: 'THROW',
          url: filename,
          operation: message.replace(/^Uncaught \w*Error: /, '').slice(0, 200),
          choices: [],
        });
    });
    addEventListener('pagehide', () => {
      if (this.log?.length) this.storage()?.setItem(CARRIED, JSON.stringify(this.log));
    });
  }

  private sent(method: string, url: string, body: unknown): (status?: number) => void {
    const text = typeof body === 'string' || body instanceof URLSearchParams ? String(body) : '';
    const whole = Object.assign(document.createElement('a'), { href: url }).href;
    const happening = ofRequest(method.toUpperCase(), whole, text);
    this.note(happening);
    this.pending++;
    return (status) => void ((happening.status = status), this.pending--);
  }

  private note(happening: Happening): void {
    if (this.log && this.log.length < MOST_HAPPENINGS) this.log.push(happening);
  }

  private takeCarried(): Happening[] | undefined {
    const text = this.storage()?.getItem(CARRIED);
    this.storage()?.removeItem(CARRIED);
    return text ? (JSON.parse(text) as Happening[]) : undefined;
  }

  private storage(): Storage | undefined {
    try {
      return sessionStorage;
    } catch {
      return undefined;
    }
  }
}
