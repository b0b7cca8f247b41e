// One call of `goal`: it replays the recording, or has a model work the goal out.
import fs from 'node:fs';
import path from 'node:path';
import type { Page, TestInfo } from '@playwright/test';
import { loadAddon } from '../../addon';
import type { GoalOptions } from '../fixtures';
import { now } from '../../time';
import { lendTime } from '../internals/clock';
import { encode } from '../../link';
import type { Place } from '../messages';
import { Errand, GoalError, unwrap } from '../models';
import { goalHost, type Host } from '../hosts';
import { originOf, Stage, type Step } from './stage';

/** `Request` in `crates/goals/src/lib.rs` has what it can be asked. */
export type Core = <T = void>(request: object) => T;

export interface Setting {
  page: Page;
  info: TestInfo;
  baseURL: string | undefined;
  actionTimeout: number;
  /** How many goals with this text the test has had before. */
  repeats: number;
  at: Place | undefined;
  /** It is one action of this kind, and is reached once that is taken. */
  onlyAction?: string;
}

const OPTIONS = ['params', 'maxActions', 'timeoutMs', 'allow', 'origins', 'page'];
const LONGEST_TEXT = 1_000;
/** The goal's own budget ends it long before. */
const LENT_MS = 86_400_000;

function check(text: unknown, options: GoalOptions): void {
  const isCount = (value: unknown): boolean =>
    value === undefined || (Number.isSafeInteger(value) && (value as number) > 0);
  const unknown = Object.keys(options).find((name) => !OPTIONS.includes(name));
  const [unfit] =
    Object.entries(options.params ?? {}).find(([, it]) => !/^(string|number|boolean)$/.test(typeof it)) ?? [];
  const [message, help] =
    typeof text !== 'string' || !text.trim() || text.length > LONGEST_TEXT
      ? [`A goal needs a text of at most ${LONGEST_TEXT} characters.`, "Write it as in `goal('Sign in using email')`."]
      : unknown !== undefined
        ? [`A goal has no option \`${unknown}\`.`, `Its options are ${OPTIONS.join(', ')}.`]
        : unfit !== undefined
          ? [`The parameter \`${unfit}\` has no value that could be typed.`, 'Give it a text, a number or a boolean.']
          : !isCount(options.maxActions) || !isCount(options.timeoutMs)
            ? ['`maxActions` and `timeoutMs` must be whole numbers above 0.', 'Leave them out for the defaults.']
            : [];
  if (message) throw new GoalError({ code: 'bad-goal', message, help: help! });
}

export class Goal {
  /** Its text, without the values of its parameters. */
  readonly title: string;
  private readonly files: { own: string; found: string | null };
  private readonly core: Core;
  private readonly host: Host | undefined;
  private readonly stage: Stage;
  private readonly values: string[];

  constructor(
    private readonly text: string,
    private readonly options: GoalOptions,
    private readonly setting: Setting,
  ) {
    check(text, options);
    const { info, baseURL, actionTimeout, repeats, at } = setting;
    const page = options.page ?? setting.page;
    const params = Object.fromEntries(Object.entries(options.params ?? {}).map(([name, it]) => [name, String(it)]));
    const origins = [page.url(), baseURL ?? [], options.origins ?? []].flat().map(originOf);
    this.values = Object.values(params);
    this.host = goalHost.get()?.(at, this.values);
    this.stage = new Stage(page, origins, this.host, { actionTimeout, timeoutMs: options.timeoutMs });

    const test = { spec: info.file, titles: info.titlePath.slice(1), project: info.project.name, repeats };
    const task = { ...test, text, params, allow: options.allow, origins, typed: this.host?.typed };
    const core = new (loadAddon().Goal)(encode(task));
    this.core = (request) => unwrap(JSON.parse(core.answer(encode(request))));
    ({ title: this.title, files: this.files } = this.core<Pick<Goal, 'title'> & { files: Goal['files'] }>({
      kind: 'describe',
    }));
  }

  async reach(): Promise<void> {
    const { host, files, title: goal } = this;
    const mode = host?.mode ?? 'replay';
    const explores = mode === 'record' || (mode === 'auto' && host?.hasModel && files.found !== files.own);
    const ended = { isReached: false, file: explores ? null : files.found, recording: null as string | null };
    try {
      if (explores) Object.assign(ended, { recording: await this.record(), file: files.own });
      else await this.replay();
      ended.isReached = true;
    } finally {
      host?.ask({ kind: 'goal-ended', goal, ...ended });
      host?.end();
    }
  }

  private async replay(): Promise<void> {
    const { stage, host, files } = this;
    if (files.found === null) {
      const why = !host
        ? 'plain Playwright only replays'
        : host.mode === 'replay'
          ? 'this run only replays'
          : 'no provider is chosen';
      const message = `The goal ${JSON.stringify(this.title)} has no recording, and ${why}.`;
      const help = `Record it with \`npx truegreen run --goals auto --provider NAME\`, and commit ${path.relative('.', files.own)}. A new title of the test, or a new text, needs a new recording.`;
      throw new GoalError({ code: 'no-recording', message, help });
    }
    // By its real path, under which `heal` tries its edits.
    const bytes = [...fs.readFileSync(fs.realpathSync(files.found))];
    for (const step of this.core<Step[]>({ kind: 'replay', file: path.relative('.', files.found), bytes })) {
      await stage.take(step, files.found, stage.timeout, step.confirms ? () => true : undefined);
      if (!stage.isAtHome(stage.page.url()))
        throw new Error(`The goal's recorded steps led away from the app, to ${originOf(stage.page.url())}.`);
    }
  }

  private async record(): Promise<string> {
    const { core, stage, host, options } = this;
    if (!host?.hasModel) {
      const help = 'Choose one with `--provider`. `npx truegreen doctor` lists those that are here.';
      throw new GoalError({
        code: 'no-provider',
        message: 'Recording a goal needs a provider, and none is chosen.',
        help,
      });
    }
    const { explore } = require('./explore') as typeof import('./explore');
    const { maxActions, timeoutMs } = options;
    const errand = new Errand(host.ask, { about: this.title, isGoal: true, maxActions, timeoutMs });
    const spoken = this.text.toLowerCase().match(/[\p{L}\p{N}]{3,}|\d+/gu) ?? [];
    const words = [...new Set([...spoken, ...this.values.map((value) => value.toLowerCase())])];
    const [started, takeBack] = [now(), lendTime(this.setting.info, LENT_MS)];
    try {
      await explore({ core, stage, host, errand, file: this.files.own, words, onlyAction: this.setting.onlyAction });
    } finally {
      takeBack(LENT_MS - (now() - started));
    }
    return core<string>({ kind: 'recording' });
  }
}
