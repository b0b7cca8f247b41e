// Runs in the process that loads Cypress's config: adds our support file and our listeners to the user's.
import fs from 'node:fs';
import path from 'node:path';
import { METHOD, type Said, type Settings, type SpecResults } from './messages';
import { specifier } from './wrapper';

type Listener = (...args: any[]) => unknown;
type On = (event: string, listener: Listener) => void;
type Options = Record<string, unknown> & { supportFile?: string | false; setupNodeEvents?: Listener };
type Config = Record<string, unknown> & { e2e?: Options; default?: Config };
type Placed = Settings & { project: string; config: string; folder: string };

/** The preprocessor reads the edits that `heal` is trying in place of the files. */
function overlayFiles(overlay: Record<string, string>): void {
  const copies = Object.values(require.cache).filter((it) => it?.id.endsWith(`${path.sep}graceful-fs.js`));
  for (const files of [fs, ...copies.map((it) => it!.exports)] as Record<'readFile' | 'readFileSync', Listener>[]) {
    const { readFile, readFileSync } = files;
    const contents = (file: unknown, options: unknown): string | Buffer | undefined => {
      const text = typeof file === 'string' ? overlay[path.resolve(file)] : undefined;
      return text === undefined || typeof options === 'string' || (options as { encoding?: string })?.encoding
        ? text
        : Buffer.from(text);
    };
    files.readFileSync = (...args) => contents(args[0], args[1]) ?? readFileSync(...args);
    files.readFile = (...args) => {
      const own = contents(args[0], args[1]);
      return own === undefined ? readFile(...args) : process.nextTick(args.at(-1), null, own);
    };
  }
}

function supportOf(project: string, { supportFile }: Options): string[] {
  if (supportFile === false) return [];
  const pattern = supportFile ?? 'cypress/support/e2e.{js,jsx,ts,tsx}';
  const names = /\{(.*)\}/
    .exec(pattern)?.[1]
    ?.split(',')
    .map((it) => pattern.replace(/\{.*\}/, it)) ?? [pattern];
  const found = names.map((name) => path.resolve(project, name)).filter((file) => fs.existsSync(file));
  if (found.length === 0)
    throw new Error(`There is no support file at ${pattern}. Make one, or set \`supportFile\` to false.`);
  return found.slice(0, 1);
}

function writeSupport({ folder, relay, locators, pageScript }: Placed, theirs: string[]): string {
  const settings = { relay, locators, pageScript: locators ? fs.readFileSync(pageScript, 'utf8') : '' };
  const ours = fs.readFileSync(path.join(__dirname, 'support', 'index.js'), 'utf8');
  fs.writeFileSync(path.join(folder, 'ours.js'), `const TRUEGREEN = ${JSON.stringify(settings)};\n${ours}`);
  const support = path.join(folder, 'support.js');
  fs.writeFileSync(
    support,
    [path.join(folder, 'ours.js'), ...theirs].map((it) => `import ${specifier(folder, it)};\n`).join(''),
  );
  return support;
}

function wrapE2e(placed: Placed, theirs: Options): Options {
  const say = (said: Said): Promise<unknown> => fetch(placed.relay, { method: METHOD, body: JSON.stringify(said) });
  const support = supportOf(placed.project, theirs);
  const ours: Record<string, Listener> = {
    'before:run': ({
      specs = [],
      browser,
    }: {
      specs?: { relative: string }[];
      browser?: { name: string; version: string };
    }) => say({ type: 'run-began', specs: specs.map((it) => it.relative), browser }),
    'after:spec': (spec: { relative: string }, results: SpecResults | null) =>
      say({ type: 'spec-ended', spec: spec.relative, results }),
  };
  async function setupNodeEvents(this: unknown, on: On, config: Options): Promise<unknown> {
    // Cypress keeps one listener for each event. Ours goes first, before the user's can change the results.
    const register: On = (event, listener) =>
      on(event, ours[event] ? async (...args) => (await ours[event]!(...args), listener(...args)) : listener);
    for (const event of Object.keys(ours)) register(event, () => {});
    const changed = (await theirs.setupNodeEvents?.call(this, register, config)) as Options | undefined;
    const folders = ['screenshotsFolder', 'videosFolder', 'downloadsFolder'].map(
      (name) => changed?.[name] ?? config[name],
    );
    const outputs = folders.filter((it) => typeof it === 'string').map((it) => path.resolve(placed.project, it));
    await say({ type: 'set-up', files: support, outputs });
    return changed;
  }
  const quiet = placed.isInner && {
    retries: 0,
    video: false,
    screenshotOnRunFailure: false,
    trashAssetsBeforeRuns: false,
  };
  return { ...theirs, ...quiet, supportFile: writeSupport(placed, support), setupNodeEvents };
}

/** Called before the user's config loads. */
export function prepare(placed: Placed): (theirs: Config) => Config {
  process.chdir(path.dirname(placed.config));
  if (Object.keys(placed.overlay).length > 0) overlayFiles(placed.overlay);
  return (loaded) => {
    const theirs = loaded.default ?? loaded;
    return { ...theirs, ...(theirs.e2e && { e2e: wrapE2e(placed, theirs.e2e) }) };
  };
}
