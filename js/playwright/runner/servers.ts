// Has the standby start the servers that may outlast the run. Playwright is given a stand-in, which it may kill.
import childProcess, { type ChildProcess, type SpawnOptions } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import type { Readable } from 'node:stream';
import type { FullConfig } from '@playwright/test/reporter';
import { webServersOf } from '../internals/suite';
import type { Link } from '../../link';
import type { ReusableServer } from '../messages';
import { folderOf, portOf } from './plan';

const BETWEEN_READS_MS = 20;
const PLAYWRIGHTS_OWN = { BROWSER: 'none', FORCE_COLOR: '1', DEBUG_COLORS: '1' };

interface ServerFiles {
  stdout: string;
  stderr: string;
  exit: string;
}

/** One that is waited for by what it prints hands values to the tests, and so has to start with each run. */
export function reusableServers(config: FullConfig): ReusableServer[] {
  return webServersOf(config, []).flatMap((server) => {
    const [port, { command, cwd = '.', env, gracefulShutdown: shutdown = null }] = [portOf(server), server];
    if (!server.reuseExistingServer || server.wait || !command || port === undefined) return [];
    const folder = path.resolve(folderOf(config), cwd);
    return [{ port, command, folder, variables: asText({ ...PLAYWRIGHTS_OWN, ...process.env, ...env }), shutdown }];
  });
}

const asText = (variables: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(variables).flatMap(([name, it]) => (it === undefined ? [] : [[name, String(it)]])));

export function keepServers(link: Link, servers: ReusableServer[], onStarted: (command: string) => void): void {
  const { spawn } = childProcess;
  childProcess.spawn = ((...given: [string, string[], SpawnOptions]) => {
    const [command, , options] = given;
    const isAskedFor = ({ variables, ...server }: ReusableServer): boolean =>
      server.command === command &&
      server.folder === options?.cwd &&
      Boolean(options.shell) &&
      Object.entries(variables).every(([name, value]) => String(options.env?.[name]) === value);
    const alike = servers.filter(isAskedFor);
    const variables = asText(options?.env ?? {});
    const files = alike.length === 1 && (link.ask({ type: 'serve', ...alike[0]!, variables }) as ServerFiles | null);
    if (!files) return spawn(...given);
    onStarted(command);
    return standInFor(files, spawn('/bin/sh', ['-c', 'read -r code; exit "${code:-1}"'], { detached: true }));
  }) as typeof spawn;
}

/** It prints what the server prints, and exits as the server does. */
function standInFor(files: ServerFiles, child: ChildProcess): ChildProcess {
  const follow = (file: string, stream: Readable): (() => void) => {
    const [descriptor, buffer] = [fs.openSync(file, 'r'), Buffer.alloc(64 * 1024)];
    return () => {
      for (let read; (read = fs.readSync(descriptor, buffer)) > 0;) {
        stream.emit('data', Buffer.from(buffer.subarray(0, read)));
      }
    };
  };
  const readers = [follow(files.stdout, child.stdout!), follow(files.stderr, child.stderr!)];
  const timer = setInterval(() => {
    const code = fs.existsSync(files.exit) ? fs.readFileSync(files.exit, 'utf8') : '';
    readers.forEach((read) => read());
    if (code !== '' && child.stdin!.writable) child.stdin!.end(`${code}\n`);
  }, BETWEEN_READS_MS);
  child.stdin!.on('error', () => {});
  return child.once('exit', () => clearInterval(timer));
}
