// Publishes a release to a registry on loopback, and installs, runs and updates it with npm, pnpm and Yarn.
import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { must, root } from '../scripts/commands.mjs';
import { PLATFORMS } from '../scripts/platforms.mjs';
import { freePort } from './corpus/scoring.mjs';
import { report } from './measure.mjs';

const MANAGERS = { npm: ['install', '-D'], pnpm: ['add', '-D'], yarn: ['add', '-D'] };
const CASE =
  'steps:\n  - { action: exec, command: git --version }\n  - { action: assert, assertion: { type: exit_code, expected: 0 } }\n';

/** @param {import('./measure.mjs').Bench} bench */
export default async function benchmark({ scratch }) {
  const [tools, release] = [path.join(root, 'node_modules/.cache/registry'), path.join(scratch, 'release')];
  if (!fs.existsSync(path.join(tools, 'node_modules/.bin/verdaccio')))
    must('npm', ['install', '--silent', '--prefix', tools, 'verdaccio@6.1', 'pnpm@10', 'yarn@1']);
  must(process.execPath, ['scripts/release.mjs', release]);

  const upstream = execFileSync('npm', ['config', 'get', 'registry'], { encoding: 'utf8' }).trim();
  const [address, open] = [`127.0.0.1:${await freePort()}`, { access: '$all', publish: '$all' }];
  const packages = { 'truegreen*': open, '**': { ...open, proxy: 'upstream' } };
  const settings = { storage: 'storage', max_body_size: '100mb', uplinks: { upstream: { url: upstream } }, packages };
  fs.writeFileSync(path.join(scratch, 'verdaccio.json'), JSON.stringify(settings));
  const PATH = path.join(tools, 'node_modules/.bin') + path.delimiter + process.env.PATH;
  const words = ['--config', path.join(scratch, 'verdaccio.json'), '--listen', address];
  const server = spawn('verdaccio', words, { env: { ...process.env, PATH }, stdio: 'ignore' });
  process.on('exit', () => server.kill());
  while (server.exitCode === null && !(await fetch(`http://${address}/-/ping`).catch(() => false))) await sleep(200);

  const HOME = fs.mkdtempSync(path.join(scratch, 'home'));
  fs.writeFileSync(
    path.join(HOME, '.npmrc'),
    `registry=http://${address}\n//${address}/:_authToken=none\nignore-scripts=true\n`,
  );
  fs.writeFileSync(path.join(HOME, '.yarnrc'), `registry "http://${address}"\n`);
  const run = (cwd, command, ...args) =>
    execFileSync(command, args, { cwd, env: { PATH, HOME }, encoding: 'utf8', stdio: 'pipe' });
  for (const file of fs.readdirSync(release)) run(release, 'npm', 'publish', `./${file}`);
  // Yarn looks up every platform's package, so empty ones stand for those that are not built here.
  const { version } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));
  for (const { name, ...fits } of Object.values(PLATFORMS)) {
    if (fs.existsSync(path.join(release, `truegreen-${name}-${version}.tgz`))) continue;
    const folder = fs.mkdtempSync(path.join(scratch, name));
    fs.writeFileSync(
      path.join(folder, 'package.json'),
      JSON.stringify({ name: `truegreen-${name}`, version, ...fits }),
    );
    run(folder, 'npm', 'publish');
  }

  const projects = Object.entries(MANAGERS).map(([manager, add]) => {
    const folder = fs.mkdtempSync(path.join(scratch, manager));
    fs.writeFileSync(path.join(folder, 'package.json'), '{}');
    fs.writeFileSync(path.join(folder, 'a.case.yaml'), CASE);
    run(folder, manager, ...add, 'truegreen');
    for (const command of ['run', 'verify']) run(folder, 'node_modules/.bin/truegreen', command);
    return [manager, folder];
  });
  const megabytes = parseInt(run(projects[0][1], 'du', '-sb', 'node_modules')) / 1e6;

  // The same main package, under a later number.
  run(
    release,
    'tar',
    'xzf',
    fs.readdirSync(release).find((file) => /^truegreen-\d/.test(file)),
  );
  run(path.join(release, 'package'), 'npm', 'version', 'patch');
  run(path.join(release, 'package'), 'npm', 'publish');
  for (const [manager, folder] of projects) {
    const { outcome, command } = JSON.parse(
      run(folder, 'node_modules/.bin/truegreen', 'update', '--yes', '--format=json'),
    );
    run(folder, 'node_modules/.bin/truegreen', 'run');
    if (outcome !== 'updated') throw new Error(`${manager} found no update.`);
    console.log(`ok    ${manager} installs it with no script, runs it, and updates it with \`${command}\``);
  }
  server.kill();
  report('MB installed, with all that it depends on', megabytes, { atMost: 30 }, 'by npm');
}
