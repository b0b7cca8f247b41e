// Starts a browser before it is asked for. It is a new one with an empty profile, it is used once, and only where
// Playwright comes to start the very same program with the same arguments and variables.
import childProcess, { type ChildProcess, type SpawnOptions } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { loadAddon } from '../../addon';
import { holdOn, isRunning, unwatched, type Watch } from '../../groups';
import type { Link } from '../../link';
import type { BrowserStart } from '../messages';
import { changesBetween } from '../variables';

const PROFILE = '--user-data-dir=';
const OPTIONS = { detached: process.platform !== 'win32', stdio: ['ignore', 'pipe', 'pipe', 'pipe', 'pipe'] };
const { spawn } = childProcess;
const { mkdtempSync, readdirSync, rmSync, statSync } = fs;

function areAlike(before: NodeJS.ProcessEnv, after: NodeJS.ProcessEnv): boolean {
  return Object.keys(changesBetween(before, after)).every(loadAddon().isIncidental);
}

const stampOf = (command: string): unknown[] => [statSync(command, { throwIfNoEntry: false })?.ctimeMs, process.cwd()];

/** Undefined for anything but a headless Chromium on a profile that Playwright has just made. */
function argsOfFreshBrowser(args: unknown, options: SpawnOptions | undefined): string[] | undefined {
  if (!Array.isArray(args) || !options || options.cwd || options.shell) return undefined;
  const profile = args.find((word) => String(word).startsWith(PROFILE))?.slice(PROFILE.length);
  const isFresh =
    ['--headless', '--remote-debugging-pipe', '--no-startup-window'].every((flag) => args.includes(flag)) &&
    isDeepStrictEqual(options.stdio, OPTIONS.stdio) &&
    /playwright_chromiumdev_profile-\w+$/.test(profile ?? '') &&
    readdirSync(profile).length === 0;
  return isFresh ? args.map((word) => (word === PROFILE + profile ? PROFILE : word)) : undefined;
}

export class Browsers {
  private readonly startingVariables = { ...process.env };
  private spare: (BrowserStart & { child: ChildProcess; stamp: unknown[] }) | undefined;
  private hasLaunched = false;

  constructor(
    private readonly link: Link,
    private readonly watch: Watch,
  ) {}

  /** A standby's `folder` is removed after the run, and the profile with it. */
  startSpare({ command, args, variables }: BrowserStart, folder?: string): void {
    const [stamp, env] = [stampOf(command), variables ?? this.startingVariables];
    const profile = mkdtempSync(path.join(folder ?? os.tmpdir(), 'playwright_chromiumdev_profile-'));
    const words = args.map((word) => (word === PROFILE ? PROFILE + profile : word));
    const child = unwatched(() => spawn(command, words, { ...(OPTIONS as SpawnOptions), env }));
    holdOn(
      child.on('error', () => {}),
      false,
    );
    this.spare = { command, args, variables: env, child, stamp };
    process.on('exit', () => {
      end(child);
      try {
        if (!folder) rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
      } catch {}
    });
  }

  joinSpawns(): void {
    childProcess.spawn = ((...given: [string, string[], SpawnOptions]) => {
      const [command, words, options] = given;
      const args = this.hasLaunched ? undefined : argsOfFreshBrowser(words, options);
      return (args && this.launch(command, args, options.env ?? process.env)) ?? spawn(...given);
    }) as typeof spawn;
  }

  /** Gives the spare, if it is what is asked for. */
  private launch(command: string, args: string[], variables: NodeJS.ProcessEnv): ChildProcess | undefined {
    this.hasLaunched = true;
    const isPlain = areAlike(this.startingVariables, variables);
    this.link.tell({ type: 'launched', command, args, variables: isPlain ? null : variables });
    const { spare } = this;
    if (!spare) return undefined;
    const isAlike =
      isDeepStrictEqual([command, args, stampOf(command)], [spare.command, spare.args, spare.stamp]) &&
      areAlike(spare.variables!, variables);
    if (!isAlike || !isRunning(spare.child)) return void end(spare.child);
    holdOn(spare.child, true);
    this.watch(spare.child, OPTIONS.detached);
    return spare.child;
  }
}

function end(child: ChildProcess): void {
  try {
    if (isRunning(child)) process.kill(OPTIONS.detached ? -child.pid! : child.pid!, 'SIGKILL');
  } catch {}
}
