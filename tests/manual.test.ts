// The manual's examples, as a reader would copy them.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import YAML from 'yaml';
import { root } from '../scripts/commands.mjs';
import { blocks, PAGES } from './support/manual';
import { installed, project } from './support/project';

const schema = (name) => JSON.parse(fs.readFileSync(path.join(installed, 'schemas', `${name}.json`), 'utf8'));

test('each config, case and requirement in it is valid', async () => {
  const kinds = { config: 0, case: 0, requirement: 0 };
  for (const [page, text] of blocks('yaml')) {
    const [data, settings] = [YAML.parseAllDocuments(text)[0].toJS(), Object.keys(schema('config').properties)];
    const isAScript = data.goals && Object.values(data.goals).some(Array.isArray);
    const isACase = Array.isArray(data.steps) && data.steps[0].action;
    const isAConfig = !isAScript && Object.keys(data).every((key) => settings.includes(key));
    const [kind, file, ...words] = isACase
      ? ['case', 'a.case.yaml', 'case', 'validate']
      : data.claims
        ? ['requirement', 'r.yaml', 'assess', '--requirements', 'r.yaml']
        : isAConfig
          ? ['config', 'truegreen.config.yaml', 'assess']
          : [];
    if (!kind) continue;
    kinds[kind]++;
    const { error, mistakes = [] } = await project({ [file]: text, 'a.spec.ts': '' }).json(...words);
    expect([page, error?.code.startsWith('bad-') ? error : false, mistakes]).toEqual([page, false, []]);
  }
  expect(Math.min(...Object.values(kinds))).toBeGreaterThan(0);
});

test('each command in it is one, with flags that it has', () => {
  const help = fs.readFileSync(path.join(root, 'tests/surface/help.txt'), 'utf8').split('\n---\n');
  const lines = blocks('sh').flatMap(([, block]) => [...block.matchAll(/^(?:npx )?truegreen ([a-z]+)([^#|&\n]*)/gm)]);
  const wrong = lines.filter(([, command, words]) => {
    const page = help.find((it) => it.includes(`Usage: truegreen ${command} `)) ?? '';
    const passesFlagsOn = /\[(ARGS|SPEC)\]/.test(page);
    return (
      !page || (words.match(/(?<= )--[a-z-]+/g) ?? []).some((flag) => !passesFlagsOn && !page.includes(`${flag} `))
    );
  });
  expect([lines.length > 30, wrong.map(([line]) => line)]).toEqual([true, []]);
});

test('each link in it leads to a file, and to a heading there', () => {
  const anchors = (text) =>
    [...text.matchAll(/^#+ (.*)/gm)].map(([, it]) =>
      it
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap(([name, text]) =>
    [...text.matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = path.join(root, file ? path.join(path.dirname(name), file) : name);
      const isThere = fs.existsSync(target) && (!anchor || anchors(fs.readFileSync(target, 'utf8')).includes(anchor));
      return isThere ? [] : [`${name}: ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});
