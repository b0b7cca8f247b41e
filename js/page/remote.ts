// What the Selenium and Cypress adapters put into a page. It is bundled into one script.
import { activity, type Activity, track } from './activity';
import { Happenings } from './happenings';
import { read, type Read, type Reading } from './read';
import { select, type Css } from './select';
import { readShown } from './shown';

const MOST_MARKS = 4;
const happenings = new Happenings();

const messages = (): string[] =>
  (JSON.parse(read([document.documentElement], '{"wants":"messages"}')) as Read).page?.messages ?? [];

/** A screenshot is in the device's pixels. */
const onScreen = (rect: number[]): number[] => rect.map((it) => it * devicePixelRatio);
const boxOf = (element: Element): number[] => {
  const { x, y, width, height } = element.getBoundingClientRect();
  return onScreen([x, y, width, height]);
};

const remote = {
  /** Cypress puts jQuery here. */
  css: undefined as Css | undefined,
  address: (): string => location.href,
  find: (selector: string): Element[] => select(selector, remote.css),

  read(needs: { selector: string; wants: Reading['wants'] }[], most: number): string {
    const one = ({ selector, wants }: (typeof needs)[0]): string => {
      const found = remote.find(selector);
      return found.length > 0 ? read(found, JSON.stringify({ wants, most })) : '{"paths":[]}';
    };
    return `[${needs.map(one).join()}]`;
  },

  /** Before the page's own scripts. */
  track(): void {
    track();
    happenings.watch();
  },

  activity(selector: string, horizon: number): string {
    const { due, restless } = JSON.parse(activity([], String(horizon))) as Activity;
    const isThere = remote.find(selector).length > 0;
    return JSON.stringify({ isThere, due: Math.max(due, happenings.pending), restless });
  },

  /** Just before an action. */
  begin(): string {
    happenings.begin();
    return JSON.stringify({ address: location.href, messagesBefore: messages() });
  },

  hear: (from: string, wantsMessages: boolean, isLast: boolean): string =>
    JSON.stringify({ happenings: happenings.since(from, isLast), messages: wantsMessages ? messages() : [] }),

  /** Inner frames are masked whole. From within one, the page around it cannot be read. */
  shown(masks: string[]): string {
    if (window !== top) return '[{}]';
    type Shown = { pieces: [string, boolean, number[][]][]; masked: number[][]; opaque: number[][] };
    const shown = JSON.parse(readShown([document.documentElement], JSON.stringify(masks))) as Shown;
    for (const piece of shown.pieces) piece[2] = piece[2].map(onScreen);
    [shown.masked, shown.opaque] = [shown.masked.map(onScreen), shown.opaque.map(onScreen)];
    const frames = [...document.querySelectorAll('iframe, frame')].map((frame) => ({ box: boxOf(frame) }));
    return JSON.stringify([{ shown }, ...frames]);
  },

  look(selector: string | null): string {
    type Described = { role?: string; name?: string; hidden?: boolean };
    const tree = read([document.documentElement], '{}', ({ all, describe }) =>
      (all.slice(0, 2_000).map(describe) as Described[])
        .filter(({ role, name, hidden }) => role && name && !hidden)
        .map(({ role, name }) => `- ${role} ${JSON.stringify(name)}`),
    );
    const found = selector ? remote.find(selector) : [];
    const subject = selector && { selector, matches: found.length, boxes: found.slice(0, MOST_MARKS).map(boxOf) };
    return JSON.stringify({ tree: (JSON.parse(tree) as string[]).join('\n'), ...subject });
  },
};

export type Remote = typeof remote;

Object.defineProperty(window, Symbol.for('truegreen.remote'), { value: remote, configurable: true });
