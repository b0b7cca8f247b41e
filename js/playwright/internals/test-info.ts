// Listens to the private methods through which a test's errors, skips and snapshots pass.
import type { TestInfo } from '@playwright/test';
import type { Place } from '../messages';
import { library } from './modules';

export function currentTestInfo(): TestInfo | undefined {
  return (
    library<{ currentTestInfo(): TestInfo | null }>('globals.js', 'common/globals.js')?.currentTestInfo?.() ?? undefined
  );
}

export interface TestInfoListener {
  /** After Playwright has added these to `errors`. */
  raised(errors: TestInfo['errors'], thrown: unknown): void;
  modified(kind: string, at: Place, args: unknown[]): void;
  comparing(snapshotFile: string): void;
}

type Method = (this: TestInfo, ...args: unknown[]) => unknown;

/** Returns the names of what this version gives no way to observe. */
export function listenTo(info: TestInfo, listener: TestInfoListener): string[] {
  const missing: string[] = [];
  const wrap = (observes: string, name: string, around: (call: () => unknown, args: unknown[]) => unknown): void => {
    const original = (info as unknown as Record<string, Method | undefined>)[name];
    if (typeof original !== 'function') return void missing.push(observes);
    const value: Method = (...args) => around(() => original.apply(info, args), args);
    Object.defineProperty(info, name, { value, configurable: true, writable: true });
  };
  wrap('errors', '_failWithError', (call, [thrown]) => {
    const known = info.errors.length;
    call();
    listener.raised(info.errors.slice(known), thrown);
  });
  wrap('skips', '_modifier', (call, [kind, at, args]) => {
    listener.modified(kind as string, at as Place, args as unknown[]);
    return call();
  });
  wrap('snapshots', '_resolveSnapshotPaths', (call, [, , use]) => {
    const paths = call() as { absoluteSnapshotPath: string };
    if (use === 'updateSnapshotIndex') listener.comparing(paths.absoluteSnapshotPath);
    return paths;
  });
  return missing;
}

/** Playwright ends a worker after a failure. With this it does so only where `mustEnd` says so. */
export function outliveFailure(info: TestInfo, mustEnd: () => boolean): void {
  const methods = info as { _isFailure?(): boolean };
  const isFailure = methods._isFailure?.bind(info);
  if (isFailure) methods._isFailure = () => isFailure() && mustEnd();
}

export function ignoresSnapshots(info: TestInfo): boolean {
  type Setting = { ignoreSnapshots?: boolean };
  return Boolean(
    (info.project as Setting).ignoreSnapshots ??
    (info as { _projectInternal?: Setting })._projectInternal?.ignoreSnapshots,
  );
}

/** Such as `beforeAll`. Undefined in the test's body. */
export const hookOf = (info: TestInfo): string | undefined =>
  (info as { _currentHookType?(): string | undefined })._currentHookType?.();

/** Calls back when the body has ended, and no hook has yet changed its pages. */
export function afterBody(info: TestInfo, callback: () => Promise<void>): void {
  const lists = info as { _onDidFinishTestFunctionCallbacks?: Set<unknown>; _onDidFinishTestFunctions?: unknown[] };
  lists._onDidFinishTestFunctionCallbacks?.add(callback);
  lists._onDidFinishTestFunctions?.push(callback);
}
