// Stands in for Cypress's binary behind its real module API: loads the config, bundles, and runs specs in Chromium.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from '@playwright/test';
import { build } from 'esbuild';
import { peers } from '../../../scripts/frameworks.mjs';

const flag = (name) => (process.argv.includes(name) ? process.argv[process.argv.indexOf(name) + 1] : undefined);
const [project, configFile, listeners] = [flag('--run-project'), flag('--config-file'), {}];

process.chdir(path.dirname(configFile));
const { e2e } = (await import(pathToFileURL(configFile))).default;
await e2e.setupNodeEvents((event, listener) => (listeners[event] = listener), {
  ...e2e,
  screenshotsFolder: 'cypress/screenshots',
});

/** As webpack's preprocessor does it: through `fs`, with an inline map. */
async function bundle(file) {
  const read = ({ path }) => new Promise((done) => fs.readFile(path, (_, contents) => done({ contents })));
  const plugins = [{ name: 'fs', setup: (it) => it.onLoad({ filter: /\.js$/ }, read) }];
  const options = { absWorkingDir: project, outfile: 'out.js', sourcemap: 'external', logLevel: 'silent' };
  const { outputFiles } = await build({ ...options, entryPoints: [file], bundle: true, write: false, plugins });
  const map = JSON.parse(outputFiles[0].text);
  map.sources = map.sources.map((source) => `webpack://shop/./${source}`);
  return `${outputFiles[1].text}//# sourceMappingURL=data:application/json;charset=utf-8;base64,${btoa(JSON.stringify(map))}`;
}

const all = fs.readdirSync(path.join(project, 'cypress/e2e')).map((name) => `cypress/e2e/${name}`);
const specs = (flag('--spec')?.split(',') ?? all).map((it) => ({
  relative: path.relative(project, path.resolve(project, it)),
}));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM_PATH, args: ['--disable-web-security'] });
await listeners['before:run']({ specs, browser: { name: 'chromium', version: browser.version() } });
let totalFailed = 0;
for (const spec of specs) {
  const page = await browser.newPage();
  const results = { error: null, tests: [] };
  try {
    await page.goto(`${e2e.baseUrl}/__/`);
    await page.addScriptTag({ path: path.join(peers, 'jquery/dist/jquery.js') });
    await page.addScriptTag({ path: path.join(import.meta.dirname, 'driver.js') });
    await page.evaluate(([spec, config]) => window.setUp(spec, config), [spec, { ...e2e, setupNodeEvents: null }]);
    for (const file of [e2e.supportFile, spec.relative]) {
      const [url, body] = [`${e2e.baseUrl}/__cypress/tests?p=${file}`, await bundle(path.resolve(project, file))];
      await page.route(
        (it) => it.href === url,
        (route) => route.fulfill({ body }),
      );
      await page.addScriptTag({ url });
    }
    results.tests = await page.evaluate(() => window.runAll());
  } catch (error) {
    results.error = `Oops...we found an error preparing this test file: ${error.message}`;
  }
  totalFailed += results.tests.filter(({ state }) => state === 'failed').length + Number(!!results.error);
  await listeners['after:spec'](spec, results);
}
await browser.close();
fs.writeFileSync(flag('--output-path'), JSON.stringify({ totalFailed }));
process.exit(totalFailed);
