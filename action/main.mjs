// The GitHub Action's three steps. It runs from a bare checkout, so it imports only Node's own modules.
import path from 'node:path';
import { projectRoot } from './project.mjs';
import { tell } from './tell.mjs';
import { test } from './test.mjs';
import { annotate, setOutput } from './workflow.mjs';

const STEPS = { store: () => setOutput('folder', path.join(projectRoot(), '.truegreen')), test, tell };

try {
  await STEPS[process.argv[2]]();
} catch (error) {
  annotate('error', error.message);
  process.exitCode = 2;
}
