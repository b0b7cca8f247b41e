// What a page holds around the element that a step was about.
import type { Frame, Page } from '@playwright/test';
import { within } from '../../time';
import { type Params, sendOwn } from '../internals/connection';
import type { Handle } from '../internals/exits';
import type { Subject } from './trail';

const TIME_FOR_THE_TREE_MS = 3_000;
const TIME_FOR_AN_ELEMENT_MS = 500;
const LONGEST_TREE = 2_000_000;
const MOST_MARKS = 4;
const ENTERS_A_FRAME = ' >> internal:control=enter-frame';

/** `crates/capture/src/pack/mod.rs` reads it. */
export interface Look {
  tree?: string;
  selector?: string;
  matches?: number;
  /** The tree of the element, or of the nearest scope in its locator that is there. */
  anchor?: string;
  boxes?: number[][];
}

const ask = (
  target: object,
  method: string,
  params: Params,
  ms = TIME_FOR_AN_ELEMENT_MS,
): Promise<Params | undefined> =>
  within(
    ms,
    sendOwn(target, method, params, ms).catch(() => undefined),
  );

const treeAt = async (frame: Frame, selector: string, ms?: number): Promise<string | undefined> =>
  ((await ask(frame, 'ariaSnapshot', { selector }, ms))?.snapshot as string | undefined)?.slice(0, LONGEST_TREE);

const countOf = async (frame: Frame, selector: string): Promise<number | undefined> =>
  (await ask(frame, 'queryCount', { selector }, TIME_FOR_THE_TREE_MS))?.value as number | undefined;

/** In the page's view. Null for an element that is not shown. */
export async function boxOf(element: unknown): Promise<number[] | null> {
  const { value } = await sendOwn((element as Handle<object>)._object, 'boundingBox', {});
  const box = value as Record<'x' | 'y' | 'width' | 'height', number> | undefined;
  return box ? [box.x, box.y, box.width, box.height] : null;
}

async function boxAt(frame: Frame, selector: string): Promise<number[][]> {
  const found = await ask(frame, 'querySelector', { selector });
  const box = await within(
    TIME_FOR_AN_ELEMENT_MS,
    boxOf(found?.element).catch(() => null),
  );
  return box ? [box] : [];
}

async function anchorOf(frame: Frame, selector: string): Promise<string | undefined> {
  const parts = selector.split(' >> ');
  for (let kept = parts.length; kept > Math.max(0, parts.length - 4); kept--) {
    const scope = parts.slice(0, kept).join(' >> ');
    if (await countOf(frame, scope)) return treeAt(frame, `${scope} >> nth=0`);
  }
  return undefined;
}

export async function look(page: Page, subject: Subject | undefined): Promise<Look> {
  const ofPage = (): Promise<string | undefined> => treeAt(page.mainFrame(), 'xpath=/*', TIME_FOR_THE_TREE_MS);
  if (!subject) return { tree: await ofPage() };
  const { frame, selector } = subject;
  const inner = selector.slice(0, Math.max(0, selector.lastIndexOf(ENTERS_A_FRAME)));
  const root = inner && (await countOf(frame, inner)) ? `${inner}${ENTERS_A_FRAME} >> body` : 'xpath=/*';
  const matches = await countOf(frame, selector);
  const marks = Array.from({ length: Math.min(matches ?? 0, MOST_MARKS) }, (_, at) => `${selector} >> nth=${at}`);
  return {
    tree: (await treeAt(frame, root, TIME_FOR_THE_TREE_MS)) ?? (await ofPage()),
    selector,
    matches,
    anchor: await anchorOf(frame, selector),
    boxes: (await Promise.all(marks.map((mark) => boxAt(frame, mark)))).flat(),
  };
}
