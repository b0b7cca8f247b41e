// Makes each case a file that Playwright can load.
import path from 'node:path';
import { loadWith } from '../internals/collecting';
import { asPartOfPlaywright } from '../internals/frames';
import type { Cases, Place, Settings } from '../messages';

/** What a case needs of the worker that plays it. */
export interface CaseHost {
  placeNext(selector: string, place: Place): void;
  group(group: number, isGoing: boolean): void;
  account(account: object): void;
}

export const declared = new Set<string>();
export const worker: { host?: CaseHost } = {};

export function loadCases(cases: Cases, settings: Settings): void {
  const names = new Map(Object.keys(cases.files).map((name) => [path.join(cases.root, name), name]));
  loadWith([...names.keys()], (file) => {
    declared.add(file);
    asPartOfPlaywright(() => require('./declare') as typeof import('./declare')).declare(
      names.get(file)!,
      cases,
      settings,
    );
  });
}
