// Reading the page for a goal. None of it makes a step, or is learned from.
import type { Frame } from '@playwright/test';
import { controls, type Wanted } from '../../page/controls';
import { read } from '../../page/read';
import { now, sleep, within } from '../../time';
import { evaluate, selectorOf, testIdAttribute } from '../internals/connection';
import { readAt } from '../locators/use';
import { type Calls, locate, type Stage } from './stage';

const SCRIPT = `(given, request) => (${read})(given, request, ${controls})`;
const MOST_CONTROLS = 150;
const MOST_FRAMES = 10;
const LONGEST_READ_MS = 5_000;
/** A page that never comes to rest is looked at as it is after this long. */
const LONGEST_SETTLING_MS = 3_000;
const AT_REST_MS = 150;

export interface Candidate {
  text: string;
  calls: Calls;
}

export function look<T>(frame: Frame, wanted: Wanted, limitMs = LONGEST_READ_MS): Promise<T | undefined> {
  const request = { ...wanted, wants: 'page', testId: testIdAttribute(frame) };
  return within(limitMs, evaluate<T>(frame, 'css=:root', SCRIPT, request));
}

function framesOf(stage: Stage): Frame[] {
  const isOwn = (frame: Frame | null): boolean => !frame || (stage.isAtHome(frame.url()) && isOwn(frame.parentFrame()));
  return stage.page.frames().filter(isOwn).slice(0, MOST_FRAMES);
}

export async function list(stage: Stage, words: string[]): Promise<{ frames: Frame[]; listings: object[] }> {
  const frames = framesOf(stage);
  const listings = await Promise.all(
    frames.map((frame) => look<{ total: number }>(frame, { most: MOST_CONTROLS, words })),
  );
  const shown = [...frames.keys()].filter((at) => at === 0 || listings[at]?.total);
  return { frames: shown.map((at) => frames[at]!), listings: shown.map((at) => listings[at] ?? {}) };
}

/** Until no request is under way and the page has stopped changing. */
export async function settle(stage: Stage, isLoading: () => boolean): Promise<void> {
  const stamps = async (): Promise<string> => {
    const all = await Promise.all(
      framesOf(stage).map((frame) => look<{ stamp: string }>(frame, { most: 0, words: [] })),
    );
    return all.map((listing) => listing?.stamp ?? now()).join();
  };
  for (let [until, before] = [now() + LONGEST_SETTLING_MS, await stamps()]; now() < until;) {
    await sleep(AT_REST_MS);
    const after = await stamps();
    if (after === before && !isLoading()) return;
    before = after;
  }
}

export async function closeup(frame: Frame, path: string): Promise<object | null> {
  return (await look<{ closeup?: object }>(frame, { path }))?.closeup ?? null;
}

/** That of the element that holds the frame. */
export async function pathOf(frame: Frame): Promise<string | undefined> {
  const holder = await frame.frameElement().catch(() => undefined);
  const script = new Function('element', `return (${read})([element], '{"wants":"paths"}')`) as () => string;
  const found = await holder?.evaluate(script).catch(() => undefined);
  return found && (JSON.parse(found) as { paths: string[] }).paths[0];
}

/** The first that finds that element alone. Where none does, its position is added to the first that finds it. */
export async function firstToFind(frame: Frame, path: string, candidates: Candidate[]): Promise<string | undefined> {
  let fallback: string | undefined;
  for (const { text, calls } of candidates) {
    const { paths = [] } = (await readAt(frame, selectorOf(locate(frame, calls)), { wants: 'paths' })) ?? {};
    if (paths.includes(path) && paths.length === 1) return text;
    if (paths.includes(path)) fallback ??= `${text}.nth(${paths.indexOf(path)})`;
  }
  return fallback;
}
