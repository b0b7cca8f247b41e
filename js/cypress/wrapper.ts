// Writes a config that loads the user's, so that none of their files is edited.
import fs from 'node:fs';
import path from 'node:path';
import type { Settings } from './messages';

export function userConfigIn(project: string, named: string | undefined): string {
  const names = named ? [named] : ['ts', 'js', 'mjs', 'cjs'].map((ending) => `cypress.config.${ending}`);
  const found = names.map((name) => path.resolve(project, name)).find((file) => fs.existsSync(file));
  if (!found) throw new Error(`There is no ${named ?? 'cypress.config.js'} in ${project}.`);
  return found;
}

function isInAModulePackage(file: string): boolean {
  const folder = path.dirname(file);
  const manifest = path.join(folder, 'package.json');
  if (!fs.existsSync(manifest)) return folder !== file && isInAModulePackage(folder);
  return /"type"\s*:\s*"module"/.test(fs.readFileSync(manifest, 'utf8'));
}

/** As source code, for a file in `folder` to import. */
export const specifier = (folder: string, file: string): string =>
  JSON.stringify(`./${path.relative(folder, file).replaceAll(path.sep, '/')}`);

/** Gives the new config, in a folder of its own. It has the ending of the user's, so Cypress loads it the same way. */
export function wrapConfig(project: string, config: string, settings: Settings): string {
  const parent = path.join(project, '.truegreen');
  fs.mkdirSync(parent, { recursive: true });
  const [folder, ending] = [fs.mkdtempSync(path.join(parent, 'cypress-')), path.extname(config)];
  const first = `module.exports = require(${JSON.stringify(path.join(__dirname, 'config.js'))}).prepare(
  ${JSON.stringify({ ...settings, project, config, folder })},
);\n`;
  fs.writeFileSync(path.join(folder, 'first.cjs'), first, { mode: 0o600 });
  const theirs = specifier(folder, config);
  const isEsm = /^\.(m?ts|mjs)$/.test(ending) || (ending === '.js' && isInAModulePackage(config));
  const text = isEsm
    ? `import wrap from './first.cjs';\nimport theirs from ${theirs};\nexport default wrap(theirs);\n`
    : `const wrap = require('./first.cjs');\nmodule.exports = wrap(require(${theirs}));\n`;
  const wrapper = path.join(folder, `cypress.config${ending}`);
  fs.writeFileSync(wrapper, `// @ts-nocheck\n${text}`);
  return wrapper;
}
