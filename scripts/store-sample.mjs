// Adds to tests/stored a project in which this version has written every format. Later versions must open all of it.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { FILES, prepare, save, serve, STEPS, TRUEGREEN_SIGNING_KEY } from '../tests/support/lived-in.mjs';
import { findChromium } from './chromium.mjs';
import { fail, must, root } from './commands.mjs';
import { installPacked } from './install-packed.mjs';

const { version } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));
const sample = path.join(root, 'tests/stored', `${version}.tar.gz`);
if (fs.existsSync(sample)) fail(`${sample} is there, and a sample never changes.`);

// A short path that says nothing of this machine, since messages and the agent's settings may hold it.
const scratch = fs.mkdtempSync('/tmp/sample-');
process.on('exit', () => fs.rmSync(scratch, { recursive: true }));
const folder = path.join(scratch, 'shop');
installPacked(folder);
fs.readdirSync(folder)
  .filter((name) => name !== 'node_modules')
  .forEach((name) => fs.rmSync(path.join(folder, name)));
save(folder, FILES);

const [{ url, close }, documents] = [await serve(folder), {}];
for (const step of STEPS) {
  const words = prepare(step, { folder, url, documents });
  const env = {
    PATH: process.env.PATH,
    HOME: scratch,
    SHOP: url,
    TRUEGREEN_SIGNING_KEY,
    CHROMIUM_PATH: findChromium(),
    ...step.env,
  };
  const [exit, printed] = await new Promise((resolve) =>
    execFile('node_modules/.bin/truegreen', words, { cwd: folder, env }, (error, out) => resolve([error?.code, out])),
  );
  if (exit !== step.exit) fail(`\`truegreen ${words.join(' ')}\` exited with ${exit ?? 0}:\n${printed}`);
  if (step.name) documents[step.name] = JSON.parse(printed);
}
close();

save(folder, { 'out/documents.json': JSON.stringify(documents) });
const left = ['node_modules', '.git', 'test-results', '.truegreen/exports', '.truegreen/cache/habit-*'].map(
  (name) => `--exclude=./${name}`,
);
fs.mkdirSync(path.dirname(sample), { recursive: true });
must('tar', ['--create', '--gzip', '--file', sample, '--numeric-owner', '--directory', folder, ...left, '.']);
