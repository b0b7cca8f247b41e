// Stack frames: keeping ours out of the user's errors and steps, and finding the user's.
import Module from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { packageFolder } from '../../addon';
import type { Place } from '../messages';
import { playwrightFolder } from './modules';

const ourCode = path.join(packageFolder, 'dist') + path.sep;

export const isOurs = (file: string): boolean => file.startsWith(ourCode) || path.basename(file) === 'truegreen.node';

export const isProjectFile = (file: string): boolean =>
  path.isAbsolute(file) && !file.includes(`${path.sep}node_modules${path.sep}`);

/**
 * Every Playwright version hides the frames that lie in its own folder. Modules of ours that `load` requires are
 * compiled under names there, so a step or a failure points at the user's line and not at our wrapper.
 */
export function asPartOfPlaywright<T>(load: () => T): T {
  const prototype = Module.prototype as unknown as {
    _compile(code: string, file: string, ...rest: unknown[]): unknown;
  };
  const compile = prototype._compile;
  prototype._compile = function (code, file, ...rest) {
    const name = isOurs(file) ? path.join(playwrightFolder(), 'lib', 'truegreen', file.slice(ourCode.length)) : file;
    return compile.call(this, code, name, ...rest);
  };
  try {
    return load();
  } finally {
    prototype._compile = compile;
  }
}

type AnyFunction = (...args: never[]) => unknown;

function capture(above: AnyFunction, frames: number, prepare: typeof Error.prepareStackTrace): unknown {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder: { stack?: unknown } = {};
  Error.prepareStackTrace = prepare;
  Error.stackTraceLimit = frames;
  try {
    Error.captureStackTrace(holder, above);
    return holder.stack;
  } finally {
    Error.prepareStackTrace = prepareStackTrace;
    Error.stackTraceLimit = stackTraceLimit;
  }
}

const positionsOf = (_: Error, sites: NodeJS.CallSite[]): string =>
  sites.map((site) => `${site.getFileName()}:${site.getPosition()}`).join();
const stacks = new Map<string, Place[]>();

/** The frames that called the running `callee`, in the source. Mapping a stack is dear, so each is mapped once. */
export function stackOf(callee: AnyFunction, frames: number): Place[] {
  const positions = capture(callee, frames, positionsOf) as string;
  if (!stacks.has(positions)) {
    const text = String(capture(callee, frames, Error.prepareStackTrace));
    const lines = [...text.matchAll(/^\s+at (?:async )?(?:[^/\\\n]*? \()?(.+):(\d+):(\d+)\)?$/gm)];
    const place = ([, file = '', line, column]: string[]): Place => ({
      file: file.startsWith('file:') ? fileURLToPath(file) : file,
      line: Number(line),
      column: Number(column),
    });
    stacks.set(positions, lines.map(place));
  }
  return stacks.get(positions)!;
}

/** The names of the functions that led to the running `callee`, nearest first. */
export const namesAbove = (callee: AnyFunction, frames: number): (string | null)[] =>
  capture(callee, frames, (_, sites) => sites.map((site) => site.getFunctionName())) as (string | null)[];

export const callerOf = (callee: AnyFunction): Place | undefined => stackOf(callee, 1)[0];
