// The `target` fixture in a browser.
import type { BrowserContext, Locator, Page } from '@playwright/test';
import { DeviceError, type Handle, mapFor, type Surface } from './surface';
import type { ControlQuery } from './types';

const SCROLLED_SHARE = 0.5;

function locate(page: Page, map: unknown): Locator {
  if (typeof map === 'function') return (map as (page: Page) => Locator)(page);
  if (typeof map === 'string') return page.locator(map);
  const [exact, attribute] = [
    { exact: true },
    (name: string, it: string): Locator => page.locator(`[${name}=${JSON.stringify(it)}]`),
  ];
  const ways: Record<keyof ControlQuery, (value: string) => Locator> = {
    id: (it) => attribute('id', it.replace(/^.*:id\//, '')).or(page.getByTestId(it.replace(/^.*:id\//, ''))),
    text: (it) => page.getByText(it, exact),
    description: (it) => attribute('aria-label', it).or(page.getByTitle(it, exact)),
    hint: (it) => page.getByPlaceholder(it, exact),
    label: (it) => page.getByLabel(it, exact),
  };
  const all = Object.entries(map as Record<keyof ControlQuery, string>).map(([key, it]) =>
    ways[key as keyof ControlQuery](it),
  );
  return all.reduce((one, other) => one.and(other));
}

function handleOf(locator: () => Locator): Handle {
  const shown = (): Locator => locator().filter({ visible: true });
  const matches = async (css: string): Promise<boolean> => (await shown().and(shown().page().locator(css)).count()) > 0;
  const CSS = {
    checked: ':checked, [aria-checked=true]',
    enabled: ':not(:disabled, [aria-disabled=true])',
    selected: 'option:checked, [aria-selected=true]',
    focused: ':focus',
    invalid: ':user-invalid, [aria-invalid=true]',
  };
  const textOf = (all: Element[]): string =>
    all
      .map((it) => (it.matches('input, textarea') ? (it as HTMLInputElement).value : (it as HTMLElement).innerText))
      .join();
  return {
    count: () => shown().count(),
    tap: () => shown().click(),
    fill: (text) => shown().fill(text),
    bounds: async () => (await shown().boundingBox())!,
    text: () => shown().evaluateAll(textOf),
    is: (state) => matches(CSS[state]),
  };
}

/** The fixture has no limit of its own, since a device may take minutes to start. */
const TIME_TO_OPEN_MS = 60_000;

export async function openWeb(context: BrowserContext, baseURL: string | undefined): Promise<Surface> {
  const page = await context.newPage();
  const activate = async (): Promise<void> => {
    await (baseURL && page.url() === 'about:blank'
      ? page.goto(baseURL, { timeout: TIME_TO_OPEN_MS })
      : page.bringToFront());
  };
  const viewport: Surface['viewport'] = () => page.evaluate(() => ({ width: innerWidth, height: innerHeight }));
  await activate();
  return {
    name: 'web',
    page,
    handle: (map, name) => handleOf(() => locate(page, mapFor('web', map, name))),
    touch: (x, y) => page.mouse.click(x, y),
    back: async () => void (await page.goBack()),
    async scroll(direction) {
      const [{ width, height }, sign] = [
        await viewport(),
        /up|left/.test(direction) ? -SCROLLED_SHARE : SCROLLED_SHARE,
      ];
      await page.mouse.move(width / 2, height / 2);
      await (/up|down/.test(direction) ? page.mouse.wheel(0, sign * height) : page.mouse.wheel(sign * width, 0));
      // The wheel does not wait for the page to move.
      await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
    },
    viewport,
    keyboard: { press: (key) => page.keyboard.press(key), isShown: async () => false, hide: async () => {} },
    terminate: async () => void (await page.goto('about:blank')),
    activate,
    foreground: async () => (page.url() === 'about:blank' ? '' : new URL(page.url()).origin),
    fingerprint: () =>
      Promise.reject(new DeviceError('A fingerprint needs an emulator that the run started. Give `device.emulator`.')),
    close: () => context.close(),
  };
}
