// A WebDriver session. The protocol is a few JSON calls, and the usual client is larger than all of truegreen.
import { DeviceError } from './surface';

/** The app's doing, and worth another try. Any other error is the device's or the driver's. */
const OF_AN_ELEMENT = /^(stale element reference|no such element|invalid element state|element not interactable)$/;

export const isOfAnElement = (error: unknown): boolean => OF_AN_ELEMENT.test(String((error as { code?: string }).code));

async function call<T>(method: string, url: string, body?: object): Promise<T> {
  const request = { method, headers: { 'content-type': 'application/json' }, body: body && JSON.stringify(body) };
  let response: Response, value: T & { error?: string; message?: string };
  try {
    response = await fetch(url, request);
    ({ value } = (await response.json()) as { value: typeof value });
  } catch (error) {
    throw new DeviceError(
      `Appium is lost: ${((error as Error).cause as Error | undefined)?.message ?? String(error)}.`,
    );
  }
  if (response.ok) return value;
  const Kind = OF_AN_ELEMENT.test(value.error ?? '') ? Error : DeviceError;
  throw Object.assign(new Kind(`Appium answered "${value.error}": ${value.message}`), { code: value.error });
}

export class Session {
  private constructor(
    private readonly url: string,
    readonly capabilities: Record<string, unknown>,
  ) {}

  static async open(server: string, wanted: object): Promise<Session> {
    type Opened = { sessionId: string; capabilities: Record<string, unknown> };
    const { sessionId, capabilities } = await call<Opened>('POST', `${server}/session`, {
      capabilities: { alwaysMatch: wanted, firstMatch: [{}] },
    });
    return new Session(`${server}/session/${sessionId}`, capabilities);
  }

  send<T = void>(command: string, body?: object): Promise<T> {
    return call<T>(body ? 'POST' : 'GET', `${this.url}/${command}`, body);
  }

  async close(): Promise<void> {
    await call('DELETE', this.url).catch(() => {});
  }
}
