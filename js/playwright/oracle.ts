// Reads what the server holds, with the login that the page has.
import type { APIResponse, Page, Request } from '@playwright/test';
import { sleep } from '../time';

const PAUSES_AFTER_AN_ERROR_MS = [100, 250, 500];
const MOST_REDIRECTS = 5;

class OracleError extends Error {
  override readonly name = 'OracleError';
}

/** RFC 6901. Undefined where it leads to nothing. */
function pointedAt(value: unknown, pointer: string): unknown {
  const step = (holder: unknown, token: string): unknown => {
    const key = token.replaceAll('~1', '/').replaceAll('~0', '~');
    return holder instanceof Object && Object.hasOwn(holder, key) ? holder[key as never] : undefined;
  };
  return pointer.split('/').slice(1).reduce(step, value);
}

async function contentOf(response: APIResponse): Promise<unknown> {
  const [status, type] = [response.status(), response.headers()['content-type'] ?? ''];
  const { pathname } = new URL(response.url());
  if (status === 404 || status === 410) return null;
  // An error is no value, or `.not` would pass on it.
  if (!response.ok()) {
    const help = status === 401 || status === 403 ? ' Sign in on the page first, or read with a function.' : '';
    throw new OracleError(`GET ${pathname} answered ${status}.${help}`);
  }
  const text = await response.text();
  try {
    return text === '' ? null : JSON.parse(text);
  } catch {
    if (!/html|json/.test(type)) return text;
    throw new OracleError(`GET ${pathname} answered with no JSON. Check the address, and that the page is signed in.`);
  }
}

export class Reader {
  /** The latest `Authorization` that the app sent to each origin. Cookies come with the context. */
  private readonly logins = new Map<string, string>();
  private readonly heard = new Map<Page, Promise<void>>();

  constructor(private readonly baseURL: string | undefined) {}

  /** From now on, and as far back as the page remembers. */
  listenTo(page: Page): Promise<void> {
    const hear = (request: Request, isLatest: boolean): void => {
      const { authorization } = request.headers();
      const origin = authorization && new URL(request.url()).origin;
      if (origin && (isLatest || !this.logins.has(origin))) this.logins.set(origin, authorization);
    };
    const begin = async (): Promise<void> => {
      page.on('request', (request) => hear(request, true));
      const earlier = page.url() === 'about:blank' ? [] : await page.requests().catch(() => []);
      earlier.reverse().forEach((request) => hear(request, false));
    };
    if (!this.heard.has(page)) this.heard.set(page, begin());
    return this.heard.get(page)!;
  }

  /** The function that reads it once. */
  of(source: string | (() => unknown), page: Page, pointer: string): () => Promise<unknown> {
    if (typeof source !== 'string' && typeof source !== 'function')
      throw new OracleError('It takes an address or a function. A value could not be read again.');
    if (!/^(\/|$)/.test(pointer)) throw new OracleError(`A pointer starts with a slash, as in "/${pointer}".`);
    return async () => {
      const value = await (typeof source === 'string' ? this.read(page, source) : source());
      return value === null ? null : pointedAt(value, pointer);
    };
  }

  private async read(page: Page, address: string): Promise<unknown> {
    const base = this.baseURL ?? page.url();
    if (!URL.canParse(address, base))
      throw new OracleError(`${address} is no address. Set \`baseURL\`, or open a page of the app first.`);
    await this.listenTo(page);
    for (const pause of PAUSES_AFTER_AN_ERROR_MS) {
      try {
        return await this.readOnce(page, new URL(address, base));
      } catch {
        await sleep(pause);
      }
    }
    return this.readOnce(page, new URL(address, base));
  }

  /** Each hop gets the login of its own origin. */
  private async readOnce(page: Page, url: URL, redirects = 0): Promise<unknown> {
    const authorization = this.logins.get(url.origin);
    const headers = { accept: 'application/json', ...(authorization && { authorization }) };
    const response = await page.request.get(url.href, { headers, maxRedirects: 0 });
    const { location } = response.headers();
    const goesOn = location && response.status() >= 300 && response.status() < 400 && redirects < MOST_REDIRECTS;
    return goesOn ? this.readOnce(page, new URL(location, url), redirects + 1) : contentOf(response);
  }
}
