// Playwright in the foreground. Nothing is watched, and only the settings and the profile apply.
import type { Settings } from './messages';
import { enterProfile } from './profile';
import { Workers } from './runner/workers';
import { apply } from './settings';
import { dataHost } from './hosts';

export function handOver(text: string, isRunner: boolean): void {
  const settings = JSON.parse(text) as Settings;
  apply(settings);
  enterProfile(settings.surroundings, !isRunner, {
    stopped: ({ request, why }) => console.error(`truegreen stopped ${request}, because ${why}.`),
    notObserved: () => {},
  });
  dataHost.set({ suite: settings.surroundings.suite, profile: settings.surroundings.profile ?? undefined });
  if (isRunner) new Workers(() => ({ TRUEGREEN_SETTINGS: text })).joinForks();
}
