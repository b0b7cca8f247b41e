// node scripts/try-release.mjs FOLDER: installs this platform's packed release in an empty project, and has it judge a pass and a failure.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fail, must } from './commands.mjs';

const tarballs = fs.readdirSync(process.argv[2]).map((name) => path.resolve(process.argv[2], name));
const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'truegreen-try-'));
fs.writeFileSync(path.join(cwd, 'package.json'), '{}');
must('npm', ['install', '--ignore-scripts', '@playwright/test', ...tarballs.filter((file) => file.endsWith('.tgz'))], {
  cwd,
});

const exitOf = (...words) =>
  spawnSync(process.execPath, ['node_modules/truegreen/dist/bin.js', ...words], { cwd, stdio: 'inherit' }).status;
for (const [sum, exit] of [
  [2, 0],
  [3, 1],
]) {
  const spec = `const { test, expect } = require('@playwright/test');\ntest('adds', () => expect(Number('1') + 1).toBe(${sum}));\n`;
  fs.writeFileSync(path.join(cwd, 'a.spec.js'), spec);
  if (exitOf('run') !== exit || exitOf('verify') !== 0)
    fail(`A run that should exit ${exit} did not, or its receipt is not valid.`);
}
