// `serve`: in the foreground or the background, and finding one that runs.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import readline from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Problem, TruegreenError } from '../addon';

export interface Project {
  name: string;
  folder: string;
  root: string;
}

export interface Serving {
  port: number;
  mode: 'foreground' | 'detach' | 'status' | 'stop';
  projects: Project[];
  file: string;
}

/** What a running server leaves in the store. Its token is null where it is the one in TRUEGREEN_TOKEN. */
interface Running {
  pid: number;
  port: number;
  instance: string;
  token: string | null;
  projects: Project[];
}

export const INSTANCE_HEADER = 'truegreen-instance';
const SHORTEST_TOKEN = 16;
const TIME_TO_STOP_MS = 30_000;

function read(file: string): Running | undefined {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8')) as Running;
  } catch {
    return undefined;
  }
}

/** The file may outlive its server, and its port and process id may be another's by now. */
async function find(file: string): Promise<Running | undefined> {
  const running = read(file);
  try {
    const request = http.get({
      host: '127.0.0.1',
      port: running!.port,
      agent: false,
      signal: AbortSignal.timeout(5_000),
    });
    const [response] = (await once(request, 'response')) as [http.IncomingMessage];
    return response.destroy().headers[INSTANCE_HEADER] === running!.instance ? running : undefined;
  } catch {
    return undefined;
  }
}

function show(
  running: Running | undefined,
  wantsJson: boolean,
  otherwise = 'No server is running for this project.',
): void {
  const origin = `http://127.0.0.1:${running?.port}`;
  const panel = `${origin}/${running?.token ? `?token=${running.token}` : ''}`;
  if (wantsJson) {
    const { pid, token = null, projects } = running ?? {};
    const where = running ? { url: `${origin}/mcp`, panel, api: `${origin}/api`, pid, projects } : { url: null };
    return console.log(JSON.stringify({ schema: 'truegreen.serve/1', running: !!running, token, ...where }));
  }
  if (!running) return console.log(`truegreen: ${otherwise}`);
  console.log(`truegreen: Serving ${running.projects.map(({ name }) => name).join(', ')}.
  panel  ${panel}
  REST   ${origin}/api, described at ${origin}/docs
  MCP    ${origin}/mcp
  token  Authorization: Bearer ${running.token ?? '$TRUEGREEN_TOKEN'}`);
}

async function inForeground(
  { port, projects, file }: Serving,
  wantsJson: boolean,
  signalled: Promise<void>,
): Promise<void> {
  const given = process.env.TRUEGREEN_TOKEN?.trim() || undefined;
  if (given !== undefined && given.length < SHORTEST_TOKEN) {
    const message = `TRUEGREEN_TOKEN has fewer than ${SHORTEST_TOKEN} characters.`;
    throw new TruegreenError({ code: 'bad-argument', message, help: 'Set a longer one, or none to have one made.' });
  }
  const [token, instance] = [given ?? randomBytes(24).toString('base64url'), randomBytes(8).toString('hex')];
  const server = await (require('./http') as typeof import('./http')).listen({ port, projects, token, instance });
  const running = { pid: process.pid, port: server.port, instance, token: given ? null : token, projects };
  try {
    fs.writeFileSync(`${file}.${instance}`, JSON.stringify(running), { mode: 0o600 });
    fs.renameSync(`${file}.${instance}`, file);
  } catch {
    console.error(`truegreen: ${file} cannot be written, so --status and --stop will not find this server.`);
  }
  show(running, wantsJson);
  await signalled;
  await server.close();
  if (read(file)?.instance === instance) fs.rmSync(file, { force: true });
}

async function detach({ port, projects, file }: Serving): Promise<Running> {
  const before = await find(file);
  if (before && projects.every(({ folder }) => before.projects.some((it) => it.folder === folder))) return before;
  if (before) {
    const message = `A server for other folders is running on port ${before.port}.`;
    throw new TruegreenError({ code: 'port-in-use', message, help: 'Stop it first, with `truegreen serve --stop`.' });
  }
  const words = ['serve', '--format', 'json', '--port', String(port), ...projects.map(({ folder }) => folder)];
  const child = spawn(process.execPath, [process.argv[1]!, ...words], {
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const { value: line } = await readline.createInterface(child.stdout)[Symbol.asyncIterator]().next();
  child.stdout.destroy();
  child.unref();
  const [{ error }, running] = [JSON.parse(line ?? '{}') as { error?: Problem }, read(file)];
  if (running && running.pid === child.pid) return running;
  child.kill();
  const message = 'The background server did not come up.';
  throw new TruegreenError(error ?? { code: 'detach-failed', message, help: 'Run without `--detach` to see why.' });
}

/** False if that process is gone. */
function signal(pid: number, name: 'SIGKILL' | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

async function stop({ pid, instance }: Running, file: string): Promise<void> {
  process.kill(pid);
  for (const until = Date.now() + TIME_TO_STOP_MS; read(file)?.instance === instance; await sleep(50)) {
    const isLate = Date.now() > until;
    // One that is ended outright, as every one is on Windows, leaves its file.
    if (!signal(pid, isLate ? 'SIGKILL' : 0) || isLate) fs.rmSync(file, { force: true });
  }
}

/** Gives the exit code. */
export async function serve(serving: Serving, wantsJson: boolean, signalled: Promise<void>): Promise<number> {
  const { mode, file } = serving;
  if (mode === 'foreground') return inForeground(serving, wantsJson, signalled).then(() => 0);
  const running = await (mode === 'detach' ? detach(serving) : find(file));
  if (mode === 'stop' && running)
    await stop(running, file).then(() => show(undefined, wantsJson, 'The server has stopped.'));
  else show(running, wantsJson);
  if (mode === 'detach' && !wantsJson) console.log('  → `truegreen serve --stop` stops it.');
  return mode === 'status' && !running ? 1 : 0;
}
