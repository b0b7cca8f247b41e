// Describes Playwright's config and its tests to the supervisor.
import path from 'node:path';
import type { FullConfig, Suite, TestCase } from '@playwright/test/reporter';
import { globalHooksOf, webServersOf } from '../internals/suite';
import type { Message, PlannedTest } from '../messages';

export function describeConfig(config: FullConfig): Message {
  const folder = config.configFile ? path.dirname(config.configFile) : process.cwd();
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
    hasBaseUrl: config.projects.some(({ use }) => Boolean(use.baseURL)),
    failsOnFlaky:
      Boolean((config as { failOnFlakyTests?: boolean }).failOnFlakyTests) ||
      process.argv.includes('--fail-on-flaky-tests'),
  };
}

export function portsOf(config: FullConfig): number[] {
  const ports = webServersOf(config, config.projects).map(({ port, url = '' }) =>
    Number(port ?? (URL.canParse(url) ? new URL(url).port : 0)),
  );
  return [...new Set(ports)].filter((port) => Number.isInteger(port) && port > 0 && port < 65_536);
}

export function describeTests(config: FullConfig, root: Suite): PlannedTest[] {
  const support = new Set(config.projects.flatMap(({ dependencies, teardown }) => [...dependencies, teardown]));
  const describe = (test: TestCase, project: string, file: Suite): PlannedTest => ({
    key: test.id,
    project,
    file: file.location?.file ?? test.location.file,
    titles: test.titlePath().slice(3).map(String),
    repeat: test.repeatEachIndex,
    location: test.location,
    support: support.has(project),
  });
  return root.suites.flatMap((project) =>
    project.suites.flatMap((file) => file.allTests().map((test) => describe(test, project.title, file))),
  );
}
