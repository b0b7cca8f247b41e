// Runs the project's Cypress through its module API. The arguments are the folder of its package, and then the user's.
import fs from 'node:fs';
import path from 'node:path';
import { watchGroups } from '../groups';
import { sleep } from '../time';
import { Link } from '../link';
import type { Handshake, Supervisor } from './messages';
import { Relay } from './relay';
import { Results } from './results';
import { userConfigIn, wrapConfig } from './wrapper';

interface Options {
  project?: string;
  configFile?: string;
  config?: string;
  [other: string]: unknown;
}

interface CypressModule {
  cli: { parseRunArguments(words: string[]): Promise<Options> };
  run(options: Options): Promise<{ status?: string; message?: string; totalFailed?: number }>;
}

const OF_AN_INNER_RUN = { record: undefined, key: undefined, parallel: undefined, group: undefined, reporter: 'dot' };

async function isReady({ ask }: Supervisor): Promise<boolean> {
  for (const isLate of [false, true]) {
    let answer: unknown;
    while ((answer = ask({ type: 'ready', isLate })) === null) await sleep(50);
    if (!answer) return false;
  }
  return true;
}

async function run(supervisor: Supervisor, settings: Handshake, [folder, ...words]: string[]): Promise<number> {
  const cypress = require(folder!) as CypressModule;
  const { version } = require(path.join(folder!, 'package.json')) as { version: string };
  supervisor.tell({ type: 'tools', versions: { cypress: version } });
  const options = await cypress.cli.parseRunArguments(['cypress', 'run', ...words]);
  const project = path.resolve(options.project ?? '.');
  const config = userConfigIn(project, options.configFile);
  if (!(await isReady(supervisor))) return (supervisor.tell({ type: 'finished' }), 1);

  const results = new Results(supervisor, project);
  const relay = await Relay.open(project, (message) => results.hear(message));
  const wrapper = wrapConfig(project, config, { ...settings, relay: relay.url });
  process.on('exit', () => fs.rmSync(path.dirname(wrapper), { recursive: true, force: true }));
  const ended = await cypress.run({ ...options, ...(settings.isInner && OF_AN_INNER_RUN), configFile: wrapper });
  if (ended.status === 'failed' && !results.hasBegun) throw new Error(ended.message);
  if (ended.status === 'failed') return 1;
  results.finish(config);
  return Math.min(ended.totalFailed ?? 0, 1);
}

const link = new Link();
link.connect(process.env.TRUEGREEN_CHANNEL!);
watchGroups(link, () => {});
// Cypress gets the signal too, and has a browser to close.
let isStopping = false;
process.on('SIGINT', () => (isStopping = true));
const supervisor: Supervisor = { tell: (it) => link.tell(it as never), ask: (it) => link.ask(it as never) };
void run(supervisor, link.settings as unknown as Handshake, process.argv.slice(2))
  .catch((error: Error) => {
    // One that was stopped as it started has refused nothing.
    if (!isStopping) supervisor.tell({ type: 'refused', message: error.message });
    return 1;
  })
  .then((code) => process.exit(code));
