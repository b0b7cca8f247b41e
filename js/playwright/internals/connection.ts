// The line from Playwright's client to its browsers. Every use of a locator passes here, whichever API it came through.
import type { Frame, Locator, Route } from '@playwright/test';
import type { Place } from '../messages';
import { playwrightCore } from './modules';

export type Params = Record<string, unknown>;

/** Up to 1.61 a call's timeout is among its parameters, and since then among its options. */
interface Options {
  internal?: boolean;
  timeout?: number;
  apiName?: string;
  frames?: Place[];
}

interface Remote {
  _type: string;
  _connection: Connection;
}

interface Connection {
  sendMessageToServer(object: Remote, method: string, params: Params | undefined, options: Options): Promise<Params>;
  _createRemoteObject(...args: unknown[]): Remote;
  _objects: Map<string, unknown>;
  rawBuffers(): boolean;
  toImpl?(object: Remote): unknown;
}

export interface Message {
  /** The protocol's names, such as `Frame` and `click`. */
  type: string;
  method: string;
  params: Params;
  target: unknown;
  /** As the user wrote it, such as `page.click`. */
  apiName: string;
  /** The project's frames, innermost first. */
  stack: Place[];
  /** 0 where only the test's own time bounds it. */
  timeout: number;
  send(changes?: Params, timeout?: number): Promise<Params>;
}

const prototype = (): Partial<Connection> | undefined => {
  const { _connection: connection } = playwrightCore() as unknown as Partial<Remote>;
  return connection && (Object.getPrototypeOf(connection) as Connection);
};

let unheard: Connection['sendMessageToServer'] | undefined;

/** Returns false where this version has no such line. */
export function intercept(handle: (message: Message) => Promise<Params>): boolean {
  const connection = prototype();
  if (!connection?.sendMessageToServer) return false;
  const sendUnheard = connection.sendMessageToServer;
  unheard ??= sendUnheard;
  connection.sendMessageToServer = function (this: Connection, object, method, params, options) {
    const timeoutIn = (holder: { timeout?: unknown }, timeout?: number): object =>
      timeout === undefined || holder.timeout === undefined ? {} : { timeout };
    return handle({
      type: object._type,
      method,
      params: params ?? {},
      target: object,
      apiName: options.apiName ?? '',
      stack: options.frames ?? [],
      timeout: Number(params?.timeout ?? options.timeout ?? 0),
      send: (changes, timeout) =>
        changes === undefined
          ? sendUnheard.call(this, object, method, params, options)
          : sendUnheard.call(
              this,
              object,
              method,
              { ...params, ...changes, ...timeoutIn(params ?? {}, timeout) },
              { ...options, ...timeoutIn(options, timeout) },
            ),
    });
  };
  return true;
}

/** A call of our own. It makes no step, and is in no trace. */
export function sendOwn(target: object, method: string, params: Params, timeout = 0): Promise<Params> {
  const object = target as unknown as Remote;
  const send = unheard ?? object._connection.sendMessageToServer;
  return send.call(object._connection, object, method, { ...params, timeout }, { internal: true, timeout });
}

/** Runs `script` on the elements that `selector` finds now. Undefined when the page is gone or is changing. */
export async function evaluate<T>(
  frame: Frame,
  selector: string,
  script: string | ((elements: Element[], argument: string) => string),
  argument: unknown,
): Promise<T | undefined> {
  const arg = { value: { s: JSON.stringify(argument) }, handles: [] };
  try {
    const { value } = await sendOwn(frame, 'evalOnSelectorAll', {
      selector,
      expression: String(script),
      isFunction: true,
      arg,
    });
    return JSON.parse((value as { s: string }).s) as T;
  } catch {
    return undefined;
  }
}

/** `type` is the protocol's name, such as `Frame`. */
export function onCreated<T>(type: string, listener: (object: T) => void): void {
  const connection = prototype();
  const create = connection?._createRemoteObject;
  if (!create) return;
  connection._createRemoteObject = function (...args) {
    const object = create.apply(this, args);
    if (object._type === type) listener(object as T);
    return object;
  };
}

/** Bytes travel as they are inside one process, and as Base64 to a remote browser. */
export const asBytes = (sent: unknown): Buffer => (Buffer.isBuffer(sent) ? sent : Buffer.from(String(sent), 'base64'));

export const forSending = (target: object, bytes: Buffer): unknown =>
  (target as Remote)._connection.rawBuffers() ? bytes : bytes.toString('base64');

/** What the protocol gives for an object stands for this one. */
export const behind = <T>(handle: unknown): T | undefined => (handle as { _object?: T } | undefined)?._object;

export const contextOf = (route: Route): object | undefined => (route as Route & { _context?: object })._context;

/** What a call's parameter stands for. */
export const objectOf = <T>(target: unknown, handle: { guid: string }): T | undefined =>
  (target as Remote)._connection._objects?.get(handle.guid) as T | undefined;

/** Undefined where the browser is a remote one. */
export const serverSideOf = (target: object): unknown => (target as Remote)._connection.toImpl?.(target as Remote);

export const selectorOf = (locator: Locator): string => (locator as unknown as { _selector: string })._selector;

/** The attribute that `getByTestId` looks at. */
export function testIdAttribute(frame: Frame): string {
  return /=\["?([^",=]+)/.exec(selectorOf(frame.getByTestId('')))?.[1] ?? 'data-testid';
}
