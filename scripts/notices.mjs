// The licences of what is compiled into the addon and bundled into the scripts.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { BUNDLES } from './bundles.mjs';
import { root } from './commands.mjs';

/** @typedef {{ name: string, version: string, license?: string, folder: string }} Bundled */

/**
 * Each text stands once, under all the packages that have it.
 * @param {Bundled[]} packages
 */
function notices(packages) {
  const byText = new Map();
  for (const { name, version, license, folder } of packages) {
    const files = fs
      .readdirSync(folder, { withFileTypes: true })
      .filter((it) => it.isFile() && /^(licen[cs]e|copying|notice|unlicense)/i.test(it.name));
    // Copies of one licence differ in their spacing.
    const paragraphs = (it) =>
      fs
        .readFileSync(path.join(folder, it.name), 'utf8')
        .trim()
        .split(/\n\s*\n/);
    const texts = files.map((it) =>
      paragraphs(it)
        .map((text) => text.trim().replace(/\s+/g, ' '))
        .join('\n\n'),
    );
    for (const text of texts.length > 0 ? texts : ['These ship no licence file. Their terms are the ones named above.'])
      byText.set(text, [...(byText.get(text) ?? []), `${name} ${version} (${license ?? 'see below'})`]);
  }
  return [...byText].map(([text, names]) => `${names.join('\n')}\n\n${text}\n`).join(`\n${'-'.repeat(80)}\n\n`);
}

/** @param {string} target */
export function ofAddon(target) {
  const cargo = (...words) =>
    execFileSync('cargo', [...words, '--locked'], { cwd: root, encoding: 'utf8', maxBuffer: 1 << 28 });
  const tree = cargo(
    'tree',
    '--package=truegreen-napi',
    '--edges=normal,no-proc-macro',
    '--prefix=none',
    `--target=${target}`,
  );
  const linked = new Set(tree.split('\n').map((line) => line.split(' ', 2).join(' ')));
  const { packages } = JSON.parse(cargo('metadata', '--format-version=1', `--filter-platform=${target}`));
  const foreign = packages.filter(({ name, version, source }) => source && linked.has(`${name} v${version}`));
  return notices(foreign.map((it) => ({ ...it, folder: path.dirname(it.manifest_path) })));
}

export function ofBundles() {
  const folders = BUNDLES.flatMap((bundle) =>
    Object.keys(buildSync({ ...bundle, write: false, metafile: true }).metafile.inputs),
  ).flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  const read = (folder) => ({ ...JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8')), folder });
  return notices([...new Set(folders)].map((folder) => read(path.join(root, folder))));
}
