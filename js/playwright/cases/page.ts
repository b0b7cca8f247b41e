// A case's steps on its page.
import path from 'node:path';
import type { Locator, Page, TestInfo } from '@playwright/test';
import type { GoalOptions } from '../fixtures';
import { type Calls, locate } from '../goal/stage';
import { selectorOf } from '../internals/connection';
import { playwrightTest } from '../internals/modules';
import type { Place } from '../messages';
import { worker } from './loading';

export interface Fixtures {
  page?: Page;
  baseURL?: string;
  actionTimeout?: number;
}

/** `crates/cases/src/play/page.rs` makes these. */
export interface PageStep {
  action: 'navigate' | 'click' | 'fill' | 'select' | 'press' | 'screenshot' | 'expect' | 'read';
  at: Place;
  calls?: Calls;
  selectorAt?: Place;
  /** The element was named in words. */
  goal?: string;
  allow?: GoalOptions['allow'];
  value: string;
  timeoutMs: number | null;
  fullPage: boolean;
  matcher: string;
  expected: unknown;
  isNegated: boolean;
}

const TIME_TO_ACT_MS = 10_000;
const TIME_TO_NAVIGATE_MS = 30_000;

function withPatterns<T>(value: T): T {
  const revive = (_: string, it: { regex?: string; flags?: string } | null): unknown =>
    typeof it?.regex === 'string' ? new RegExp(it.regex, it.flags) : it;
  return JSON.parse(JSON.stringify(value), revive) as T;
}

export class PageSteps {
  /** By their messages, so that Playwright gets its own error back. */
  readonly errors = new Map<string, Error>();
  private readonly goals: string[] = [];

  constructor(
    private readonly root: string,
    private readonly fixtures: Fixtures,
    private readonly info: TestInfo,
  ) {}

  place(at: Place): Place {
    return { ...at, file: path.join(this.root, at.file) };
  }

  async take(step: PageStep): Promise<{ value: unknown } | { error: string }> {
    try {
      return { value: (await (step.goal ? this.reach(step, step.goal) : this.act(withPatterns(step)))) ?? null };
    } catch (thrown) {
      const error = thrown instanceof Error ? thrown : new Error(String(thrown));
      this.errors.set(error.message, error);
      return { error: error.message };
    }
  }

  private async reach({ action, value, at, allow, timeoutMs }: PageStep, text: string): Promise<void> {
    const { Goal } = require('../goal/goal') as typeof import('../goal/goal');
    const { page, baseURL, actionTimeout } = this.fixtures;
    const repeats = this.goals.filter((earlier) => earlier === text).length;
    this.goals.push(text);
    const params = action === 'fill' || action === 'select' ? { value } : undefined;
    const setting = { page: page!, info: this.info, baseURL, actionTimeout: actionTimeout || TIME_TO_ACT_MS, repeats };
    const options = { params, allow, maxActions: 1, timeoutMs: timeoutMs ?? undefined };
    await new Goal(text, options, { ...setting, at: this.place(at), onlyAction: action }).reach();
  }

  private async act(step: PageStep): Promise<unknown> {
    const { action, calls, selectorAt, value, timeoutMs } = step;
    const page = this.fixtures.page!;
    const locator = calls && locate(page, calls);
    if (action === 'read') return read(value, page, locator);
    if (locator && selectorAt) worker.host?.placeNext(selectorOf(locator), this.place(selectorAt));
    const options = { timeout: timeoutMs ?? (this.fixtures.actionTimeout || TIME_TO_ACT_MS) };
    if (action === 'expect') return check(step, page, locator);
    if (action === 'navigate') await page.goto(value, { timeout: timeoutMs ?? TIME_TO_NAVIGATE_MS });
    else if (action === 'screenshot') {
      const body = await page.screenshot({ ...options, fullPage: step.fullPage });
      await this.info.attach(`line ${step.at.line}`, { body, contentType: 'image/png' });
    } else if (!locator) await page.keyboard.press(value);
    else if (action === 'select') await locator.selectOption(value, options);
    else await (action === 'click' ? locator.click(options) : locator[action](value, options));
    return undefined;
  }
}

async function check(step: PageStep, page: Page, locator: Locator | undefined): Promise<void> {
  const { matcher, expected, isNegated, timeoutMs } = step;
  type Matchers = Record<string, (...args: unknown[]) => Promise<void>>;
  const isOfThePage = matcher === 'toHaveURL' || matcher === 'toHaveTitle';
  const matchers = playwrightTest().expect(isOfThePage ? page : (locator ?? page.locator('body')));
  // The body's own text has that of its scripts, and all that is hidden.
  const options = { timeout: timeoutMs ?? undefined, ...(!isOfThePage && !locator && { useInnerText: true }) };
  await ((isNegated ? matchers.not : matchers) as unknown as Matchers)[matcher]!(
    ...(expected === null ? [] : [expected]),
    options,
  );
}

/** As things are now, with no waiting. */
async function read(what: string, page: Page, locator = page.locator('body')): Promise<unknown> {
  if (what === 'url' || what === 'title') return page[what]();
  if (what === 'visible') return locator.first().isVisible();
  const count = await locator.count();
  if (what === 'count') return count;
  if (count === 0) return null;
  return what === 'value'
    ? locator.inputValue({ timeout: TIME_TO_ACT_MS })
    : locator.innerText({ timeout: TIME_TO_ACT_MS });
}
