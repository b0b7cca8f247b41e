// A worker's dealings with the run's environment: its profile, its test data, and the evidence of a failure.
import { hookOf } from '../internals/test-info';
import type { Link } from '../link';
import type { Stop } from '../messages';
import { enterProfile } from '../profile';
import type { Attempt } from './attempt';
import { hostTestDataWith } from './data-host';
import { Screenshots } from './screenshots';

export class Dealings {
  /** The latest, also once it has ended. */
  private attempt: Attempt | undefined;
  private readonly named = new Set<string>();
  private screenshots: Screenshots | undefined;

  constructor(private readonly link: Link) {
    hostTestDataWith({ ask: (key, question) => link.ask({ type: 'test-data', key, question }) });
    enterProfile(link.settings.surroundings, true, {
      stopped: (stop) => this.stopped(stop),
      notObserved: (what) => link.tell({ type: 'not-observed', what }),
    });
  }

  begin(attempt: Attempt | undefined): void {
    const { baseUrl, masks } = this.link.settings.surroundings;
    this.attempt = attempt;
    this.named.clear();
    if (baseUrl !== null && attempt?.info.project.use.baseURL !== baseUrl)
      this.link.tell({ type: 'profile-not-applied' });
    if (masks) (this.screenshots ??= new Screenshots(this.link, masks)).begin(attempt);
  }

  /** Asked, so that the supervisor knows of it before the runner reports the failure that it causes. */
  private stopped(stop: Stop): void {
    if (this.named.has(stop.request)) return;
    this.named.add(stop.request);
    const { info, typed = [] } = this.attempt ?? {};
    const reach = info && hookOf(info) === 'beforeAll' ? 'file' : 'test';
    this.link.ask({ type: 'stopped', key: info?.testId ?? null, reach, typed, ...stop });
  }
}
