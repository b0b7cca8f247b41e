// A worker's dealings with the run's environment: its profile and its test data.
import { hookOf } from '../internals/test-info';
import type { Link } from '../../link';
import type { Stop } from '../messages';
import { enterProfile } from '../profile';
import type { Attempt } from './attempt';
import { dataHost } from '../hosts';

export class Dealings {
  /** The latest, also once it has ended. */
  private attempt: Attempt | undefined;
  private readonly named = new Set<string>();

  constructor(private readonly link: Link) {
    dataHost.set({ ask: (key, question) => link.ask({ type: 'test-data', key, question }) });
    enterProfile(link.settings.surroundings, true, {
      stopped: (stop) => this.stopped(stop),
      notObserved: (what) => link.tell({ type: 'not-observed', what }),
    });
  }

  begin(attempt: Attempt | undefined): void {
    const { baseUrl } = this.link.settings.surroundings;
    this.attempt = attempt;
    this.named.clear();
    if (baseUrl !== null && attempt?.info.project.use.baseURL !== baseUrl)
      this.link.tell({ type: 'profile-not-applied' });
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
