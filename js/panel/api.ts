// The panel's line to its server.
import type { Location } from '../report/data';

export interface Problem {
  code: string;
  message: string;
  help: string;
  location?: Location;
}

export interface Project {
  name: string;
  root: string;
}

export class Refused extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

const TOKEN = 'truegreen-token';
const BETWEEN_TRIES_MS = 1_000;

export const keepToken = (token: string): void => sessionStorage.setItem(TOKEN, token);

const address = new URL(location.href);
const given = address.searchParams.get('token');
// It is kept for this tab alone, and out of the address bar. A cookie would go to every port of this machine.
if (given) keepToken(given);
address.searchParams.delete('token');
if (address.pathname === '/docs') Object.assign(address, { pathname: '/', hash: '#/api' });
history.replaceState(null, '', address);

export const projectName = address.searchParams.get('project');

function urlOf(path: string, more: Record<string, string> = {}): string {
  return `${path}?${new URLSearchParams({ ...(projectName && { project: projectName }), ...more })}`;
}

/** For a frame, which can send no header. */
export const pageOf = (path: string): string => urlOf(path, { token: sessionStorage.getItem(TOKEN) ?? '' });

async function request(path: string, init: RequestInit): Promise<Response> {
  const headers = { ...init.headers, authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` };
  const response = await fetch(urlOf(path), { ...init, headers }).catch(() => {
    throw new Refused({
      code: 'no-server',
      message: 'The server does not answer.',
      help: 'Start it with `truegreen serve`.',
    });
  });
  if (!response.ok) throw new Refused(((await response.json()) as { error: Problem }).error);
  return response;
}

export const get = async <T>(path: string): Promise<T> => (await request(path, {})).json() as Promise<T>;

export const post = async <T>(path: string, input: object = {}): Promise<T> =>
  (await request(`/api/${path}`, { method: 'POST', body: JSON.stringify(input) })).json() as Promise<T>;

/** Resolves when the tab is next shown, or next hidden. */
const turnsTo = (state: DocumentVisibilityState, signal: AbortSignal): Promise<void> =>
  new Promise((resolve) => {
    const look = (): unknown => document.visibilityState === state && resolve();
    document.addEventListener('visibilitychange', look, { signal });
    look();
  });

/**
 * Hears a stream's events in batches, until its end. It goes on where it left off after a break, and lets go while the
 * tab is hidden, since a browser has only six connections to a server.
 */
export async function follow<T>(
  path: string,
  signal: AbortSignal,
  hear: (events: T[]) => void,
  isUp?: (up: boolean) => void,
): Promise<void> {
  for (let last = '0'; !signal.aborted;) {
    await turnsTo('visible', signal);
    const own = new AbortController();
    void turnsTo('hidden', own.signal).then(() => own.abort());
    try {
      const response = await request(path, {
        headers: { 'last-event-id': last },
        signal: AbortSignal.any([signal, own.signal]),
      });
      const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
      isUp?.(true);
      for (let rest = '', read; !(read = await reader.read()).done;) {
        const blocks = (rest + read.value).split('\n\n');
        rest = blocks.pop()!;
        const hasEnded = blocks.at(-1)?.startsWith('event: end') && blocks.pop();
        last = /^id: (\d+)/.exec(blocks.at(-1) ?? '')?.[1] ?? last;
        hear(blocks.map((block) => JSON.parse(block.slice(block.indexOf('data: ') + 6)) as T));
        if (hasEnded) return;
      }
    } catch (error) {
      if (error instanceof Refused && error.problem.code !== 'no-server') throw error;
    } finally {
      if (!own.signal.aborted && !signal.aborted) isUp?.(false);
      own.abort();
    }
    await new Promise((resolve) => setTimeout(resolve, BETWEEN_TRIES_MS));
  }
}
