// node scripts/release.mjs OUT: packs what was built here for a registry, as this platform's package and the main one.
// The main one holds no addon and runs no script. It depends on each platform's, and a package manager takes the one that fits.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fail, must, root } from './commands.mjs';
import { ofAddon, ofBundles } from './notices.mjs';
import { PLATFORMS } from './platforms.mjs';

const out = path.resolve(process.argv[2] ?? fail('Name the folder for the packages.'));
const target = execFileSync('rustc', ['--print', 'host-tuple'], { encoding: 'utf8' }).trim();
const { name: platform, ...fits } = PLATFORMS[target] ?? fail(`There is no package for ${target}.`);
const {
  scripts: _scripts,
  devDependencies: _tools,
  ...manifest
} = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));
// Provenance is accepted only for a package that names the repository that built it.
const { GITHUB_SERVER_URL, GITHUB_REPOSITORY } = process.env;
const repository = GITHUB_REPOSITORY && { type: 'git', url: `git+${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}.git` };

/** @type {(own: object, copied: string[], notices: string) => void} */
function pack(own, copied, notices) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'truegreen-release-'));
  for (const file of ['LICENSE', ...copied])
    fs.cpSync(path.join(root, file), path.join(folder, file), { recursive: true });
  fs.writeFileSync(path.join(folder, 'THIRD-PARTY-NOTICES'), notices);
  const files = [...own.files, 'THIRD-PARTY-NOTICES'];
  fs.writeFileSync(path.join(folder, 'package.json'), `${JSON.stringify({ ...own, repository, files }, null, 2)}\n`);
  fs.mkdirSync(out, { recursive: true });
  must('npm', ['pack', '--silent', '--pack-destination', out], { cwd: folder });
  fs.rmSync(folder, { recursive: true });
}

const { version, license, engines } = manifest;
const addon = {
  name: `truegreen-${platform}`,
  description: `The native addon of truegreen for ${platform}.`,
  main: 'truegreen.node',
};
pack({ ...addon, version, license, engines, ...fits, files: [addon.main] }, [addon.main], ofAddon(target));

const files = manifest.files.filter((file) => file !== addon.main);
const optionalDependencies = Object.fromEntries(
  Object.values(PLATFORMS).map(({ name }) => [`truegreen-${name}`, version]),
);
pack(
  { ...manifest, files, optionalDependencies },
  ['README.md', ...new Set(files.map((file) => file.split('/')[0]))],
  ofBundles(),
);
