// Brings a fresh clone to the point where truegreen runs: packages, the addon, and a Chromium.
// `--for-tests` adds the linters, the older Playwright versions and the other frameworks that the tests use.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { findChromium } from './chromium.mjs';
import { attempt, fail, must, root, tool } from './commands.mjs';
import { installPeers, installPythonPackages } from './frameworks.mjs';
import { OLDER_PLAYWRIGHTS, olderPlaywright } from './playwrights.mjs';

function installPackages() {
  const stamp = path.join(root, 'node_modules', '.installed-from');
  const lock = createHash('sha256')
    .update(fs.readFileSync(path.join(root, 'package-lock.json')))
    .digest('hex');
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === lock) return;
  must('npm', ['ci', '--include=dev', '--ignore-scripts']);
  fs.writeFileSync(stamp, lock);
}

/** @param {...string[]} choices The first of them that can be installed. */
function installFromDebian(...choices) {
  const sudo = process.getuid?.() === 0 ? [] : ['sudo'];
  const apt = (...args) => {
    const [command, ...rest] = [...sudo, 'apt-get', ...args];
    return attempt(command, rest, { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
  };
  return apt('update') && choices.some((names) => apt('install', '-y', '--no-install-recommends', ...names));
}

function installChromium() {
  if (findChromium()) return;
  attempt(process.execPath, tool('@playwright/test', 'playwright', 'install', 'chromium'), { timeout: 300_000 });
  if (!findChromium() && process.platform === 'linux') installFromDebian(['chromium-headless-shell'], ['chromium']);
  if (!findChromium()) fail('No Chromium could be installed. Install one, and put it on the PATH or in CHROMIUM_PATH.');
}

function installSelenium() {
  const missing = [
    ...(attempt('chromedriver', ['--version'], { stdio: 'ignore' }) ? [] : ['chromium', 'chromium-driver']),
    ...(attempt('python3', ['-c', 'import ensurepip'], { stdio: 'ignore' }) ? [] : ['python3-venv']),
  ];
  if (missing.length > 0 && !installFromDebian(missing)) fail(`Install these first: ${missing.join(', ')}.`);
  installPythonPackages();
}

function installOlderPlaywrights() {
  for (const version of OLDER_PLAYWRIGHTS) {
    const folder = path.dirname(olderPlaywright(version));
    if (fs.existsSync(path.join(olderPlaywright(version), '.package-lock.json'))) continue;
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, 'package.json'), '{}');
    must('npm', ['install', '--prefix', '.', '--ignore-scripts', `@playwright/test@${version}`], { cwd: folder });
  }
}

installPackages();
must(process.execPath, ['scripts/build.mjs']);
installChromium();
if (process.argv.includes('--for-tests')) {
  installOlderPlaywrights();
  installSelenium();
  installPeers();
  const hasLinters = ['fmt', 'clippy'].every((name) => attempt('cargo', [name, '--version'], { stdio: 'ignore' }));
  if (!hasLinters) must('rustup', ['component', 'add', 'rustfmt', 'clippy']);
}
