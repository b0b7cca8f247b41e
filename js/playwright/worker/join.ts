// How a worker comes to its run: at once, or after waiting as a spare.
import { importTestApi, loadTestApi, rehearseFixtures, rehearseStacks } from '../internals/loading';
import { type Adoption, reportVariables } from '../internals/ipc';
import { loadAddon } from '../../addon';
import { Link } from '../../link';
import type { Spares } from '../messages';
import { apply } from '../settings';
import { applyChanges, changesBetween } from '../variables';
import { Browsers } from './browsers';
import { watchWorker } from './worker';

export function joinAsWorker(address: string): void {
  const link = new Link();
  link.connect(address);
  apply(link.settings);
  new Browsers(link, watchWorker(link)).joinSpawns();
}

function rehearse(): void {
  loadAddon();
  rehearseFixtures();
  rehearseStacks();
}

export function joinAsSpare({ browser, folder }: Spares): void {
  const link = new Link();
  const browsers = new Browsers(link, watchWorker(link));
  browsers.joinSpawns();
  if (browser) browsers.startSpare(browser, folder);
  void loadTestApi();
  if (folder) setImmediate(() => void importTestApi().then(() => link.channel || rehearse()));

  process.once('message', ({ params }: Adoption) => {
    applyChanges(params.changes);
    // Playwright passes on what a set-up project's worker set, and would count what the adoption did.
    const adopted = { ...process.env };
    reportVariables(() => changesBetween(adopted, process.env));
    link.connect(params.address);
    apply(link.settings);
  });
}
