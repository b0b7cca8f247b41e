// The `target` fixture on an Appium session. The commands are W3C WebDriver's, and UiAutomator2's `mobile:` ones.
import type { Session } from './appium';
import { DeviceError, type Handle, mapFor, type Surface } from './surface';
import type { AndroidDevice, Bounds, ControlQuery } from './types';

const ELEMENT = 'element-6066-11e4-a52e-4f735466cecf';
const KEY_CODES = { Enter: 66, Tab: 61, Backspace: 67, Escape: 111 };
const CONDITIONS = {
  checked: '@checked="true"',
  enabled: '@enabled="true"',
  selected: '@selected="true"',
  focused: '@focused="true"',
  invalid: '@content-invalid="true" or string-length(@error) > 0',
};

/** XPath has no escapes. */
const quoted = (text: string): string =>
  text.includes('"') ? `concat("${text.replaceAll('"', `", '"', "`)}")` : `"${text}"`;

function xpathOf(query: ControlQuery, app: string): string {
  const ways: Record<keyof ControlQuery, (value: string) => string> = {
    // Compose and React Native give ids no prefix.
    id: (it) =>
      [it, ...(it.includes(':id/') ? [] : [`${app}:id/${it}`])].map((id) => `@resource-id=${quoted(id)}`).join(' or '),
    text: (it) => `@text=${quoted(it)} and not(@showing-hint="true")`,
    description: (it) => `@content-desc=${quoted(it)}`,
    hint: (it) => `@hint=${quoted(it)}`,
    label: (it) =>
      `@content-desc=${quoted(it)} or @hint=${quoted(it)} or (contains(@class, "EditText") and ` +
      `(preceding-sibling::*[1]/@text=${quoted(it)} or */@text=${quoted(it)}))`,
  };
  return `//*${Object.entries(query)
    .map(([key, it]) => `[${ways[key as keyof ControlQuery](it as string)}]`)
    .join('')}`;
}

function handleOf(session: Session, by: () => { using: string; value: string }, isAndroid: boolean): Handle {
  async function shown(condition?: string): Promise<string[]> {
    const { using, value } = by();
    const found = await session.send<Record<string, string>[]>('elements', {
      using,
      value: condition ? `${value}[${condition}]` : value,
    });
    const paths = found.map((it) => `element/${it[ELEMENT]}`);
    const areShown = await Promise.all(paths.map((path) => session.send<boolean>(`${path}/displayed`)));
    return paths.filter((_, at) => areShown[at]);
  }
  async function send<T>(command: string, body?: object): Promise<T> {
    const [path] = await shown();
    if (!path) throw Object.assign(new Error('It has gone.'), { code: 'stale element reference' });
    return session.send<T>(`${path}/${command}`, body);
  }
  return {
    count: async () => (await shown()).length,
    tap: () => send('click', {}),
    fill: (text) => send('clear', {}).then(() => send('value', { text })),
    bounds: () => send<Bounds>('rect'),
    // An empty field gives its hint for its text.
    text: async () => (isAndroid && (await shown('@showing-hint="true"')).length > 0 ? '' : send<string>('text')),
    is: async (state) =>
      isAndroid ? (await shown(CONDITIONS[state])).length > 0 : String(await send(`attribute/${state}`)) === 'true',
  };
}

export function nativeSurface(session: Session, android: AndroidDevice | undefined, close: Surface['close']): Surface {
  const name = android ? 'android' : 'other';
  const mobile = <T = void>(command: string, options = {}): Promise<T> =>
    session.send<T>('execute/sync', { script: `mobile: ${command}`, args: [options] });
  const viewport: Surface['viewport'] = () =>
    session.send<Bounds>('window/rect').then(({ width, height }) => ({ width, height }));
  function swipe(...points: number[][]): Promise<void> {
    const [down, ...moves] = points.map(([x, y], at) => ({
      type: 'pointerMove',
      duration: at * 500,
      x: Math.round(x!),
      y: Math.round(y!),
    }));
    // It rests before it lets go, so that a list is not flung.
    const actions = [
      down,
      { type: 'pointerDown', button: 0 },
      ...moves,
      { type: 'pause', duration: 100 },
      { type: 'pointerUp', button: 0 },
    ];
    return session.send('actions', {
      actions: [{ type: 'pointer', id: 'finger', parameters: { pointerType: 'touch' }, actions }],
    });
  }
  const app = android ? { appId: android.package } : { bundleId: session.capabilities.bundleId };
  const isShown = (): Promise<boolean> => mobile<boolean>('isKeyboardShown');
  return {
    name,
    page: undefined,
    handle(map, control) {
      const own = (): unknown => mapFor(name, map, control);
      const by = () =>
        android
          ? { using: 'xpath', value: xpathOf(own() as ControlQuery, android.package) }
          : (own() as { using: string; value: string });
      return handleOf(session, by, !!android);
    },
    touch: (x, y) => swipe([x, y]),
    back: () => session.send('back', {}),
    async scroll(direction) {
      const [{ width, height }, shares] = [await viewport(), /up|left/.test(direction) ? [0.25, 0.75] : [0.75, 0.25]];
      await swipe(
        ...shares.map((it) => (/up|down/.test(direction) ? [width / 2, height * it] : [width * it, height / 2])),
      );
    },
    viewport,
    keyboard: {
      press: (key) => mobile('pressKey', { keycode: KEY_CODES[key] }),
      isShown,
      hide: async () => void ((await isShown()) && (await mobile('hideKeyboard'))),
    },
    terminate: () => mobile('terminateApp', app),
    activate: () => mobile('activateApp', app),
    foreground: () => mobile<string>('getCurrentPackage'),
    async fingerprint(fingerprintId = 1) {
      if (!android?.emulator)
        throw new DeviceError('A fingerprint needs an emulator that the run started. Give `device.emulator`.');
      await mobile('fingerprint', { fingerprintId });
    },
    close,
  };
}
