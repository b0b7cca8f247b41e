// Much of a small run's time goes to compiling Playwright. This has V8 keep that work, in the folder that it is copied to.
const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const vm = require('node:vm');

/** Code from a cache cannot `import()`, so the smaller files that load ES modules are left alone. */
const BUNDLE = /playwright(-core)?[\\/]lib[\\/].*(Bundle|expect)\.js$/;

const usual = require.extensions['.js'];
require.extensions['.js'] = (module, filename) => {
  if (!BUNDLE.test(filename)) return usual(module, filename);
  const [source, stats] = [fs.readFileSync(filename, 'utf8'), fs.statSync(filename)];
  // A runner and a worker call other functions. V8 itself compares only the source's length.
  const cache = path.join(__dirname, `${process.connected ? 'worker' : 'runner'}-${stats.ino}-${stats.ctimeMs}`);
  const cachedData = fs.existsSync(cache) ? fs.readFileSync(cache) : undefined;
  const script = new vm.Script(Module.wrap(source), { filename, cachedData });
  if (process.env.FILLS_CODE_CACHE) process.on('exit', () => fs.writeFileSync(cache, script.createCachedData()));
  const load = Object.assign((name) => module.require(name), Module.createRequire(filename));
  script.runInThisContext().call(module.exports, module.exports, load, module, filename, path.dirname(filename));
};
