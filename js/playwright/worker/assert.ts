// Sees the project's own use of `node:assert`.
import assert from 'node:assert';
import Module from 'node:module';
import path from 'node:path';
import { callerOf } from '../internals/frames';
import type { Checks } from './checks';

type AnyFunction = (...args: unknown[]) => unknown;

const METHODS = `ok equal notEqual deepEqual notDeepEqual strictEqual notStrictEqual deepStrictEqual notDeepStrictEqual
  partialDeepStrictEqual match doesNotMatch throws doesNotThrow rejects doesNotReject ifError fail`.split(/\s+/);

const isProjectFile = (file: string): boolean =>
  path.isAbsolute(file) && !file.includes(`${path.sep}node_modules${path.sep}`);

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
      const at = checks && callerOf(apply);
      return at && isProjectFile(at.file)
        ? checks.run(checks.begin(at, args[0]), `assert.${name}`, false, call)
        : call();
    }
    return new Proxy(original, { apply });
  }

  const callable = new Map<unknown, AnyFunction>();
  for (const variant of [assert, assert.strict] as unknown as (AnyFunction &
    Record<string, AnyFunction | undefined>)[]) {
    for (const name of METHODS) if (variant[name]) variant[name] = watch(variant[name], name);
    callable.set(variant, watch(variant, 'ok'));
  }
  // `assert(value)` calls the module itself. In an ES module that binding is Node's, and such a call goes unseen.
  const loader = Module as unknown as {
    _load(request: string, parent?: { filename?: string }, ...rest: unknown[]): unknown;
  };
  const load = loader._load;
  loader._load = (request, parent, ...rest) => {
    const exports = load.call(loader, request, parent, ...rest);
    return callable.has(exports) && isProjectFile(parent?.filename ?? '') ? callable.get(exports) : exports;
  };
}
