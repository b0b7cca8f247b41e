// The other frameworks that the tests run: pytest with Selenium, Cypress without its binary, and Appium.
import fs from 'node:fs';
import path from 'node:path';
import { must, root } from './commands.mjs';

const cache = path.join(root, 'node_modules', '.cache');

/** The virtual environment. */
export const venv = path.join(cache, 'python');
/** The `node_modules` folder with Cypress and Appium. */
export const peers = path.join(cache, 'peers', 'node_modules');

const PYTHON_PACKAGES = [
  'mypy~=2.5.0',
  'pre-commit~=4.3',
  'pytest~=9.2.0',
  'pytest-playwright~=0.10.0',
  'pytest-rerunfailures~=16.7',
  'pytest-xdist~=3.9.0',
  'ruff~=0.17.8',
  'selenium~=4.40',
];
const PEERS = ['@appium/fake-driver@6.2.4', 'appium@3.9', 'cypress@15.21.2', 'jquery@3.7.1'];

/** @type {(folder: string, packages: string[], install: () => void) => void} */
function once(folder, packages, install) {
  const stamp = path.join(folder, '.installed-from');
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === packages.join()) return;
  fs.mkdirSync(folder, { recursive: true });
  install();
  fs.writeFileSync(stamp, packages.join());
}

export function installPythonPackages() {
  once(venv, PYTHON_PACKAGES, () => {
    must('python3', ['-m', 'venv', venv]);
    must(path.join(venv, 'bin', 'pip'), ['install', '--quiet', ...PYTHON_PACKAGES]);
  });
}

export function installPeers() {
  const cwd = path.dirname(peers);
  once(cwd, PEERS, () => {
    fs.writeFileSync(path.join(cwd, 'package.json'), '{}');
    must('npm', ['install', '--prefix', '.', '--ignore-scripts', ...PEERS], { cwd });
  });
}
