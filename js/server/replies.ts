// What the server sends, and how it refuses.
import type http from 'node:http';
import { MOST_MESSAGE_BYTES } from '../mcp/server';

const CODES: Record<number, string> = {
  401: 'no-token',
  403: 'forbidden',
  404: 'not-found',
  413: 'too-large',
  500: 'internal',
};

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }

  static ofSize(): Refusal {
    return new Refusal(413, `The message is larger than the limit of ${MOST_MESSAGE_BYTES} bytes.`);
  }
}

export function begin(response: http.ServerResponse, status: number, type: string): http.ServerResponse {
  return response.writeHead(status, {
    'content-type': type,
    'cache-control': 'no-store',
    'referrer-policy': 'no-referrer',
    'x-content-type-options': 'nosniff',
    'x-frame-options': 'SAMEORIGIN',
    ...(status === 401 && { 'www-authenticate': 'Bearer' }),
  });
}

export function send(
  response: http.ServerResponse,
  status: number,
  body: string | Buffer,
  type = 'application/json',
): void {
  begin(response, status, type).end(body);
}

export function refuse(cause: Error, request: http.IncomingMessage, response: http.ServerResponse): void {
  if (response.headersSent) return void response.destroy();
  const [status, { message }] = [cause instanceof Refusal ? cause.status : 500, cause];
  const help = status === 500 ? 'Please report this as a bug.' : '/docs describes what is served.';
  const body =
    request.url?.split('?')[0] === '/mcp'
      ? { jsonrpc: '2.0', id: null, error: { code: -32_000, message } }
      : { schema: 'truegreen.error/1', error: { code: CODES[status] ?? 'bad-argument', message, help } };
  const end = (): void => send(response, status, JSON.stringify(body));
  // A client that is cut off while it still writes sees a broken pipe, and never the answer.
  if (status === 413 && !request.readableEnded) request.resume().once('end', end);
  else end();
}
