// The step that has the token. It runs none of the project's code, and its troubles are only warnings.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { annotate, input, pullRequest } from './workflow.mjs';

const LONGEST_COMMENT = 60_000;
const A_PAGE = 100;

/** @type {(method: string, route: string, body?: object) => Promise<any>} */
async function api(method, route, body) {
  const headers = { authorization: `Bearer ${input('TOKEN')}`, accept: 'application/vnd.github+json' };
  const url = `${process.env.GITHUB_API_URL}/repos/${process.env.GITHUB_REPOSITORY}/${route}`;
  const response = await fetch(url, {
    method,
    headers,
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(30_000),
  });
  if (!response.ok) throw new Error(`GitHub answered ${response.status}.`);
  return response.json();
}

/** @type {(number: number, markdown: string) => Promise<unknown>} */
async function comment(number, markdown) {
  const mark = `<!-- truegreen:${encodeURIComponent(input('NAME'))} -->`;
  const body = `${mark}\n${markdown.slice(0, LONGEST_COMMENT)}`;
  // Anyone can start a comment with the mark. A workflow's own token has no login to ask for.
  const headers = { authorization: `Bearer ${input('TOKEN')}` };
  const { login } = await (await fetch(`${process.env.GITHUB_API_URL}/user`, { headers })).json();
  const isOurs = ({ body, user }) => body?.startsWith(mark) && (login ? user.login === login : user.type === 'Bot');
  for (let page = 1; ; page++) {
    const comments = await api('GET', `issues/${number}/comments?per_page=${A_PAGE}&page=${page}`);
    const own = comments.find(isOurs);
    if (own) return api('PATCH', `issues/comments/${own.id}`, { body });
    if (comments.length < A_PAGE) return api('POST', `issues/${number}/comments`, { body });
  }
}

/** @type {(files: string[], pull: ReturnType<typeof pullRequest>) => void} */
function commit(files, pull) {
  const login = `AUTHORIZATION: basic ${btoa(`x-access-token:${input('TOKEN')}`)}`;
  const header = `http.${process.env.GITHUB_SERVER_URL}/.extraheader`;
  // By variables, so that the token is in no command line. The empty header drops the one that the checkout left.
  const settings = [
    ['core.hooksPath', '/dev/null'],
    ['core.fsmonitor', 'false'],
    ['user.name', 'github-actions[bot]'],
    ['user.email', '41898282+github-actions[bot]@users.noreply.github.com'],
    [header, ''],
    [header, login],
  ];
  const env = { ...process.env, GIT_CONFIG_COUNT: String(settings.length), GIT_LITERAL_PATHSPECS: '1' };
  settings.forEach(([key, value], at) =>
    Object.assign(env, { [`GIT_CONFIG_KEY_${at}`]: key, [`GIT_CONFIG_VALUE_${at}`]: value }),
  );
  const git = (...words) => execFileSync('git', words, { env, encoding: 'utf8', stdio: 'pipe' }).trim();

  if (pull && git('rev-parse', 'HEAD') !== pull.head.sha)
    throw new Error('The checkout is a merge. Give actions/checkout `ref: ${{ github.head_ref }}`.');
  const branch = pull ? `refs/heads/${pull.head.ref}` : process.env.GITHUB_REF;
  if (!branch.startsWith('refs/heads/')) throw new Error(`${branch} is no branch.`);
  git('commit', '--only', '--message=Repair locators that drifted', '--', ...files);
  git('push', 'origin', `HEAD:${branch}`);
}

export async function tell() {
  const [{ markdown, files }, pull] = [JSON.parse(fs.readFileSync(input('FINDINGS'), 'utf8')), pullRequest()];
  // A fork's token can write nothing.
  if (pull?.isOfAFork) return;
  try {
    if (input('COMMIT') === 'true' && files.length > 0) commit(files, pull);
  } catch (error) {
    annotate('warning', `The repairs were not pushed. ${error.message}`);
  }
  if (pull && input('COMMENT') === 'true')
    await comment(pull.number, markdown).catch((error) =>
      annotate('warning', `There is no comment. ${error.message} The job needs \`pull-requests: write\`.`),
    );
}
