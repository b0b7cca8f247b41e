// Tells an oracle's poll from any other. The fixture may belong to another copy of truegreen, so the list is global.

type AnyFunction = (...args: never[]) => unknown;

const KEY = Symbol.for('truegreen.oracles.v1');
const oracles = ((globalThis as { [KEY]?: WeakMap<object, AnyFunction> })[KEY] ??= new WeakMap());

/** `oracle` is the function that the test called. */
export const markAsOracle = (read: AnyFunction, oracle: AnyFunction): void => void oracles.set(read, oracle);

export const oracleBehind = (subject: unknown): AnyFunction | undefined => oracles.get(subject as object);
