// Pictures a page, with all that it shows. The supervisor masks the picture before it is stored.
import type { Frame, Page } from '@playwright/test';
import { readShown } from '../../page/shown';
import { within } from '../../time';
import { asBytes, evaluate, sendOwn } from '../internals/connection';
import { boxOf } from './look';

const TIME_TO_READ_MS = 2_000;
const TIME_TO_PICTURE_MS = 3_000;

interface FrameRead {
  shown?: object;
  box?: number[];
}

/** `crates/capture/src/screenshot.rs` reads it. */
export interface Shot {
  png: string;
  before: FrameRead[];
  after: FrameRead[];
}

export async function shoot(page: Page, masks: string[]): Promise<Shot> {
  const before = await read(page, masks);
  const options = { type: 'png', scale: 'css', caret: 'initial' };
  const picture = before[0]?.shown && (await sendOwn(page, 'screenshot', options, TIME_TO_PICTURE_MS).catch(() => {}));
  const png = picture ? asBytes(picture.binary).toString('base64') : '';
  return { png, before, after: picture ? await read(page, masks) : before };
}

/** The main frame comes first. */
async function read(page: Page, masks: string[]): Promise<FrameRead[]> {
  const shownIn = (frame: Frame): Promise<{ scale: number } | undefined> =>
    within(TIME_TO_READ_MS, evaluate(frame, 'xpath=/*', readShown, masks));
  const main = await shownIn(page.mainFrame());
  const inner = async (frame: Frame): Promise<FrameRead[]> => {
    const found = sendOwn(frame, 'frameElement', {}).then(({ element }) => boxOf(element));
    const box = await within(
      TIME_TO_READ_MS,
      found.catch(() => undefined),
    );
    if (box === null || frame.isDetached()) return [];
    // With no box it stands for the whole page, which then cannot be masked.
    return [box ? { shown: await shownIn(frame), box: box.map((it) => it * main!.scale) } : {}];
  };
  const frames = main ? page.frames().filter((frame) => frame.parentFrame()) : [];
  return [{ shown: main }, ...(await Promise.all(frames.map(inner))).flat()];
}
