// Our half of a Playwright worker. It adds no fixture and no step, and listens to what the worker does anyway.
import type { ChildProcess } from 'node:child_process';
import { worker as caseWorker } from '../cases/loading';
import { Gatherer } from '../evidence/gatherer';
import { type Host, goalHost, deviceHost, stepRecorder } from '../hosts';
import { type Watch, watchGroups } from '../../groups';
import { type ApiCall, listenToApiCalls, type OnEnd } from '../internals/api-calls';
import { now } from '../../time';
import { asPartOfPlaywright, isOurs } from '../internals/frames';
import { asMessage, type Dispatch, dispatchIn, stageBegunBy } from '../internals/ipc';
import { loadedFiles } from '../internals/modules';
import { currentTestInfo } from '../internals/test-info';
import type { Link } from '../../link';
import { Locators } from '../locators/locators';
import type { Place, Seen } from '../messages';
import type { Network } from '../network/network';
import type { Origins } from '../network/origins';
import { watchAssert } from './assert';
import { Attempt } from './attempt';
import { Dealings } from './dealings';
import { watchEvery } from './every';
import { watchExpect } from './expect';
import { WholeLines } from './whole-lines';

const TYPES = /^(fill|type|keyboardType|keyboardInsertText)$/;
const DRIVES_A_BROWSER = /^--?(remote-debugging-(pipe|port)|juggler-pipe|inspector-pipe)/;

export function watchWorker(link: Link): Watch {
  return new Worker(link, process.send!.bind(process)).start();
}

class Worker {
  private attempt: Attempt | undefined;
  private locators: Locators | undefined;
  private network: Network | undefined;
  private origins: Origins | undefined;
  private dealings: Dealings | undefined;
  private gatherer: Gatherer | undefined;
  private lines: WholeLines | undefined;
  private beforeHooks: string | undefined;
  private hearsCalls: boolean | undefined;
  private seesExpect = false;
  private browserEnded: Seen['browserEnded'] = null;
  /** Playwright or the test has asked for a browser to close. */
  private isClosing = false;

  constructor(
    private readonly link: Link,
    private readonly send: (message: unknown, ...rest: never[]) => boolean,
  ) {}

  start(): Watch {
    this.seesExpect = watchExpect(() => this.attempt?.checks);
    watchAssert(() => this.attempt?.checks);
    this.link.whenConnected(() => {
      const { locators, network, surroundings } = this.link.settings;
      this.dealings = new Dealings(this.link);
      if (surroundings.secrets) this.lines = new WholeLines((dispatch) => this.send(asMessage(dispatch)));
      if (locators) this.locators = new Locators(this.link);
      if (surroundings.masks) this.gatherer = new Gatherer(this.link);
      // An ordinary run does not pay for loading these.
      asPartOfPlaywright(() => {
        if (network === 'faults')
          this.network = new (require('../network/network') as typeof import('../network/network')).Network(this.link);
        if (network === 'origins')
          this.origins = new (require('../network/origins') as typeof import('../network/origins')).Origins();
      });
    });
    watchEvery(() => this.attempt?.checks);
    stepRecorder.set((name) => this.beginStep(name));
    goalHost.set((at, values) => this.beginGoal(at, values));
    deviceHost.set({
      sawDevice: (device) => this.link.tell({ type: 'device', device }),
      typed: (text) => this.hide(text),
    });
    caseWorker.host = {
      placeNext: (selector, place) => this.locators?.placeNext(selector, place),
      group: (group, isGoing) => this.link.channel?.[isGoing ? 'groupStarted' : 'groupEnded'](group),
      account: (account) => void (this.attempt && (this.attempt.account = account)),
    };
    process.prependListener('exit', () => this.link.tell({ type: 'loaded', files: loadedFiles(isOurs) }));
    process.send = (message: unknown, ...rest: never[]) => {
      const dispatch = dispatchIn(message);
      if (dispatch && this.lines?.take(dispatch)) return true;
      if (dispatch) this.hear(dispatch);
      return this.send(message, ...rest);
    };
    return watchGroups(this.link, (child) => this.spawned(child));
  }

