// Sees the project's own use of `node:assert`.
import assert from 'node:assert';
import Module from 'node:module';
import { isProjectFile } from '../internals/frames';
import { type Checks, placeOf } from './checks';

type AnyFunction = (...args: unknown[]) => unknown;

const METHODS = `ok equal notEqual deepEqual notDeepEqual strictEqual notStrictEqual deepStrictEqual notDeepStrictEqual
  partialDeepStrictEqual match doesNotMatch throws doesNotThrow rejects doesNotReject ifError fail`.split(/\s+/);

/** The key under which each variant of the module holds its watched self. */
const WATCHED = 'truegreen.watched';

const asUrl = (source: string): string => `data:text/javascript,${encodeURIComponent(source)}`;

/** Node's own default export cannot be replaced, so a project's `import` is led to a module that stands in for it. */
function redirectImports(): void {
  const standIns: Record<string, string> = {};
  for (const name of ['assert', 'assert/strict']) {
    standIns[name] = standIns[`node:${name}`] = asUrl(
      `import it from 'node:${name}'; export * from 'node:${name}'; export default it[Symbol.for('${WATCHED}')] ?? it;`,
    );
  }
  // It is also sent as text to the loaders' thread, so it uses nothing from outside.
  const resolver = (urls: Record<string, string>) =>
    function resolve(name: string, context: { parentURL?: string; conditions: string[] }, next: AnyFunction): unknown {
      const { parentURL = '', conditions } = context;
      const isOfProject = parentURL.startsWith('file:') && !parentURL.includes('/node_modules/');
      return Object.hasOwn(urls, name) && isOfProject && [...conditions].includes('import')
        ? { url: urls[name], shortCircuit: true }
        : next(name, context);
    };
  const hooks = {
    register: asUrl(`export const resolve = (${resolver})(${JSON.stringify(standIns)});`),
    registerHooks: { resolve: resolver(standIns) },
  };
  const loader = Module as unknown as Record<string, AnyFunction | undefined>;
  if (process.env.PW_DISABLE_TS_ESM) {
    const way = loader.registerHooks ? 'registerHooks' : 'register';
    loader[way]?.(hooks[way]);
    return;
  }
  // Ours follows Playwright's loader, and in the same way, so it starts no thread of its own.
  for (const [way, ours] of Object.entries(hooks)) {
    const original = loader[way];
    if (!original) continue;
    loader[way] = (...args) => {
      loader[way] = original;
      const result = original(...args);
      original(ours);
      return result;
    };
  }
}

export function watchAssert(current: () => Checks | undefined): void {
  function watch(original: AnyFunction, name: string): AnyFunction {
    function apply(target: AnyFunction, self: unknown, args: unknown[]): unknown {
      // Node would word this failure by quoting its caller's source, which here would be ours.
      const isUnworded = name === 'ok' && args.length === 1 && !args[0];
      const call = (): unknown => {
        if (!isUnworded) return Reflect.apply(target, self, args);
        throw new assert.AssertionError({ actual: args[0], expected: true, operator: '==', stackStartFn: apply });
      };
      const checks = current();
      const place = checks && placeOf(apply);
      return place && isProjectFile(place.at.file)
        ? checks.run(checks.begin(place, args[0]), `assert.${name}`, false, call)
        : call();
    }
    return new Proxy(original, { apply });
  }

  const callable = new Map<unknown, AnyFunction>();
  for (const variant of [assert, assert.strict] as unknown as (AnyFunction &
    Record<string, AnyFunction | undefined>)[]) {
    for (const name of METHODS) if (variant[name]) variant[name] = watch(variant[name], name);
    callable.set(variant, watch(variant, 'ok'));
    Object.defineProperty(variant, Symbol.for(WATCHED), { value: callable.get(variant) });
  }
  // `assert(value)` calls the module itself.
  Object.assign(assert, { strict: callable.get(assert.strict) });
  redirectImports();
  const loader = Module as unknown as {
    _load(request: string, parent?: { filename?: string }, ...rest: unknown[]): unknown;
  };
  const load = loader._load;
  loader._load = (request, parent, ...rest) => {
    const exports = load.call(loader, request, parent, ...rest);
    return callable.has(exports) && isProjectFile(parent?.filename ?? '') ? callable.get(exports) : exports;
  };
}
