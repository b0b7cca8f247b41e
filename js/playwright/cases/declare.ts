// One case as one Playwright test. The core plays it, and this takes its orders.
import path from 'node:path';
import vm from 'node:vm';
import type { TestInfo } from '@playwright/test';
import { loadAddon, type Playing, type Problem } from '../../addon';
import { playwrightTest } from '../internals/modules';
import { encode } from '../../link';
import type { Cases, Place, Settings } from '../messages';
import { worker } from './loading';
import { type Fixtures, type PageStep, PageSteps } from './page';

interface Described {
  title: string;
  tags: string[];
  skip: string | null;
  timeMs: number;
  hasTeardown: boolean;
  mistakes: Problem[];
}

interface Account {
  fault: { message: string; location: Place } | null;
}

type Order =
  | { kind: 'began'; title: string; at: Place }
  | { kind: 'ended'; failed: boolean }
  | { kind: 'page'; step: PageStep }
  | { kind: 'group'; group: number; isGoing: boolean }
  | { kind: 'done'; account: Account };

/** The core keeps the case's time, and its teardown has as much again. */
const timeoutFor = (timeMs: number): number => 2 * timeMs + 30_000;

/** Its stack is the line of the case, which is where reporters look. */
function errorAt({ file, line, column }: Place, error: Error): Error {
  return Object.assign(error, { stack: `${error.name}: ${error.message}\n    at ${file}:${line}:${column}` });
}

async function follow(playing: Playing, steps: PageSteps): Promise<Order> {
  for (;;) {
    const order = JSON.parse(await playing.nextOrder()) as Order;
    if (order.kind === 'ended' || order.kind === 'done') return order;
    if (order.kind === 'group') worker.host?.group(order.group, order.isGoing);
    else if (order.kind === 'page') playing.reply(encode(await steps.take(order.step)));
    else {
      const location = steps.place(order.at);
      const within = async (): Promise<void> => {
        const end = await follow(playing, steps);
        if (end.kind === 'ended' && end.failed) throw errorAt(location, new Error('The step failed.'));
      };
      // The core decides what a step's failure means.
      await playwrightTest()
        .test.step(order.title, within, { location })
        .catch(() => {});
    }
  }
}

export function declare(name: string, cases: Cases, { surroundings }: Settings): void {
  const { test } = playwrightTest();
  const [{ needsAPage, texts }, file] = [cases.files[name]!, path.join(cases.root, name)];
  const core = new (loadAddon().Case)(name, JSON.stringify(texts));
  const { title, tags, skip, timeMs, hasTeardown, mistakes } = JSON.parse(core.describe()) as Described;
  const [first] = mistakes.flatMap(({ location }) => location ?? []);
  if (first) {
    const lines = mistakes
      .slice(0, 20)
      .map(({ location: at, message, help }) => `${at?.file}:${at?.line}: ${message} ${help}`);
    throw errorAt({ ...first, file: path.join(cases.root, first.file) }, new SyntaxError(lines.join('\n')));
  }

  let going: { playing: Playing; ended: Promise<Order> } | undefined;
  async function play(fixtures: Fixtures, info: TestInfo): Promise<void> {
    const { root, mayRunCommands } = cases;
    const given = { variables: process.env, baseUrl: fixtures.baseURL, guard: surroundings.guard };
    const playing = core.play(encode({ root, mayRunCommands, timeMs: cases.timeMs, ...given }));
    const steps = new PageSteps(root, fixtures, info);
    going = { playing, ended: follow(playing, steps) };
    const { account } = (await going.ended) as Order & { kind: 'done' };
    worker.host?.account(account);
    const { fault } = account;
    if (fault) throw errorAt(steps.place(fault.location), steps.errors.get(fault.message) ?? new Error(fault.message));
  }

  // Playwright takes a test's place from its caller.
  const call = vm.runInThisContext('(f, ...a) => f(...a)', { filename: file, columnOffset: -13 }) as (
    ...all: unknown[]
  ) => void;
  call(test.describe.configure, { timeout: timeoutFor(cases.timeMs ?? timeMs) });
  // After Ctrl-C, Playwright leaves the test's body and waits only for hooks.
  if (hasTeardown) call(test.afterEach, async () => void (going?.playing.stop(), await going?.ended));
  const body = needsAPage
    ? ({ page, baseURL, actionTimeout }: Fixtures, info: TestInfo) => play({ page, baseURL, actionTimeout }, info)
    : ({ baseURL }: Fixtures, info: TestInfo) => play({ baseURL }, info);
  const annotation = skip === null ? [] : [{ type: 'skip', description: skip }];
  call(skip === null ? test : test.skip, title, { tag: tags, annotation }, body);
}
