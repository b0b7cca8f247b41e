// Loads the Rust core.
import fs from 'node:fs';
import path from 'node:path';

export interface Problem {
  code: string;
  message: string;
  help: string;
  location?: { file: string; line: number; column: number };
}

export interface Call {
  cli(words: string[]): Promise<string>;
  tool(name: string, input: string, hear: (event: string) => void): Promise<void>;
  rest(route: string, input: string, hear: (reply: string) => void): Promise<void>;
  resource(uri?: string): Promise<string>;
  invoke(operation: string, input: string): Promise<string>;
  /** False when the work under way cannot be stopped in good order, and need not be. */
  stop(bySignal: boolean): boolean;
}

export interface Channel {
  handshake(): string;
  tell(json: string): void;
  ask(json: string): string;
  groupStarted(group: number): void;
  groupEnded(group: number): void;
  exiting(code: number): void;
  hangUp(): void;
  close(): void;
}

export interface GoalCore {
  answer(request: string): string;
}

export interface Filter {
  learn(variables: string): void;
  push(piece: string): string;
  pause(): string;
  finish(): string;
}

export interface TestDataCore {
  answer(question: string): string;
  close(): void;
}

export interface Playing {
  nextOrder(): Promise<string>;
  reply(reply: string): void;
  stop(): void;
}

interface Addon {
  Case: new (file: string, texts: string) => { describe(): string; play(terms: string): Playing };
  Guard: new (guard: string) => { judge(sent: string): string };
  Filter: new (secrets: string) => Filter;
  TestData: new (host: string, suite?: string, profile?: string) => TestDataCore;
  Goal: new (task: string) => GoalCore;
  Call: new (host: string) => Call;
  Channel: new (address: string) => Channel;
  device(request: string): Promise<string>;
  tools(): string;
  openapi(): string;
  isReadAtStart(variable: string): boolean;
  isIncidental(variable: string): boolean;
}

/** A wrong call or set-up. A red test is never one: it is a result. */
export class TruegreenError extends Error {
  override name = 'TruegreenError';
  readonly code: string;
  readonly help: string;
  readonly location: Problem['location'];

  constructor({ code, message, help, location }: Problem) {
    super(message);
    this.code = code;
    this.help = help;
    this.location = location;
  }
}

export const packageFolder = path.dirname(__dirname);

function platformPackage(): string {
  const { platform, arch } = process;
  // musl's loader is quick to look for, and a report of the process is not.
  const isMusl = (): boolean => fs.readFileSync('/proc/self/maps', 'utf8').includes('ld-musl-');
  const abi = platform === 'win32' ? '-msvc' : platform !== 'linux' ? '' : isMusl() ? '-musl' : '-gnu';
  return `truegreen-${platform}-${arch}${abi}`;
}

/** A clone builds its own. A published truegreen has it in a package for each platform. */
function addonFile(): string {
  const own = path.join(packageFolder, 'truegreen.node');
  return fs.existsSync(own) ? own : require.resolve(platformPackage());
}

let addon: Addon | undefined;

export function loadAddon(): Addon {
  try {
    return (addon ??= require(addonFile()) as Addon);
  } catch (error) {
    const cause = String((error as Error).message).split('\n')[0];
    throw new TruegreenError({
      code: 'no-addon',
      message: `The native addon of truegreen did not load on ${process.platform}-${process.arch}: ${cause}`,
      help: 'Install truegreen again on this machine, with its optional dependencies. From a git URL, that needs Rust and must not use --ignore-scripts.',
    });
  }
}

export const startCall = (cwd: string): Call => new (loadAddon().Call)(describeHost(cwd));

export function describeHost(cwd: string): string {
  return JSON.stringify({
    node: process.execPath,
    nodeVersion: process.versions.node,
    package: packageFolder,
    cwd: path.resolve(cwd),
    variables: process.env,
  });
}
