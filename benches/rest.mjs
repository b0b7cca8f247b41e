// Schemathesis against the OpenAPI document. It needs Python 3.10 or later.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { attempt, must, root } from '../scripts/commands.mjs';
import { environment, project, seconds } from './measure.mjs';

const TRUEGREEN = 'node_modules/.bin/truegreen';
const CHECKS =
  'not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,ignored_auth';

/** @param {import('./measure.mjs').Bench} bench */
export default function benchmark(bench) {
  const tools = path.join(root, 'node_modules', '.cache', 'schemathesis', 'bin');
  if (!fs.existsSync(path.join(tools, 'schemathesis'))) {
    must('python3', ['-m', 'venv', path.dirname(tools)]);
    must(path.join(tools, 'pip'), ['install', '--quiet', 'schemathesis~=4.0']);
  }
  const folder = project(bench, {
    '.gitignore': 'node_modules',
    'truegreen.config.yaml': 'cases: { allowExec: true }',
    'a.case.yaml':
      'steps:\n  - { action: exec, command: git --version }\n  - { action: assert, assertion: { type: exit_code, expected: 0 } }\n',
  });
  seconds(folder, [TRUEGREEN, 'run']);
  const serve = (...words) =>
    JSON.parse(
      execFileSync(TRUEGREEN, ['serve', '--format=json', ...words], { cwd: folder, env: environment(folder) }),
    );
  const { url, token } = serve('--detach', '--port=0');
  const { origin } = new URL(url);
  const env = {
    ...process.env,
    SCHEMATHESIS_HOOKS: path.join(root, 'benches', 'rest_hooks.py'),
    OWN_ORIGIN: origin,
    PROJECT: folder,
    PYTHONDONTWRITEBYTECODE: '1',
  };
  // That stream never ends, so there is no response to judge.
  const flags = [
    '--checks',
    CHECKS,
    '--exclude-path',
    '/api/events',
    '--max-examples',
    '50',
    '--max-time',
    '300',
    '--seed',
    '13',
    '--request-timeout',
    '90',
  ];
  const words = ['run', `${origin}/openapi.json`, '--header', `Authorization: Bearer ${token}`, ...flags];
  const holds = attempt(path.join(tools, 'schemathesis'), words, { cwd: bench.scratch, env, stdio: 'inherit' });
  serve('--stop');
  console.log(
    `${holds ? 'ok  ' : 'MISS'}  Schemathesis finds no server error, and no answer that the document does not allow`,
  );
  if (!holds) process.exitCode = 1;
}
