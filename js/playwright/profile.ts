// Brings one of Playwright's processes under the run's profile.
import type { Witness } from './guard';
import { overrideInWorker } from './internals/base-url';
import { asPartOfPlaywright } from './internals/frames';
import type { Surroundings } from './messages';

export function enterProfile({ baseUrl, guard }: Surroundings, isWorker: boolean, witness: Witness): void {
  if (baseUrl !== null && isWorker) overrideInWorker(baseUrl);
  // A run with no profile does not pay for loading it.
  if (guard)
    new (asPartOfPlaywright(() => require('./guard') as typeof import('./guard')).Guard)(guard, witness).install();
}
