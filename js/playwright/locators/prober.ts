// In a probing run: waits for a locator as the test would, and has the core look for what it meant if it finds nothing.
import path from 'node:path';
import type { Frame } from '@playwright/test';
import { activity, type Activity } from '../../page/activity';
import type { Decided, Looked, Opening, Sight } from '../../page/questions';
import type { Read } from '../../page/read';
import { chainOf } from '../internals/chains';
import { now, sleep, within } from '../../time';
import { lendTime, timeLeft } from '../internals/clock';
import { evaluate, type Params, sendOwn, testIdAttribute } from '../internals/connection';
import type { Place } from '../messages';
import { type Decision, Errand, type GoalError } from '../models';
import type { Span } from './effects';
import { acts, callOf, type Handler, readAt, type Scene, type Use } from './use';

const POLL_MS = 150;
/** For a call in a test that has no timeout. */
const LONGEST_WAIT_MS = 60_000;
/** More than our looks and a model's advice can take. What is not used is taken back. */
const LENT_MS = 3_600_000;
const MOST_ELEMENTS = 100_000;

export class Prober implements Handler {
  private readonly spans: { id: number; span: Span }[] = [];
  private hasRepairs = false;

  /** `callsUnderWay` counts the test's calls that have been sent and not answered. */
  constructor(
    private readonly scene: Scene,
    private readonly callsUnderWay: () => number,
  ) {}

  async handle(use: Use): Promise<Params> {
    const { effects, info } = this.scene;
    const { message, frame } = use;
    const isBare = /^(page|frame)\./.test(message.apiName) && message.method !== 'expect';
    const method = use.isRecorded ? 'recorded' : message.apiName.split('.')[1];
    const whole = { selector: use.selector, method, stack: message.stack };
    const call = { ...callOf(use), chain: isBare || use.isRecorded ? [whole] : chainOf(use.selector) };
    const where = { testIdAttribute: testIdAttribute(frame), address: frame.page().url() };
    const own = Math.min(message.timeout || LONGEST_WAIT_MS, timeLeft(info));
    const opening = this.scene.ask<Opening>({ kind: 'used', call, ownMs: own, ...where });

    let { selector, isRepaired } = opening;
    let timeout: number | undefined;
    // A test that is meant to fail may be meant to fail here.
    if ((opening.look === 'once' || opening.look === 'waiting') && info.expectedStatus === 'passed') {
      const [started, lent] = [now(), LENT_MS + own];
      const takeBack = lendTime(info, lent);
      const { sight, waited } = await this.wait(frame, opening);
      await this.takeAdvice(frame, opening, message.stack[0]);
      const decided = this.scene.ask<Decided>({ kind: 'decide', id: opening.id, waitedMs: waited });
      // Only the wait for an element that came in time is the test's own.
      takeBack(lent - (now() - started) + (sight === 'fine' ? Math.min(waited, own - 1) : 0));
      if (decided.error) throw new Error(decided.error);
      if (decided.selector) [selector, isRepaired] = [decided.selector, true];
      else if (sight === 'nothing') timeout = POLL_MS;
      else if (message.timeout) timeout = Math.max(POLL_MS, message.timeout - waited);
    }

    this.hasRepairs ||= isRepaired;
    if (acts(message)) {
      const messages = isRepaired || effects.wantsMessages ? await this.messages(frame) : undefined;
      effects.heard(messages);
      effects.close();
      this.spans.push({ id: opening.id, span: effects.begin(frame, isRepaired ? (messages ?? []) : null) });
      return use.send(selector, timeout);
    }
    const result = await use.send(selector, timeout);
    if (opening.look === 'afterwards') await this.look(frame, opening);
    if (effects.wantsMessages) effects.heard(await this.messages(frame));
    return result;
  }

  end(): void {
    if (this.hasRepairs) this.scene.ask({ kind: 'caused', spans: this.spans, log: this.scene.effects.log });
  }

  /** A chain may be in doubt at more than one of its steps. */
  private async takeAdvice(frame: Frame, opening: Opening, at: Place | undefined): Promise<void> {
    const [{ ask, askModels }, { id }] = [this.scene, opening];
    if (!askModels) return;
    while (ask<boolean>({ kind: 'is-in-doubt', id })) {
      const about = `The locator at ${path.basename(at?.file ?? '')}:${at?.line}`;
      const errand = new Errand(askModels, { about, isGoal: false });
      const reply = await errand.consult(ask({ kind: 'doubt', id, room: errand.room })).then(
        (text) => ({ Ok: text }),
        (error: GoalError) => ({ Err: error.problem.message }),
      );
      const decision = ask<Decision | null>({ kind: 'advised', id, reply });
      if (decision) errand.decided(decision, false);
      if (decision?.action !== 'pick' || !decision.target) return;
      await this.look(frame, opening);
    }
  }

  private async messages(frame: Frame): Promise<string[] | undefined> {
    return (await within(500, readAt(frame, 'html', { wants: 'messages' })))?.page?.messages;
  }

  private async wait(frame: Frame, opening: Opening): Promise<{ sight: Sight; waited: number }> {
    const [{ ask }, { id }, started] = [this.scene, opening, now()];
    if (opening.look === 'once') return { sight: await this.look(frame, opening), waited: 0 };
    let sight: Sight = 'nothing';
    while (!frame.isDetached() && !frame.page().isClosed()) {
      const isThere = await appears(frame, opening.selector);
      const waited = now() - started;
      const doing = isThere ? { due: 0, restless: true } : await this.activity(frame, opening.horizonMs - waited);
      if (ask<boolean>({ kind: 'waited', id, waitedMs: waited, activity: { isThere, ...doing } }))
        sight = await this.look(frame, opening);
      if (ask<boolean>({ kind: 'is-over', id, waitedMs: now() - started })) return { sight, waited };
    }
    return { sight: 'nothing', waited: now() - started };
  }

  private async activity(frame: Frame, horizon: number): Promise<Activity> {
    const frames = frame
      .page()
      .frames()
      .filter((other) => /^(https?|file):/.test(other.url()) || other === frame);
    const read = (other: Frame): Promise<Activity | undefined> =>
      within(1_000, evaluate<Activity>(other, 'html', activity, horizon));
    const all = await Promise.all(frames.map(read));
    const isAwaited = this.scene.effects.pending.size > 0;
    return {
      due: Math.max(Number(isAwaited), ...all.map((one) => one?.due ?? 0)),
      restless: this.callsUnderWay() > 0 || all.some((one) => one?.restless ?? true),
    };
  }

  /** The core says what it needs to know of the page, until it has an answer. */
  private async look(frame: Frame, { id }: Opening): Promise<Sight> {
    let answer = this.scene.ask<Looked>({ kind: 'look', id, reads: null });
    while ('needs' in answer) {
      const reading = answer.needs.map(async ({ selector, wants }): Promise<[string, Read]> => {
        const read = await within(LONGEST_WAIT_MS, readAt(frame, selector, { wants, most: MOST_ELEMENTS }));
        return [selector, read ?? { paths: [] }];
      });
      answer = this.scene.ask<Looked>({ kind: 'look', id, reads: await Promise.all(reading) });
    }
    return answer.sight;
  }
}

async function appears(frame: Frame, selector: string): Promise<boolean> {
  const params = { selector, state: 'attached', omitReturnValue: true };
  const pause = sleep(POLL_MS);
  return sendOwn(frame, 'waitForSelector', params, POLL_MS).then(
    () => true,
    () => pause.then(() => false),
  );
}
