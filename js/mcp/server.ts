// Joins the SDK's server to the core, which lists the tools and words every reply.
import {
  type CallToolResult,
  type ListResourcesResult,
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  ResourceNotFoundError,
  type ResourceTemplateType,
  Server,
  type ServerContext,
  type Tool,
} from './sdk';
import { loadAddon, type Problem, startCall } from '../addon';
import type { Work } from '../work';

export const MOST_MESSAGE_BYTES = 4 << 20;

const { version, instructions, tools, resourceTemplates } = JSON.parse(loadAddon().tools()) as {
  version: string;
  instructions: string;
  tools: Tool[];
  resourceTemplates: ResourceTemplateType[];
};

function callTool(
  name: string,
  input: object,
  { mcpReq, http }: ServerContext,
  work: Work,
  folder: string,
): Promise<CallToolResult> {
  if (!tools.some((tool) => tool.name === name)) {
    const message = `There is no tool ${JSON.stringify(name.slice(0, 100))}.`;
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
  }
  const call = startCall(folder);
  const replied = new AbortController();
  // A reply that was cut off cannot be resumed, so a lost connection cancels too.
  for (const signal of [mcpReq.signal, http?.req?.signal]) {
    if (signal?.aborted) call.stop(false);
    signal?.addEventListener('abort', () => call.stop(false), { signal: replied.signal });
  }
  const progressToken = mcpReq._meta?.progressToken;
  let progress = 0;
  return new Promise((resolve, reject) => {
    const hear = (json: string): void => {
      const event = JSON.parse(json) as { progress: string } | { reply: CallToolResult };
      if ('reply' in event) {
        replied.abort();
        resolve(event.reply);
      } else if (progressToken !== undefined && !replied.signal.aborted) {
        const params = { progressToken, progress: ++progress, message: event.progress };
        mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
      }
    };
    work.add(call, call.tool(name, JSON.stringify(input), hear).catch(reject));
  });
}

async function resource<T>(folder: string, uri?: string): Promise<T> {
  const found = JSON.parse(await startCall(folder).resource(uri)) as T & { error?: Problem };
  if (!found.error) return found;
  const message = `${found.error.message} ${found.error.help}`.slice(0, 1_000);
  throw uri === undefined ? new Error(message) : new ResourceNotFoundError(uri.slice(0, 1_000), message);
}

export function createServer(work: Work, folder = process.cwd()): Server {
  const server = new Server(
    { name: 'truegreen', version },
    { capabilities: { tools: {}, resources: {} }, instructions },
  );
  server.setRequestHandler('tools/list', () => ({ tools }));
  server.setRequestHandler('tools/call', ({ params }, context) =>
    callTool(params.name, params.arguments ?? {}, context, work, folder),
  );
  server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates }));
  server.setRequestHandler('resources/list', () => resource<ListResourcesResult>(folder));
  server.setRequestHandler('resources/read', ({ params }) => resource<ReadResourceResult>(folder, params.uri));
  return server;
}
