// Reads a page that has loaded. What could not be read is left out, with the cause.
import fs from 'node:fs';
import type { Frame } from '@playwright/test';
import { type Audit, audit } from '../page/audit';
import { survey } from '../page/survey';
import { now, within } from '../time';
import type { Visit } from './visit';

export interface Needs {
  audits: boolean;
  limitMs: number;
}

const MOST_FRAMES = 20;
const MOST_A_RULE = 200;
/** Past this many elements, the rules that compare each with what lies around it take minutes. */
const LARGE_PAGE = 10_000;
const SLOW_RULES = ['color-contrast', 'link-in-text-block', 'target-size', 'scrollable-region-focusable'];
/** It would name nearly every element of a page that has no landmarks, which another rule says once. */
const NOISY_RULES = ['region'];

let axeSource: string | undefined;

async function audited(frame: Frame, off: string[]): Promise<Audit> {
  await frame.evaluate(`${(axeSource ??= fs.readFileSync(require.resolve('axe-core/axe.min.js'), 'utf8'))}\n;0`);
  return JSON.parse(await frame.evaluate(audit, { off, isTop: !frame.parentFrame(), most: MOST_A_RULE })) as Audit;
}

async function isShown(frame: Frame): Promise<boolean> {
  const [parent, url] = [frame.parentFrame(), frame.url()];
  if (!parent) return true;
  if (url === '' || url.startsWith('chrome-error:')) return false;
  const holder = await frame.frameElement();
  const isMeantToBeSeen = (it: Element): boolean =>
    it.checkVisibility({ visibilityProperty: true }) &&
    it.clientWidth * it.clientHeight > 1 &&
    !it.closest('[aria-hidden=true]');
  return (await holder.evaluate(isMeantToBeSeen)) && isShown(parent);
}

export async function gather({ page, context, recorder }: Visit, { audits, limitMs }: Needs): Promise<object> {
  const until = now() + limitMs;
  const attempt = async <T>(work: Promise<T>): Promise<{ value?: T; error?: string }> => {
    const settled = work.then(
      (value) => ({ value }),
      (error: Error) => ({ error: error.message.split('\n')[0] }),
    );
    return (await within(until - now(), settled)) ?? { error: `it took longer than ${Math.round(limitMs / 1000)} s` };
  };
  const document = await attempt(page.evaluate(survey).then((text) => JSON.parse(text) as { elements: number }));
  const [readAtMs, pending] = [Math.round(now() - recorder.started), [...recorder.pending].map((it) => it.url())];
  // Taken now, since the audit would add to them.
  const [said, requests, cookies] = [[...recorder.said], await recorder.requests(), await context.cookies()];

  const skippedRules = (document.value?.elements ?? 0) > LARGE_PAGE ? SLOW_RULES : [];
  const inFrame = async (frame: Frame): Promise<object | null> => {
    const work = isShown(frame).then((shown) => (shown ? audited(frame, [...NOISY_RULES, ...skippedRules]) : null));
    const result = await attempt(work);
    return result.value === null ? null : { url: frame.parentFrame() && frame.url(), ...result };
  };
  const frames = audits ? page.frames() : [];
  const results = await Promise.all(frames.slice(0, MOST_FRAMES).map(inFrame));
  const beyond = frames
    .slice(MOST_FRAMES)
    .map((frame) => ({ url: frame.url(), error: 'the page has too many frames' }));
  return {
    document,
    readAtMs,
    pending,
    said,
    requests,
    cookies,
    audits: [...results.filter(Boolean), ...beyond],
    skippedRules,
  };
}
