// The step that runs the project's code, and decides the job.
import fs from 'node:fs';
import path from 'node:path';
import { projectRoot, truegreen } from './project.mjs';
import { annotate, input, pullRequest, setOutput, withoutCommands } from './workflow.mjs';

const MOST_ANNOTATIONS = 50;
const RUNS_KEPT = '5';

/** @type {(text: string) => string} */
const asCode = (text) => text.replace(/^/gm, '    ');

/** @type {(heal: any) => string} */
function healAsMarkdown({ outcome, edits, refusals }) {
  const where = ({ location }) => (location ? `${location.file}:${location.line}` : '');
  const parts = [
    ...edits.map(
      (it) => `**Repair, ${it.status}**\n\n${asCode(`${where(it)}\n- ${it.before}\n+ ${it.after}\n${it.why}`)}`,
    ),
    ...refusals.map((it) => `**Not repaired: ${it.code}**\n\n${asCode(`${where(it)}\n${it.message}`)}`),
  ];
  return [`## truegreen heal: ${outcome}`, ...parts].join('\n\n');
}

/** @type {(document: any) => void} */
function annotateLines({ failures = [], reasons = [], edits = [] }) {
  const all = [
    ...failures.map((it) => ['error', it.class, it.message, it.location]),
    ...reasons
      .filter((it) => !it.accepted)
      .map((it) => [it.level === 'block' ? 'error' : 'warning', it.code, `${it.message}\n${it.help}`, it.location]),
    ...edits.map((it) => ['notice', 'repair', `${it.after}\n${it.why}`, it.location]),
  ];
  for (const [level, title, message, at] of all.slice(0, MOST_ANNOTATIONS)) {
    const place = at && {
      file: path.relative(process.env.GITHUB_WORKSPACE, path.join(projectRoot(), at.file)).replaceAll('\\', '/'),
      line: at.line,
    };
    annotate(level, message, { title: `truegreen: ${title}`, ...place });
  }
}

export function test() {
  const [command, isOfAFork] = [input('COMMAND'), pullRequest()?.isOfAFork];
  if (command !== 'run' && command !== 'heal')
    throw new Error(`\`command\` is \`run\` or \`heal\`, and not "${command}".`);
  if (isOfAFork && process.env.GITHUB_EVENT_NAME === 'pull_request_target')
    throw new Error(
      "On `pull_request_target`, a fork's tests would run with this repository's secrets. Use `pull_request`.",
    );
  const args = input('ARGS')
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const applies = command === 'heal' && input('COMMIT') === 'true' && !isOfAFork;
  const { exit, document } = withoutCommands(() => truegreen(command, ...(applies ? ['--yes'] : []), ...args));

  // By the outcome too, since some flags exit 0 without a pass. A repair does not make this commit green: the next one is.
  process.exitCode = exit === 0 && /^(passed|nothing-to-heal)$/.test(document.outcome) ? 0 : exit || 1;
  setOutput('outcome', document.outcome);
  setOutput('receipt', document.receipt ?? '');
  annotateLines(document);
  const markdown =
    command === 'heal' ? healAsMarkdown(document) : truegreen('report', document.runId, '--markdown').document.content;
  fs.appendFileSync(process.env.GITHUB_STEP_SUMMARY, `${markdown}\n`);

  const applied = (document.edits ?? []).filter(({ status }) => status === 'applied');
  const files = [...new Set(applied.map(({ location }) => path.join(projectRoot(), location.file)))];
  const findings = path.join(fs.mkdtempSync(path.join(process.env.RUNNER_TEMP, 'truegreen-')), 'findings.json');
  fs.writeFileSync(findings, JSON.stringify({ markdown, files }));
  setOutput('findings', findings);
  try {
    truegreen('prune', '--keep', RUNS_KEPT);
  } catch (error) {
    annotate('warning', `Old runs were not removed. ${error.message}`);
  }
}
