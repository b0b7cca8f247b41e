// Brings one of Playwright's processes under the run's profile.
import type { Witness } from './guard';
import { onBaseUrl, overrideInWorker } from './internals/base-url';
import { asPartOfPlaywright } from './internals/frames';
import type { Surroundings } from './messages';

const originOf = (url: string): string => (URL.canParse(url) ? new URL(url).origin : 'no address');

export function enterProfile({ baseUrl, guard }: Surroundings, isWorker: boolean, witness: Witness): void {
  if (baseUrl !== null && isWorker) {
    overrideInWorker(baseUrl);
    const known = [baseUrl, ...(guard?.origins ?? [])].map(originOf);
    onBaseUrl((own) => {
      if (known.includes(originOf(own))) return;
      witness.notObserved(`the profile's app, in tests that have ${originOf(own)} as their own baseURL`);
    });
  }
  // A run with no profile does not pay for loading it.
  if (guard)
    new (asPartOfPlaywright(() => require('./guard') as typeof import('./guard')).Guard)(guard, witness).install();
}
