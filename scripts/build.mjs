// Builds the addon and the TypeScript layer, then the types and schemas that the table of operations implies.
// `--debug` builds the addon without optimisation.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { BUNDLES } from './bundles.mjs';
import { attempt, fail, must, root, tool } from './commands.mjs';
import { writeSurface } from './surface.mjs';

if (!attempt('cargo', ['--version'], { stdio: 'ignore' })) {
  fail('Building truegreen needs Rust 1.95 or later, and `cargo` was not found. Install it with rustup.');
}
const profile = process.argv.includes('--debug') ? 'debug' : 'release';
must('cargo', ['build', '--locked', '--package=truegreen-napi', ...(profile === 'release' ? ['--release'] : [])]);

const names = { darwin: 'libtruegreen_napi.dylib', win32: 'truegreen_napi.dll' };
const built = path.resolve(
  root,
  process.env.CARGO_TARGET_DIR ?? 'target',
  profile,
  names[process.platform] ?? 'libtruegreen_napi.so',
);
const addon = path.join(root, 'truegreen.node');
// Renamed into place, because writing over a library that a process has loaded would crash that process.
fs.copyFileSync(built, `${addon}.new`);
fs.renameSync(`${addon}.new`, addon);

fs.rmSync(path.join(root, 'dist'), { recursive: true, force: true });
must(process.execPath, tool('typescript', 'tsc'));
for (const folder of ['dist/panel', 'dist/cypress/support']) fs.rmSync(path.join(root, folder), { recursive: true });
for (const bundle of BUNDLES) buildSync(bundle);
fs.chmodSync(path.join(root, 'dist/bin.js'), 0o755);
await writeSurface(JSON.parse(createRequire(import.meta.url)(addon).describe()));
