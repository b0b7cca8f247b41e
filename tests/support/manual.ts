// The manual's pages, and the examples in them.
import fs from 'node:fs';
import path from 'node:path';
import { root } from '../../scripts/commands.mjs';

export const PAGES = ['README.md', ...fs.readdirSync(path.join(root, 'docs')).map((name) => `docs/${name}`)]
  .filter((name) => name.endsWith('.md'))
  .map((name) => [name, fs.readFileSync(path.join(root, name), 'utf8')]);

export const blocks = (language) =>
  PAGES.flatMap(([name, text]) =>
    [...text.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm'))].map(([, block]) => [name, block]),
  );
