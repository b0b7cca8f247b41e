// For `inspect`: a page's controls as goals read them, and which of the core's locators find each alone.
import type { Frame, Page } from '@playwright/test';
import { type Candidate, closeup, look, pathOf } from '../playwright/goal/look';
import { locate } from '../playwright/goal/stage';
import { now, within } from '../time';
import { selectorOf } from '../playwright/internals/connection';
import { readAt } from '../playwright/locators/use';

export interface Wanted {
  /** Its position among the frames that were listed. */
  frame: number;
  path: string;
  /** Best first. Of each group, the first that finds the element alone is kept. */
  groups: [isLastResort: boolean, candidates: Candidate[]][];
}

const MOST_FRAMES = 10;
const MOST_LOCATORS = 3;
const LONGEST_READ_MS = 30_000;
const AT_ONCE = 8;

let frames: Frame[] = [];

export async function listControls(page: Page, most: number): Promise<object[]> {
  frames = page
    .frames()
    .filter((frame) => !/^(chrome-error:|$)/.test(frame.url()))
    .slice(0, MOST_FRAMES);
  const list = async (frame: Frame): Promise<object> => {
    const parent = frame.parentFrame();
    const path = parent && (await within(LONGEST_READ_MS, pathOf(frame)));
    return {
      url: frame.url(),
      parent: parent && frames.includes(parent) ? frames.indexOf(parent) : null,
      holder: parent && path ? await closeup(parent, path) : null,
      listing: await look(frame, { closeups: most }, LONGEST_READ_MS),
    };
  };
  return Promise.all(frames.map(list));
}

/** For each: the locators that hold, or null where the time ran out first. One with a position is given only if no other holds. */
export async function checkLocators(wanted: Wanted[], limitMs: number): Promise<(string[] | null)[]> {
  const until = now() + limitMs;
  const found = new Map<string, Promise<string[]>>();
  const pathsOf = (frame: number, { calls }: Candidate): Promise<string[]> => {
    const selector = selectorOf(locate(frames[frame]!, calls));
    const key = `${frame} ${selector}`;
    if (!found.has(key))
      found.set(
        key,
        readAt(frames[frame]!, selector, { wants: 'paths' }).then((it) => it?.paths ?? []),
      );
    return found.get(key)!;
  };
  const check = async ({ frame, path, groups }: Wanted): Promise<string[] | null> => {
    const [sound, byPosition] = [[] as string[], [] as string[]];
    for (const [isLastResort, group] of groups) {
      for (const candidate of sound.length < (isLastResort ? 1 : MOST_LOCATORS) ? group : []) {
        if (now() > until) return sound.length > 0 ? sound : null;
        const paths = await pathsOf(frame, candidate);
        if (!paths.includes(path)) continue;
        if (paths.length > 1) byPosition.push(`${candidate.text}.nth(${paths.indexOf(path)})`);
        else if (sound.push(candidate.text)) break;
      }
    }
    return sound.length > 0 ? sound : byPosition.slice(0, 1);
  };
  const results: (string[] | null)[] = wanted.map(() => null);
  const queue = wanted.entries();
  const work = async (): Promise<void> => {
    for (const [at, one] of queue) results[at] = await check(one);
  };
  await within(limitMs + 5_000, Promise.all(Array.from({ length: AT_ONCE }, work)));
  return results;
}
