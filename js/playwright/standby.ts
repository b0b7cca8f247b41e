// A runner that boots ahead of its run. It loads nothing of the project's until it is told to go, and is used once.
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import tty from 'node:tty';
import { type Channel, loadAddon } from '../addon';
import { asPartOfPlaywright } from './internals/frames';
import type { Spares } from './messages';

/** `crates/standby/src/runner.rs` writes these two. */
interface Start {
  cli: string;
  spares: Spares & { folder: string };
  /** The columns and rows of the terminals that standard output and error are passed on to. */
  terminals: ([number, number] | null)[];
}

interface Go {
  channel: string;
  variables: NodeJS.ProcessEnv;
}

function actAsTerminals(terminals: Start['terminals']): void {
  const { isatty, WriteStream } = tty;
  tty.isatty = (descriptor) => Boolean(terminals[descriptor - 1]) || isatty(descriptor);
  const { clearLine, clearScreenDown, cursorTo, getColorDepth, getWindowSize, hasColors, moveCursor } =
    WriteStream.prototype;
  const methods = { clearLine, clearScreenDown, cursorTo, getColorDepth, getWindowSize, hasColors, moveCursor };
  for (const [at, stream] of [process.stdout, process.stderr].entries()) {
    const size = terminals[at];
    if (size) Object.assign(stream, methods, { isTTY: true, columns: size[0], rows: size[1] });
  }
}

/** The supervisor is not our parent. Any listener may change the code, so it is told after the last of them. */
function tellExitCode(channel: Channel): void {
  const host = process as unknown as Record<'emit' | 'reallyExit', (...args: unknown[]) => unknown>;
  const { emit, reallyExit } = host;
  host.emit = (event, ...args) => {
    const result = emit.call(process, event, ...args);
    if (event === 'exit') channel.exiting(Number(process.exitCode ?? args[0]) || 0);
    return result;
  };
  host.reallyExit = (code) => {
    channel.exiting(Number(code) || 0);
    // Node writes coverage after this, and whoever asked for it reads it as soon as the run has ended.
    if (!process.env.NODE_V8_COVERAGE) channel.hangUp();
    return reallyExit.call(process, code);
  };
}

async function main({ cli, spares, terminals }: Start): Promise<void> {
  process.argv = [process.execPath, cli, 'test'];
  actAsTerminals(terminals);
  const [{ watchRunner }, loading, { applyChanges, changesBetween }] = asPartOfPlaywright(
    () =>
      [
        require('./runner/runner') as typeof import('./runner/runner'),
        require('./internals/loading') as typeof import('./internals/loading'),
        require('./variables') as typeof import('./variables'),
      ] as const,
  );
  const started = { ...process.env };
  let isWaiting = true;
  const told = text(process.stdin).finally(() => (isWaiting = false));
  const connect = watchRunner(spares);
  await loading.loadTestApi();
  await loading.rehearseCompiling(spares.folder, () => isWaiting);
  await loading.importTestApi();
  loadAddon();
  if (isWaiting) loading.rehearseFixtures();
  fs.writeFileSync(path.join(spares.folder, 'ready'), '');

  const line = await told;
  if (line === '') process.exit();
  const { channel, variables } = JSON.parse(line) as Go;
  applyChanges(changesBetween(started, variables));
  tellExitCode(connect(channel));
  // Out of this promise, so that what the program throws is thrown as in a cold run.
  setImmediate(() => require(cli));
}

const start = JSON.parse(process.env.TRUEGREEN_STANDBY!) as Start;
delete process.env.TRUEGREEN_STANDBY;
void main(start);
