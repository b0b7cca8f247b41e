// What the build bundles, each in place of the files that `tsc` wrote for it.
import { root } from './commands.mjs';

const common = { absWorkingDir: root, outbase: 'js', outdir: 'dist', bundle: true, minify: true, target: 'es2023' };

/** @type {import('esbuild').BuildOptions[]} */
export const BUNDLES = [
  // The panel, and what Selenium and Cypress run in a browser.
  {
    ...common,
    entryPoints: [
      { in: 'js/panel/main.ts', out: 'panel/panel' },
      { in: 'js/panel/panel.css', out: 'panel/panel' },
      { in: 'js/page/remote.ts', out: 'page/remote' },
      { in: 'js/cypress/support/index.ts', out: 'cypress/support/index' },
    ],
  },
  { ...common, entryPoints: [{ in: 'web-vitals', out: 'page/web-vitals' }], globalName: 'webVitals' },
  { ...common, entryPoints: ['js/mcp/sdk.ts'], platform: 'node', keepNames: true },
];
