// One project's REST routes. The core answers them, and its OpenAPI document says which there are.
import fs from 'node:fs';
import type http from 'node:http';
import path from 'node:path';
import { loadAddon, packageFolder, startCall } from '../addon';
import { MOST_MESSAGE_BYTES } from '../mcp/server';
import { encode } from '../link';
import { Work } from '../work';
import type { Project } from './command';
import { Events } from './events';
import { Refusal, send } from './replies';

export const OPENAPI = loadAddon().openapi();

const ROUTES = Object.entries(
  (JSON.parse(OPENAPI) as { paths: Record<string, Record<string, { operationId: string }>> }).paths,
).flatMap(([template, methods]) =>
  Object.entries(methods).map(([method, { operationId: id }]) => ({
    id,
    method: method.toUpperCase(),
    pattern: new RegExp(`^${template.replace('{run}', '([^/]+)')}$`),
  })),
);

interface Reply {
  status: number;
  body: string;
}

async function inputOf(request: http.IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MOST_MESSAGE_BYTES) throw Refusal.ofSize();
    chunks.push(chunk);
  }
  try {
    const input: unknown = JSON.parse(Buffer.concat(chunks).toString().trim() || '{}');
    // No operation takes more than lists of text, and the core's own reader has a limit on depth.
    const isFlat = (it: unknown): boolean => typeof it !== 'object' || it === null;
    const fits = (it: unknown): boolean => isFlat(it) || (Array.isArray(it) && it.every(isFlat));
    if (input?.constructor === Object && Object.values(input).every(fits)) return encode(input);
  } catch {}
  throw new Refusal(400, 'The body must be a JSON object of plain values and lists.');
}

export class Rest {
  private readonly work = new Work();
  private readonly events = new Events(async () => (await this.call('/live', '{}')).body);

  constructor(
    private readonly folder: string,
    private readonly projects: Project[],
  ) {}

  async answer(pathname: string, request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const route = ROUTES.find(({ pattern }) => pattern.test(pathname));
    if (!route) throw new Refusal(404, 'Nothing is served at that path.');
    if (route.method !== request.method) {
      response.setHeader('allow', route.method);
      throw new Refusal(405, `That path takes ${route.method}.`);
    }
    const { id, method, pattern } = route;
    if (id === 'projects') return send(response, 200, JSON.stringify(this.projects));
    if (id === 'caseSchema')
      return send(response, 200, fs.readFileSync(path.join(packageFolder, 'schemas/case-file.json')));
    if (id === 'liveEvents') return this.events.ofProject(response);

    const run = pattern.exec(pathname)![1];
    const after = request.headers['last-event-id'] ?? '0';
    if (id === 'runEvents' && !/^\d+$/.test(String(after)))
      throw new Refusal(400, "Last-Event-ID takes an event's number.");
    const { status, body } = await (method === 'POST' && run === undefined
      ? this.call(id, await inputOf(request), response)
      : this.call(id === 'runEvents' ? '/log' : `/${id}`, encode({ run }), response));
    if (status === 200 && id === 'runEvents') this.events.ofRun(JSON.parse(body), Number(after), response);
    else send(response, status, body, status === 200 && id === 'report' ? 'text/html; charset=utf-8' : undefined);
  }

  async close(): Promise<void> {
    await this.work.cancel();
    this.events.close();
  }

  /** A caller that goes away before its reply cancels the work. */
  private call(route: string, input: string, response?: http.ServerResponse): Promise<Reply> {
    const call = startCall(this.folder);
    const cancel = (): boolean => call.stop(false);
    response?.once('close', cancel);
    return new Promise((resolve, reject) => {
      const hear = (reply: string): void => (response?.off('close', cancel), resolve(JSON.parse(reply) as Reply));
      this.work.add(call, call.rest(route, input, hear).catch(reject));
    });
  }
}
