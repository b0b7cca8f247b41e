// Sees each use of Playwright's `expect`, however it was imported, extended or configured.
import { libraryFile, replaceExports } from '../internals/modules';
import type { Check } from '../messages';
import { type Checks, placeOf } from './checks';
import { oracleBehind } from './oracles';

type AnyFunction = (...args: unknown[]) => unknown;

/** Returns false where this version keeps `expect` somewhere else. */
export function watchExpect(current: () => Checks | undefined): boolean {
  function matchersOf(matchers: object, checks: Checks, check: Check, path: string[]): object {
    return new Proxy(matchers, {
      get(target, name) {
        const value: unknown = Reflect.get(target, name);
        if (typeof name !== 'string' || name in Object.prototype) return value;
        if (name === 'not' || name === 'resolves' || name === 'rejects')
          return matchersOf(value as object, checks, check, [...path, name]);
        if (typeof value !== 'function') return value;
        const matcher = [...path.filter((part) => part !== 'not'), name].join('.');
        return (...args: unknown[]) =>
          checks.run(check, matcher, path.includes('not'), () => Reflect.apply(value, target, args));
      },
    });
  }

  const watched = new WeakMap<AnyFunction, AnyFunction>();

  /** `expect`, `expect.soft` and `expect.poll` all take a subject and give matchers. */
  function watch(expect: AnyFunction): AnyFunction {
    function apply(target: AnyFunction, self: unknown, args: unknown[]): unknown {
      const matchers = Reflect.apply(target, self, args) as object;
      const checks = current();
      const oracle = checks && oracleBehind(args[0]);
      const place = checks && placeOf(oracle ?? apply);
      return place ? matchersOf(matchers, checks, checks.begin({ ...place, oracle: !!oracle }, args[0]), []) : matchers;
    }
    function get(target: AnyFunction, name: string | symbol): unknown {
      const value: unknown = Reflect.get(target, name);
      if (name === 'soft' || name === 'poll') return watch(value as AnyFunction);
      return name === 'extend' || name === 'configure' ? watchResult(value as AnyFunction) : value;
    }
    const proxy = watched.get(expect) ?? new Proxy(expect, { apply, get });
    watched.set(expect, proxy).set(proxy, proxy);
    return proxy;
  }

  const watchResult =
    (make: AnyFunction): AnyFunction =>
    (...args) =>
      watch(make(...args) as AnyFunction);

  const file = libraryFile('matchers/expect.js');
  let isWatched = false;
  if (file === undefined) return false;
  replaceExports<{ expect: AnyFunction; mergeExpects: AnyFunction }>(file, ({ expect, mergeExpects }) => {
    if (!expect || !mergeExpects) return {};
    isWatched = true;
    return { expect: watch(expect), mergeExpects: watchResult(mergeExpects) };
  });
  return isWatched;
}