  private hear(dispatch: Dispatch): void {
    const { method, params } = dispatch;
    const stage = stageBegunBy(dispatch);
    if (method === 'stepBegin') this.gatherer?.stepBegan(params);
    if (method === 'testBegin') {
      this.hearsCalls ??= listenToApiCalls((call) => this.called(call));
      const info = currentTestInfo();
      this.attempt = info && new Attempt(info);
      this.dealings?.begin(this.attempt);
      this.gatherer?.begin(this.attempt);
      this.locators?.begin(this.attempt);
      this.network?.begin(this.attempt);
      this.isClosing = false;
    } else if (method === 'stepBegin' && stage) {
      if (stage === 'before') this.beforeHooks = params.stepId;
      if (stage === 'after') this.attempt?.enter('after');
      if (stage === 'closing') this.isClosing = true;
    } else if (method === 'stepBegin' && params.category === 'expect') {
      this.network?.waiting(params.stepId);
    } else if (method === 'stepEnd') {
      this.network?.waited(params.stepId);
      if (params.stepId === this.beforeHooks) this.attempt?.enter('body');
      if (params.suggestedRebaseline) this.attempt?.rewroteInlineSnapshot();
    } else if (method === 'testEnd') {
      this.locators?.end(params.status === 'passed');
      const notObserved = [...(this.seesExpect ? [] : ['assertions']), ...(this.hearsCalls ? [] : ['calls'])];
      this.network?.end();
      const origins = this.origins?.take();
      params.truegreen = this.attempt?.finish({ browserEnded: this.browserEnded, notObserved, origins });
      params.truegreenHeard = this.gatherer?.end();
      this.attempt = undefined;
      this.browserEnded = null;
    }
  }

  private called(call: ApiCall): OnEnd | undefined {
    if (call.method === 'close' && call.type !== 'Page' && call.type !== 'BrowserContext') this.isClosing = true;
    const value = TYPES.test(call.method) ? (call.params?.value ?? call.params?.text) : undefined;
    if (typeof value === 'string') this.hide(value);
    const [onEnd, alsoOnEnd] = [this.attempt?.called(call), this.network?.called(call)];
    return alsoOnEnd ? (failed) => (onEnd?.(failed), alsoOnEnd(failed)) : onEnd;
  }

  private hide(value: string): void {
    if (!this.attempt || this.attempt.typed.includes(value)) return;
    this.attempt.typed.push(value);
    this.send(asMessage({ method: 'truegreenTyped', params: { value } }));
  }

  private beginGoal(at: Place | undefined, values: string[]): Host | undefined {
    const { attempt, link } = this;
    if (!attempt) return undefined;
    const [typed, goal] = [[...attempt.typed], { at: at ?? null, phase: attempt.phase, order: null as number | null }];
    values.forEach((value) => this.hide(value));
    attempt.goals.push(goal);
    return {
      mode: link.settings.goals,
      hasModel: link.settings.hasModel,
      typed,
      ask: (question) => link.ask({ type: 'models', key: attempt.info.testId, typed: attempt.typed, question }),
      placeNext: (selector, place) => this.locators?.placeNext(selector, place),
      end: () => void (goal.order = attempt.phase === goal.phase ? attempt.tick() : null),
    };
  }

  private spawned(child: ChildProcess): void {
    if (!child.spawnargs.some((word) => DRIVES_A_BROWSER.test(word))) return;
    this.browserEnded = null;
    child.once('exit', (code) => {
      if (code !== 0 && !this.isClosing) this.browserEnded = 'by-itself';
      else if (code !== 0 || !this.isClosing) this.browserEnded ??= 'unclear';
    });
  }

  private beginStep(name: string): (passed: boolean) => void {
    const { attempt } = this;
    const started = now();
    return (passed) => {
      if (!attempt || this.network?.isTrial) return;
      const { testId: key, retry } = attempt.info;
      const durationMs = Math.round(now() - started);
      this.link.tell({
        type: 'step',
        key,
        attempt: retry,
        name: String(name),
        passed,
        durationMs,
        typed: attempt.typed,
      });
    };
  }
}
