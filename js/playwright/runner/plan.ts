// Describes Playwright's config and its tests to the supervisor.
import path from 'node:path';
import type { FullConfig, Suite, TestCase } from '@playwright/test/reporter';
import { globalHooksOf, type WebServer, webServersOf } from '../internals/suite';
import type { Link } from '../../link';
import type { Message, PlannedTest } from '../messages';

const TESTS_A_MESSAGE = 500;

export const folderOf = (config: FullConfig): string =>
  config.configFile ? path.dirname(config.configFile) : process.cwd();

export const fileOf = (suite: Suite): string => suite.location?.file ?? suite.allTests()[0]!.location.file;

export function describeConfig(config: FullConfig): Message {
  const folder = folderOf(config);
  const reports = config.reporter
    .filter(([name]) => !path.isAbsolute(name))
    .flatMap(([, options]): unknown[] => [options?.outputFile, options?.outputFolder, options?.outputDir])
    .filter((output) => typeof output === 'string');
  return {
    type: 'configured',
    variables: process.env,
    globalHooks: globalHooksOf(config),
    reporters: config.reporter.map(([name]) => name),
    outputs: [
      ...config.projects.map(({ outputDir }) => outputDir),
      ...reports.map((output) => path.resolve(folder, output)),
    ],
    baseUrl: config.projects.map(({ use }) => use.baseURL).find((url) => typeof url === 'string' && url) ?? null,
    hasServers: webServersOf(config, config.projects).length + globalHooksOf(config).length > 0,
    failsOnFlaky:
      Boolean((config as { failOnFlakyTests?: boolean }).failOnFlakyTests) ||
      process.argv.includes('--fail-on-flaky-tests'),
    shard: config.shard && [config.shard.current, config.shard.total],
  };
}

export function portOf({ port, url = '' }: WebServer): number | undefined {
  const number = Number(port ?? (URL.canParse(url) ? new URL(url).port : 0));
  return Number.isInteger(number) && number > 0 && number < 65_536 ? number : undefined;
}

export function portsOf(config: FullConfig): number[] {
  return [...new Set(webServersOf(config, config.projects).flatMap((server) => portOf(server) ?? []))];
}

export function tellTests(link: Link, type: 'tests' | 'unsplit', config: FullConfig, root: Suite): void {
  const tests = describeTests(config, root);
  for (let from = 0; from < tests.length; from += TESTS_A_MESSAGE) {
    link.tell({ type, tests: tests.slice(from, from + TESTS_A_MESSAGE) });
  }
}

/** The names of those that set up or clean up for others. */
export const supportProjects = (config: FullConfig): Set<string | undefined> =>
  new Set(config.projects.flatMap(({ dependencies, teardown }) => [...dependencies, teardown]));

function describeTests(config: FullConfig, root: Suite): PlannedTest[] {
  const support = supportProjects(config);
  const describe = (test: TestCase, project: string, file: Suite): PlannedTest => ({
    key: test.id,
    project,
    file: fileOf(file),
    titles: test.titlePath().slice(3).map(String),
    repeat: test.repeatEachIndex,
    location: test.location,
    support: support.has(project),
  });
  return root.suites.flatMap((project) =>
    project.suites.flatMap((file) => file.allTests().map((test) => describe(test, project.title, file))),
  );
}
