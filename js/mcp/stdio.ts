// MCP on standard input and output. The SDK passes over a malformed line in silence, and closes on a long one.
import { PassThrough } from 'node:stream';
import { parseJSONRPCMessage, ProtocolErrorCode, serveStdio, StdioServerTransport } from './sdk';
import { Work } from '../work';
import { createServer, MOST_MESSAGE_BYTES } from './server';

function refuse(id: unknown, code: number, message: string): void {
  const isAnId = typeof id === 'number' || (typeof id === 'string' && id.length <= 200);
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id: isAnId ? id : null, error: { code, message } })}\n`);
}

/** Answers a line that is no message, and says whether it is one. */
function isMessage(line: string): boolean {
  let value: { id?: unknown } | null | undefined;
  try {
    value = JSON.parse(line) as typeof value;
    parseJSONRPCMessage(value);
    return true;
  } catch {
    if (value === undefined) refuse(null, ProtocolErrorCode.ParseError, 'This line is not JSON.');
    else refuse(value?.id, ProtocolErrorCode.InvalidRequest, 'This is not a JSON-RPC 2.0 message.');
    return false;
  }
}

/** Clients write the id first or last, so the ends of a line that is too long to keep are enough to find it. */
function idAtEitherEnd(start: string, end: string): unknown {
  const found =
    /^\s*\{(?:\s*"\w+"\s*:\s*"[^"\\]*"\s*,)*\s*"id"\s*:\s*(\d+|"[\w-]*")/.exec(start) ??
    /"id"\s*:\s*(\d+|"[\w-]*")(?:\s*,\s*"\w+"\s*:\s*"[^"\\]*")*\s*\}\s*$/.exec(end);
  return found?.[1]?.startsWith('"') ? found[1].slice(1, -1) : found && Number(found[1]);
}

/** The lines of standard input that are messages. */
function messages(): PassThrough {
  const ENDS = 200;
  const passed = new PassThrough();
  let [line, bytes] = ['', 0];
  process.stdin.setEncoding('utf8').on('data', (chunk: string) => {
    for (const [position, piece] of chunk.split('\n').entries()) {
      if (position > 0) {
        if (bytes > MOST_MESSAGE_BYTES) {
          const id = idAtEitherEnd(line.slice(0, ENDS), line.slice(-ENDS));
          refuse(id, ProtocolErrorCode.InvalidRequest, `A message may have at most ${MOST_MESSAGE_BYTES} bytes.`);
        } else if (line.trim() && isMessage(line.trim())) passed.write(`${line.trim()}\n`);
        [line, bytes] = ['', 0];
      }
      line += piece;
      bytes += Buffer.byteLength(piece);
      if (bytes > MOST_MESSAGE_BYTES) line = line.slice(0, ENDS) + line.slice(-ENDS);
    }
  });
  return passed;
}

export async function serveOnStdio(signalled: Promise<void>): Promise<void> {
  const work = new Work();
  const gone = new Promise((resolve) => {
    process.stdin.on('end', resolve).on('error', resolve);
    process.stdout.on('error', resolve);
  });
  const connection = serveStdio(() => createServer(work), { transport: new StdioServerTransport(messages()) });
  await Promise.race([gone, signalled]);
  await work.cancel();
  // What was asked just before the end of a piped input is still answered.
  await new Promise((resolve) => setTimeout(resolve, 20));
  await connection.close();
  process.stdin.destroy();
}
