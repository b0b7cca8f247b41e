// The example shop, from a draft of its requirements to `ready`.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { connect } from './support/mcp.ts';
import { freePort, installed, project } from './support/project.ts';
import { change } from './support/site.ts';
import { variants } from './support/variants.ts';

const WORDS = { run: ['args'], confirm: ['args'], defect: ['action', 'id'] };

/** The same calls, as an agent makes them and as a script does. */
const WAYS = {
  MCP: async (shop) => {
    const { call } = await connect(shop);
    return (tool, input) => call(tool, tool === 'run' ? { ...input, warm: false } : input);
  },
  CLI:
    async (shop) =>
    (command, input = {}) => {
      const word = ([name, value]) =>
        WORDS[command]?.includes(name) ? [value].flat() : [`--${name}`, ...[value].flat()];
      return shop.json(command, ...Object.entries(input).flatMap(word));
    },
};

test.each(variants(['CLI'], ['MCP']))(
  'by %s, a lost write is found, tracked, fixed and shipped',
  async (way) => {
    const files = { 'playwright.config.ts': null, '.gitignore': 'node_modules\ntest-results\n' };
    const shop = project(files).with({ env: { PORT: String(await freePort()) } });
    fs.cpSync(path.join(installed, 'examples/release'), shop.folder, { recursive: true });
    const buggy = shop.commit();
    const call = await WAYS[way](shop);
    const codes = (gate) => gate.reasons.map(({ code }) => code);
    const approve = async (gate, code) => {
      const { command } = gate.reasons.find((reason) => reason.code === code);
      expect((await shop.cli(...command.split(' ').slice(1))).exit).toBe(0);
    };

    expect((await call('assess')).outcome).toBe('passed');
    const draft = await call('gate');
    expect([draft.outcome, draft.counts.requirements, draft.counts.proven]).toEqual(['not-ready', 10, 0]);
    await approve(draft, 'assumed-requirements');

    expect((await call('run')).counts).toMatchObject({ passed: 8, failed: 2 });
    const red = await call('gate');
    expect([red.outcome, codes(red)]).toEqual([
      'not-ready',
      ['tests-failed', 'claim-failed', 'claim-unproven', 'manual-claim'],
    ]);
    expect(red.reasons[1].message).toContain('order/stored failed in desktop, phone');

    const { defects } = await call('defect', { action: 'open' });
    expect(defects).toMatchObject([{ severity: 'critical', claims: ['order/stored'], change: 'opened' }]);
    const [{ id }] = defects;
    expect(String((await call('defect', { action: 'show', id })).content)).toMatch(
      /Place order[^]*\+ Array \[\][^]*Order 1 is saved/,
    );

    change(shop, 'server.js', ['concat(order)', 'push(order)']);
    const args = ['order.spec.js:5', '--project=phone'];
    expect((await call('confirm', { args, before: buggy })).outcome).toBe('confirmed');
    expect(codes(await call('gate'))).toEqual(['not-covered', 'defect', 'manual-claim']);
    expect(await call('defect', { action: 'retest', id })).toMatchObject({
      outcome: 'passed',
      defects: [{ status: 'closed' }],
    });

    expect((await call('run')).outcome).toBe('passed');
    const waiting = await call('gate');
    expect([waiting.outcome, codes(waiting)]).toEqual(['waiting', ['manual-claim']]);
    await approve(waiting, 'manual-claim');
    const ready = await call('gate');
    expect(ready).toMatchObject({ outcome: 'ready', reasons: [], counts: { claims: 11, proven: 10, attested: 1 } });
    expect((await shop.json('verify', ready.gateId)).record).toMatchObject({ kind: 'gate', outcome: 'ready' });
  },
  300_000,
);
