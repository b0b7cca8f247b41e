// node score-selenium.mjs --cli <truegreen executable> [part of a case id ...]
//
// Cases of heal/, with their tests rewritten for Selenium. Runs each green, switches the app, heals, and judges the
// files with plain pytest.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { installPythonPackages, venv } from '../../scripts/frameworks.mjs';
import { copy, freePort, options, readJson, remove, run, scratch } from './scoring.mjs';

const settings = options(path.join(import.meta.dirname, 'selenium'));
const apps = path.join(import.meta.dirname, 'heal');
installPythonPackages();

const sources = (project) =>
  fs.readdirSync(project).filter((name) => name.endsWith('.py')).map((name) => fs.readFileSync(path.join(project, name), 'utf8')).join();
// A repair may change nothing but a strategy and its string.
const claims = (text) => text.replace(/By\.\w+, ("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')/g, 'LOCATOR');

const verdicts = [];
for (const id of settings.ids) {
  const { kind } = readJson(path.join(apps, 'cases', id, 'case.json'));
  const [project, app] = [scratch(), scratch()];
  const env = { CASE_PORT: await freePort(), CASE_APP: app, VIRTUAL_ENV: venv, PYTHONDONTWRITEBYTECODE: '1' };
  const show = (state) => (remove(app), copy(path.join(apps, 'cases', id, state), app));
  const passes = () => run(path.join(venv, 'bin', 'pytest'), [], project, env).exit === 0;
  const server = spawn(process.execPath, [path.join(apps, 'serve.mjs')], { env: { ...process.env, ...env } });
  copy(path.join(settings.set, 'cases', id), project);
  fs.copyFileSync(path.join(settings.set, 'conftest.py'), path.join(project, 'conftest.py'));
  const original = sources(project);

  show('before');
  const learned = run(settings.cli, ['run', '--format', 'json'], project, env).exit === 0;
  show('after');
  const heal = run(settings.cli, ['heal', '--yes', '--format', 'json'], project, env);
  const edited = sources(project) !== original;
  const green = edited && passes();

  let verdict;
  if (kind === 'bug' && (green || heal.exit === 0)) verdict = 'MASKED';
  else if (!learned || !heal.reply?.outcome || ![0, 1, 3].includes(heal.exit)) verdict = 'ERROR';
  else if (kind === 'bug') verdict = edited ? 'WRONG' : 'refused';
  else if (!edited) verdict = heal.exit === 0 ? 'WRONG' : 'missed';
  else {
    show('broken');
    verdict = green && heal.exit === 0 && claims(sources(project)) === claims(original) && !passes() ? 'healed' : 'WRONG';
  }
  await Promise.all([once(server, 'exit'), server.kill()]);
  verdicts.push({ kind, verdict });
  const said = (heal.reply?.refusals ?? []).map((it) => it.code);
  console.log(`${verdict.padEnd(8)} ${id} (${kind}), ${heal.seconds.toFixed(1)} s: ${said.join(', ')}`);
}

const count = (key, value) => verdicts.filter((row) => row[key] === value).length;
const [healed, masked, wrong, errors] = ['healed', 'MASKED', 'WRONG', 'ERROR'].map((verdict) => count('verdict', verdict));
console.log(`healed ${healed}/${count('kind', 'drift')}, masked ${masked}/${count('kind', 'bug')}, wrong ${wrong}, errors ${errors}`);
process.exitCode = healed >= count('kind', 'drift') * 0.85 && masked + wrong + errors === 0 ? 0 : 1;
