// Has Playwright collect and load files that are no scripts. If it stops doing so, the run names them as left out.
import fs from 'node:fs';
import Module, { register } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { FullProject } from '@playwright/test/reporter';
import { library } from './modules';

type Listed = (error: Error | null, entries: fs.Dirent[]) => void;
type Matcher = (patterns: FullProject['testMatch']) => (file: string) => boolean;

let relist: ((folder: string, done: Listed) => Listed) | undefined;

/** Playwright keeps the `readdir` that it finds as it loads, which may be before this process has a run. */
export function prepareCollecting(): void {
  const readdir = fs.readdir as (...args: unknown[]) => void;
  fs.readdir = ((...args: unknown[]) => {
    const [folder, options, done] = args as [string, { withFileTypes?: boolean } | undefined, Listed];
    if (relist && options?.withFileTypes) readdir(folder, options, relist(folder, done));
    else readdir(...args);
  }) as typeof fs.readdir;
}

export const matcherOf: Matcher = (patterns) =>
  library<{ createFileMatcher: Matcher }>('util.js')?.createFileMatcher?.(patterns) ?? (() => false);

/** Gives each project its files, wherever they lie. Returns the function to call once they are collected. */
export function collectAlso(filesOf: Map<FullProject, string[]>, home: string): () => void {
  const all = new Set([...filesOf.values()].flat());
  for (const [project, files] of filesOf) {
    const escaped = files.map((file) => file.replace(/[^\w]/g, (it) => (/[\\/]/.test(it) ? '[\\\\/]' : `\\${it}`)));
    const hasFolder = fs.existsSync(project.testDir);
    project.testMatch = [...(hasFolder ? [project.testMatch].flat() : []), new RegExp(`^(${escaped.join('|')})$`)];
    if (!hasFolder) project.testDir = home;
  }
  const { statSync } = fs;
  const { extname } = path;
  // Playwright looks at a test folder just before it lists it, and so never at one that it only passes through.
  let lookedAt: unknown;
  Object.assign(fs, { statSync: (...args: Parameters<typeof statSync>) => ((lookedAt = args[0]), statSync(...args)) });
  path.extname = (file) => (all.has(file) ? '.js' : extname(file));
  relist = (folder, done) => {
    const isTop = lookedAt === folder && [...filesOf.keys()].some(({ testDir }) => testDir === folder);
    lookedAt = undefined;
    const entry = (file: string): fs.Dirent =>
      ({ name: path.relative(folder, file), isFile: () => true, isDirectory: () => false }) as fs.Dirent;
    // Other code may list folders meanwhile, and gets them as they are.
    if (!new Error().stack?.match(/collectFiles|\bvisit\b/)) return done;
    return (error, entries = []) => {
      const own = entries.filter(({ name }) => !all.has(path.join(folder, name)));
      done(error, isTop ? [...own, ...[...all].map(entry)] : own);
    };
  };
  return () => {
    Object.assign(fs, { statSync });
    [path.extname, relist] = [extname, undefined];
  };
}

const LOAD = Symbol.for('truegreen.loadFile.v1');

/** Loading one of these files calls `load`, in a package of either kind. */
export function loadWith(files: string[], load: (file: string) => void): void {
  const [known, prototype] = [new Set(files), Module.prototype as Module & { load(file: string): void }];
  const usual = prototype.load;
  prototype.load = function (file) {
    if (!known.has(file)) return usual.call(this, file);
    load(file);
    Object.assign(this, { filename: file, loaded: true });
  };
  Object.defineProperty(globalThis, LOAD, { value: load });
  const hook = `let files;
    export const initialize = (pairs) => void (files = new Map(pairs));
    export const load = (url, context, next) => files.has(url)
      ? { format: 'module', shortCircuit: true, source: 'globalThis[Symbol.for("${LOAD.description}")](' + JSON.stringify(files.get(url)) + ')' }
      : next(url, context);`;
  const data = files.map((file) => [pathToFileURL(file).href, file]);
  register(`data:text/javascript,${encodeURIComponent(hook)}`, { data });
}
