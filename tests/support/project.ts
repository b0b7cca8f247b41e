// Throwaway Playwright projects, written inline, with a private home folder.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import Ajv from 'ajv/dist/2020.js';
import { expect, inject, onTestFinished } from 'vitest';

export const modules = inject('modules');
export const chromium = inject('chromium');
export const installed = path.join(modules, 'truegreen');
export const bin = path.join(modules, '.bin', 'truegreen');

const ajv = new Ajv({ strict: false, validateFormats: false });
const validators = new Map();

/** Every JSON document that any test sees is held to the schema that ships for it. */
function checkSchema(document) {
  const name = /^truegreen\.([a-z]+)\/1$/.exec(document.schema)[1];
  if (!validators.has(name)) {
    validators.set(
      name,
      ajv.compile(JSON.parse(fs.readFileSync(path.join(installed, 'schemas', `${name}.json`), 'utf8'))),
    );
  }
  validators.get(name)(document);
  expect(validators.get(name).errors).toBeNull();
}

export const spec = (body) => `import { test, expect } from '@playwright/test';\n${body}\n`;

export const passing = (...titles) =>
  spec(
    titles.map((title) => `test(${JSON.stringify(title)}, () => expect(process.pid).toBeGreaterThan(0));`).join('\n'),
  );

export const config = (more = '') => `export default {
  workers: 1,
  reporter: 'list',
  use: { launchOptions: { executablePath: process.env.CHROMIUM_PATH } },
  ${more}
};`;

export class Project {
  constructor(folder, env) {
    this.folder = folder;
    this.env = env;
  }

  path(...parts) {
    return path.resolve(this.folder, ...parts);
  }

  write(files) {
    for (const [name, text] of Object.entries(files)) {
      if (text === null) continue;
      fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
      fs.writeFileSync(this.path(name), text);
    }
  }

  read(name) {
    return fs.readFileSync(this.path(name), 'utf8');
  }

  has(name) {
    return fs.existsSync(this.path(name));
  }

  /** The same project, from another folder or with more variables. */
  with({ cwd = '.', env = {} }) {
    return new Project(this.path(cwd), { ...this.env, ...env });
  }

  git(...args) {
    const identity = ['-c', 'user.name=tests', '-c', 'user.email=tests@example.com'];
    return execFileSync('git', [...identity, ...args], {
      cwd: this.folder,
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  }

  commit() {
    if (!this.has('.git')) this.git('init', '--initial-branch=main');
    this.git('add', '--all');
    this.git('commit', '--allow-empty', '--message=work');
    return this.git('rev-parse', 'HEAD');
  }

  start(command, args, options = {}) {
    const child = spawn(command, args, {
      cwd: this.folder,
      env: this.env,
      stdio: ['ignore', 'pipe', 'pipe'],
      ...options,
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    const printed = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (printed[name] += text));
    return { child, printed, done: once(child, 'close').then(([exit]) => ({ exit, ...printed })) };
  }

  cli(...args) {
    return this.start(bin, args).done;
  }

  playwright(...args) {
    return this.start(process.execPath, [this.path('node_modules/@playwright/test/cli.js'), 'test', ...args]).done;
  }

  /** The command's document, with its exit code and standard error. */
  async json(command, ...args) {
    const { exit, stdout, stderr } = await this.cli(command, '--format', 'json', ...args);
    const document = JSON.parse(stdout);
    checkSchema(document);
    return { exit, stderr, ...document };
  }

  run(...args) {
    return this.json('run', ...args);
  }

  events(run) {
    return this.read(`.truegreen/runs/${run.runId}/events.jsonl`)
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
  }

  statement(run) {
    return JSON.parse(Buffer.from(JSON.parse(this.read(run.receipt)).payload, 'base64').toString());
  }
}

/** A file given as null is left out. */
export function project(files, { name = 'shop', packages = modules } = {}) {
  const parent = fs.mkdtempSync(path.join(inject('scratch'), 'p'));
  const env = { PATH: process.env.PATH, HOME: path.join(parent, 'home'), CHROMIUM_PATH: chromium };
  const made = new Project(path.join(parent, name), env);
  fs.mkdirSync(env.HOME);
  fs.mkdirSync(made.folder);
  made.write({ 'package.json': '{}', 'playwright.config.ts': config(), ...files });
  if (packages) fs.symlinkSync(packages, made.path('node_modules'));
  return made;
}

/** Makes a project once in this process, and gives each test its own copy, home folder and records included. */
export function copiesOf(make) {
  let original;
  return async () => {
    original ??= await make();
    const parent = fs.mkdtempSync(path.join(inject('scratch'), 'p'));
    fs.cpSync(path.dirname(original.folder), parent, { recursive: true, verbatimSymlinks: true });
    const env = { ...original.env, HOME: path.join(parent, 'home') };
    return new Project(path.join(parent, path.basename(original.folder)), env);
  };
}

export async function freePort() {
  const server = net.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export const statuses = (run) => Object.fromEntries(run.tests.map(({ title, status }) => [title, status]));

export const codes = (run) => run.reasons.map(({ code }) => code);

/** Something about each failure or reason, by the title of its test. */
export function byTitle(run, findings, pick) {
  const title = (id) => run.tests.find((test) => test.id === id)?.title ?? '(run)';
  return Object.fromEntries(findings.map((finding) => [title(finding.test), pick(finding)]));
}
