// MCP over Streamable HTTP. Up to 2025 the protocol needs sessions to cancel a call, and since then it has none.
import { randomUUID } from 'node:crypto';
import { createMcpHandler, isLegacyRequest, WebStandardStreamableHTTPServerTransport as Transport } from './sdk';
import { Work } from '../work';
import { createServer, MOST_MESSAGE_BYTES } from './server';

/** A client whose stream has closed has this long to open another before it is taken for gone. */
const GRACE_MS = 3_000;
const MOST_SESSIONS = 1_000;
const limit = { maxRequestBodySize: MOST_MESSAGE_BYTES };

interface Session {
  transport: Transport;
  work: Work;
  streams: number;
}

export class Endpoint {
  private readonly sessions = new Map<string, Session>();
  private readonly sessionless = new Work();
  private readonly modern = createMcpHandler(() => createServer(this.sessionless, this.folder), {
    legacy: 'reject',
    ...limit,
  });

  constructor(private readonly folder: string) {}

  readonly fetch = async (request: Request): Promise<Response> => {
    if (!(await isLegacyRequest(request, undefined, limit))) return this.modern.fetch(request);
    const id = request.headers.get('mcp-session-id');
    const session = id === null ? await this.open() : this.sessions.get(id);
    if (!session) {
      const error = { code: -32_001, message: 'There is no such session. Start a new one.' };
      return Response.json({ jsonrpc: '2.0', id: null, error }, { status: 404 });
    }
    if (request.method === 'GET') this.watch(session, request.signal);
    return session.transport.handleRequest(request);
  };

  async close(): Promise<void> {
    const sessions = [...this.sessions.values()];
    await Promise.all([this.sessionless, ...sessions.map(({ work }) => work)].map((work) => work.cancel()));
    await Promise.all([this.modern, ...sessions.map(({ transport }) => transport)].map((it) => it.close()));
  }

  /** It is kept only if its first request is an `initialize`. */
  private async open(): Promise<Session> {
    const transport: Transport = new Transport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => {
        this.sessions.set(id, session);
        if (this.sessions.size > MOST_SESSIONS) void this.sessions.values().next().value?.transport.close();
      },
    });
    const session = { transport, work: new Work(), streams: 0 };
    const server = createServer(session.work, this.folder);
    // oxlint-disable-next-line prefer-add-event-listener -- The SDK's server is no event target.
    server.onclose = () => {
      this.sessions.delete(transport.sessionId ?? '');
      void session.work.cancel();
    };
    await server.connect(transport);
    return session;
  }

  private watch(session: Session, stream: AbortSignal): void {
    session.streams++;
    stream.addEventListener('abort', () => {
      session.streams--;
      setTimeout(() => session.streams === 0 && void session.work.cancel(), GRACE_MS).unref();
    });
  }
}
