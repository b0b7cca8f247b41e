// YAML cases, written inline.
import { project } from './project.ts';

export const exec = (command, more = '') => `{ action: exec, command: ${JSON.stringify(command)}${more} }`;

export const check = (keys, more = '') => `{ action: assert, assertion: { type: ${keys} }${more} }`;

export const yaml = (name, steps, more = '') =>
  `version: "1.0"\nmeta: { name: ${name} }\n${more}steps:\n${steps.map((step) => `  - ${step}\n`).join('')}`;

export const echoes = (name, expected = 'hello') =>
  yaml(name, [exec('echo hello'), check(`stdout_contains, expected: ${expected}`)]);

/** With no Playwright and no package. */
export const bare = (files) =>
  project({ 'package.json': null, 'playwright.config.ts': null, ...files }, { packages: null });
