// The one HTTP server. It listens on loopback, and tells nothing of a project to a caller without its token.
import { createHash, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { toNodeHandler } from '../mcp/sdk';
import { TruegreenError } from '../addon';
import { Endpoint } from '../mcp/endpoint';
import { MOST_MESSAGE_BYTES } from '../mcp/server';
import { INSTANCE_HEADER, type Project } from './command';
import { Refusal, refuse, send } from './replies';
import { OPENAPI, Rest } from './rest';
import { sendAsset, sendPanel } from './shell';

interface Options {
  port: number;
  projects: Project[];
  token: string;
  instance: string;
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** A browser can send no header with a page that it opens. */
const IS_A_PAGE = /^\/(docs|api\/runs\/[^/]+\/report)?$/;

function addressOf({ headers: { host = '', origin }, url = '' }: http.IncomingMessage): URL {
  // Another name may be one that a web page has pointed at this machine.
  if (!/^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i.test(host))
    throw new Refusal(403, 'The Host must be a loopback address.');
  if (origin !== undefined && origin !== `http://${host}`)
    throw new Refusal(403, 'Requests from other origins are refused.');
  if (!url.startsWith('/')) throw new Refusal(400, 'The request names no path.');
  return new URL(`http://127.0.0.1${url}`);
}

export async function listen({
  port,
  projects,
  token,
  instance,
}: Options): Promise<{ port: number; close(): Promise<void> }> {
  const served = projects.map((project) => {
    const endpoint = new Endpoint(project.folder);
    const mcp = toNodeHandler(endpoint, { maxRequestBodySize: MOST_MESSAGE_BYTES });
    return { name: project.name, endpoint, mcp, rest: new Rest(project.folder, projects) };
  });

  async function answer(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const { pathname, searchParams } = addressOf(request);
    const isRead = request.method === 'GET';
    if (isRead && sendAsset(pathname, response)) return;
    const inAddress = isRead && IS_A_PAGE.test(pathname) ? searchParams.get('token') : null;
    const given = inAddress ?? /^bearer +(.*)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '';
    const hasToken = timingSafeEqual(digest(given), digest(token));
    // The page holds nothing. It asks for the token, unless its tab still has it.
    if (isRead && (pathname === '/' || pathname === '/docs')) return sendPanel(hasToken ? 200 : 401, response);
    if (!hasToken)
      throw new Refusal(401, 'Send the token that `truegreen serve` printed, as `Authorization: Bearer TOKEN`.');
    if (Number(request.headers['content-length']) > MOST_MESSAGE_BYTES) throw Refusal.ofSize();
    if (isRead && pathname === '/openapi.json') return send(response, 200, OPENAPI);
    const project = served.find(({ name }) => name === (searchParams.get('project') ?? name));
    if (!project) throw new Refusal(404, 'No project of that name is served. /api/projects lists them.');
    await (pathname === '/mcp' ? project.mcp(request, response) : project.rest.answer(pathname, request, response));
  }

  const server = http.createServer((request, response) => {
    response.setHeader(INSTANCE_HEADER, instance);
    answer(request, response).catch((error: Error) => refuse(error, request, response));
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: Error) => {
    const message = `Port ${port} cannot be listened on: ${error.message}.`;
    throw new TruegreenError({
      code: 'port-in-use',
      message,
      help: 'Name another with `--port`. 0 takes any that is free.',
    });
  });
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      server.close();
      await Promise.all(served.flatMap(({ endpoint, rest }) => [endpoint.close(), rest.close()]));
      server.closeAllConnections();
    },
  };
}
