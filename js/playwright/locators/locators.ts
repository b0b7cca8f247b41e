// Hands each use of a locator to the learner or the prober of the attempt that is running.
import type { BrowserContext, Frame } from '@playwright/test';
import { track } from '../../page/activity';
import { watchChains } from '../internals/chains';
import { intercept, type Message, type Params, sendOwn } from '../internals/connection';
import type { Link } from '../../link';
import type { Place } from '../messages';
import type { Attempt } from '../worker/attempt';
import { Effects } from './effects';
import { Learner } from './learner';
import type { Handler, Scene } from './use';

const LEAVES_THE_PAGE = /^(goto|reload|goBack|goForward|setContent|keyboard|mouse|touchscreen|close)/;

export class Locators {
  private current: { scene: Scene; handler: Handler } | undefined;
  private recorded: { selector: string; place: Place } | undefined;
  private callsUnderWay = 0;
  private readonly probes: boolean;
  private readonly tracked = new WeakSet<BrowserContext>();

  constructor(private readonly link: Link) {
    this.probes = link.settings.locators === 'probe';
    if (intercept((message) => this.pass(message)) && this.probes) watchChains();
  }

  begin(attempt: Attempt | undefined): void {
    if (!attempt) return;
    const { info, typed } = attempt;
    const ask = <T>(question: object): T => this.link.ask({ type: 'locators', key: info.testId, typed, question }) as T;
    const askModels = (question: object): unknown =>
      this.link.ask({ type: 'models', key: info.testId, typed, question });
    const scene = { info, ask, askModels: this.link.settings.hasModel ? askModels : undefined, effects: new Effects() };
    const prober = this.probes ? (require('./prober') as typeof import('./prober')).Prober : undefined;
    this.current = { scene, handler: prober ? new prober(scene, () => this.callsUnderWay) : new Learner(scene) };
  }

  /** The next use of that selector is a step of a goal's recording. */
  placeNext(selector: string, place: Place): void {
    this.recorded = { selector, place };
  }

  end(passed: boolean): void {
    const { current } = this;
    this.current = undefined;
    current?.scene.effects.stop();
    current?.handler.end(passed);
  }

  private pass(message: Message): Promise<Params> {
    const { type, method, params, target } = message;
    if (!this.current) return message.send();
    const { scene, handler } = this.current;
    if (handler.busy && (type === 'Frame' || type === 'Page')) return handler.busy.then(() => this.pass(message));
    if (this.probes && type === 'Frame') scene.effects.listen((target as Frame).page().context());
    if (this.probes && type === 'BrowserContext' && method === 'newPage') this.track(target as BrowserContext);
    if (LEAVES_THE_PAGE.test(method)) scene.effects.close();

    const { recorded } = this;
    const isRecorded = recorded !== undefined && recorded.selector === params.selector;
    if (isRecorded) [message.stack, this.recorded] = [[recorded.place], undefined];
    const fields =
      type === 'Frame' ? ['selector', 'source', 'target'].filter((field) => typeof params[field] === 'string') : [];
    // A drag has two locators, which are dealt with in turn.
    const next = ([field, ...rest]: string[], changes?: Params, timeout?: number): Promise<Params> =>
      field === undefined
        ? this.send(message, changes, timeout)
        : handler.handle({
            message,
            isRecorded,
            frame: target as Frame,
            selector: params[field] as string,
            send: (selector, own) =>
              next(rest, selector === undefined ? changes : { ...changes, [field]: selector }, own ?? timeout),
          });
    return next(fields);
  }

  private send(message: Message, changes?: Params, timeout?: number): Promise<Params> {
    if (!this.probes) return message.send();
    this.callsUnderWay++;
    return message.send(changes, timeout).finally(() => this.callsUnderWay--);
  }

  private track(context: BrowserContext): void {
    if (this.tracked.has(context)) return;
    this.tracked.add(context);
    sendOwn(context, 'addInitScript', { source: `(${track})()` }).catch(() => {});
  }
}
