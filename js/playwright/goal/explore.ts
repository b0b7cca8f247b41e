// Working a goal out: list the controls, have one chosen, act. The core decides all that is decided.
import type { Frame, Route } from '@playwright/test';
import type { Problem } from '../../addon';
import { Effects } from '../locators/effects';
import { type Decision, Errand, GoalError, unwrap } from '../models';
import type { Core } from './goal';
import type { Host } from '../hosts';
import { type Candidate, closeup, firstToFind, list, pathOf, settle } from './look';
import { originOf, type Stage, type Step } from './stage';

/** A control that cannot be used is news for the model, and not worth a long wait. */
const ACTION_TIMEOUT_MS = 5_000;

interface Decided extends Decision {
  frame: number | null;
  path: string | null;
  stop: Problem | null;
}

export interface Quest {
  core: Core;
  stage: Stage;
  host: Host;
  errand: Errand;
  /** Where the recording will be. */
  file: string;
  /** Those of the goal and of its values. */
  words: string[];
  onlyAction: string | undefined;
}

export async function explore(quest: Quest): Promise<void> {
  const { core, stage, errand, words } = quest;
  const [context, effects] = [stage.page.context(), new Effects()];
  let strayedTo: string | undefined;
  const isAway = (url: URL): boolean => !stage.isAtHome(url.href);
  const holdBack = (route: Route): Promise<void> => {
    if (!leavesThePage(route)) return route.fallback();
    strayedTo = route.request().url();
    return route.abort('aborted');
  };
  await context.route(isAway, holdBack);
  effects.listen(context);
  try {
    for (;;) {
      await settle(stage, () => effects.pending.size > 0);
      // A server's redirect passes no route.
      const away = strayedTo ?? [stage.page.url()].find((address) => !stage.isAtHome(address));
      if (away) throw strayed(away);
      const { frames, listings } = await list(stage, words);
      const reply = await errand.consult(core({ kind: 'ask', frames: listings, room: errand.room }));
      const decided = decide(quest, reply);
      const action = decided.action === 'check' ? 'click' : String(decided.action);
      if (quest.onlyAction && action !== quest.onlyAction) throw otherAction(quest.onlyAction, action);
      if (decided.action === 'done') return;
      const isDone = await carryOut(quest, frames[decided.frame ?? 0]!, decided.path);
      if (isDone && quest.onlyAction) return;
    }
  } finally {
    effects.stop();
    await context.unroute(isAway, holdBack).catch(() => {});
  }
}

function leavesThePage(route: Route): boolean {
  const request = route.request();
  try {
    return request.isNavigationRequest() && request.frame().parentFrame() === null;
  } catch {
    // The first request of a new window has no frame yet.
    return true;
  }
}

function strayed(address: string): GoalError {
  const help = "If that is part of the app, give it in the goal's `origins`.";
  return new GoalError({
    code: 'other-origin',
    message: `The goal led away from the app, to ${originOf(address)}.`,
    help,
  });
}

function otherAction(wanted: string, given: string): GoalError {
  const message = `The step is one \`${wanted}\`, and the reply was \`${given}\`.`;
  return new GoalError({ code: 'gave-up', message, help: 'Describe the element more exactly, or give a `selector`.' });
}

function decide({ core, errand }: Quest, reply: string): Decided {
  let decided: Decided;
  try {
    decided = core({ kind: 'decide', reply });
  } catch (error) {
    errand.decided({ action: null, target: '', why: (error as GoalError).problem.message }, false);
    throw error;
  }
  errand.decided(decided, !decided.stop && decided.action !== 'done');
  if (decided.stop) throw new GoalError(decided.stop);
  return decided;
}

/** Those of its frames, outermost first, and then its own. Undefined if it has changed or gone. */
async function locatorsOf(
  quest: Quest,
  frame: Frame,
  path: string | undefined,
  isFrame: boolean,
): Promise<string[] | undefined> {
  if (path === undefined) return undefined;
  const parent = frame.parentFrame();
  const outer = parent ? await locatorsOf(quest, parent, await pathOf(frame), true) : [];
  const candidates =
    quest.core<Candidate[] | null>({ kind: 'aim', closeup: await closeup(frame, path), isFrame }) ?? [];
  // The supervisor also knows what other tests typed, and the secrets in the environment.
  const isClean = unwrap<boolean[]>(quest.host.ask({ kind: 'vet', texts: candidates.map(({ text }) => text) }));
  const own = await firstToFind(
    frame,
    path,
    candidates.filter((_, at) => isClean[at]),
  );
  return outer && own ? [...outer, own] : undefined;
}

/** Gives whether the step could be taken. */
async function carryOut(quest: Quest, frame: Frame, path: string | null): Promise<boolean> {
  const { core, stage, file } = quest;
  const locators = path === null ? [] : await locatorsOf(quest, frame, path, false);
  if (!locators) return (core({ kind: 'did', error: 'The control changed before it could be used.' }), false);

  let objection: unknown;
  const agrees = (message: string): boolean => {
    try {
      core({ kind: 'confirm', message });
    } catch (error) {
      objection = error;
    }
    return !objection;
  };
  const step = core<Step>({ kind: 'plan', locators });
  const error = await stage.take(step, file, ACTION_TIMEOUT_MS, agrees).then(
    () => null,
    (thrown: Error) => thrown,
  );
  if (objection) throw objection;
  if (error && stage.page.isClosed()) throw error;
  core({ kind: 'did', error: error?.message ?? null });
  return !error;
}
