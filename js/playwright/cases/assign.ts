// Which of Playwright's projects run which cases.
import path from 'node:path';
import type { FullConfig, FullProject } from '@playwright/test/reporter';
import { collectAlso, matcherOf } from '../internals/collecting';
import type { Cases } from '../messages';
import { folderOf, supportProjects } from '../runner/plan';
import { declared } from './loading';

function isAskedFor(names: string[], { name }: FullProject): boolean {
  const pattern = (wanted: string): RegExp =>
    new RegExp(`^${wanted.replace(/\W/g, (it) => (it === '*' ? '.*' : `\\${it}`))}$`, 'i');
  return names.length === 0 || names.some((wanted) => pattern(wanted).test(name));
}

/**
 * A case with a page runs wherever a spec in its place would, and any other case runs once. Returns the function that
 * ends the collecting, and gives the files that were loaded or left out on purpose.
 */
export function assignCases(config: FullConfig, cases: Cases): () => string[] {
  const support = supportProjects(config);
  const projects = config.projects
    .filter(({ name }) => !support.has(name))
    .map((project) => ({ project, matches: matcherOf(project.testMatch), ignores: matcherOf(project.testIgnore) }));
  const [filesOf, leftOut] = [new Map<FullProject, string[]>(), [] as string[]];
  for (const [name, { needsAPage }] of Object.entries(cases.files)) {
    const file = path.join(cases.root, name);
    const open = projects.filter(({ ignores }) => !ignores(file));
    const matching = open.filter(({ matches }) => matches(file.replace(/\.case\.ya?ml$/, '.spec.ts')));
    const nearby = matching.filter(({ project }) => file.startsWith(project.testDir + path.sep));
    const tiers = [nearby, matching, open].map((tier) => tier.map(({ project }) => project));
    const asked = (tier: FullProject[]): FullProject[] => tier.filter((it) => isAskedFor(cases.projects, it));
    const hosts = needsAPage ? asked(tiers.find((tier) => tier.length > 0) ?? []) : asked(tiers.flat()).slice(0, 1);
    for (const project of hosts) (filesOf.get(project) ?? filesOf.set(project, []).get(project)!).push(file);
    if (hosts.length === 0) leftOut.push(file);
  }
  const end = collectAlso(filesOf, folderOf(config));
  return () => (end(), [...declared, ...leftOut]);
}
