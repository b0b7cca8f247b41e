// What each release stored must open, whole, in every later one. `scripts/store-sample.mjs` adds a release's sample.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { serve, TRUEGREEN_SIGNING_KEY } from './support/lived-in.mjs';
import { project, statuses } from './support/project';
import { change } from './support/site';

const samples = path.join(import.meta.dirname, 'stored');

describe.each(fs.readdirSync(samples))('%s', (sample) => {
  async function unpack() {
    const shop = project({ 'playwright.config.ts': null });
    execFileSync('tar', ['-xzf', path.join(samples, sample), '-C', shop.folder]);
    shop.commit();
    const { url, close } = await serve(shop.folder);
    onTestFinished(close);
    return [shop.with({ env: { SHOP: url, TRUEGREEN_SIGNING_KEY } }), JSON.parse(shop.read('out/documents.json'))];
  }

  test('its runs and records verify, and say what they said', async () => {
    const [shop, then] = await unpack();
    const kinds = new Set();
    for (const id of fs.readdirSync(shop.path('.truegreen/runs'))) {
      const { outcome, record } = await shop.json('verify', id);
      expect([id, outcome]).toEqual([id, 'valid']);
      kinds.add(record?.kind ?? 'run');
    }
    expect([...kinds].sort()).toEqual(['cleanup', 'confirm', 'gate', 'heal', 'prove', 'run', 'triage']);
    for (const { runId, outcome, counts, tests, failures, reasons } of [then.passed, then.failed, then.merged])
      expect(await shop.json('result', runId)).toMatchObject({ outcome, counts, tests, failures, reasons });

    const { runId, tests } = then.failed;
    const { packs } = await shop.json('result', runId, '--test', tests[0].id);
    expect(packs).toMatchObject([{ error: { message: expect.stringContaining('Lost') }, gaps: [] }]);
    expect((await shop.json('triage', runId, '--no-rerun')).groups[0].opinions).toMatchObject([{ why: 'lost' }]);
    expect((await shop.json('heal', '--from', then.heal.healId)).edits).toMatchObject([{ status: 'applied' }]);
    expect((await shop.json('merge', 'out/parts')).tests).toEqual(then.merged.tests);
    const [{ id, severity }] = then.scan.findings;
    expect((await shop.json('repro', id)).tests).toBe(1);
    expect((await shop.json('defect', 'open', '--finding', id)).defects).toMatchObject([{ origin: 'scan', severity }]);
  });

  test('its source is still fresh, and the gate reads its approvals, defect and ledger', async () => {
    const [shop, then] = await unpack();
    expect((await shop.json('verify', '--fresh')).outcome).toBe('valid');
    const gate = await shop.json('gate');
    expect([gate.exit, gate.claims.map(({ status }) => status)]).toEqual([0, ['proven', 'attested']]);
    expect(gate.files).toMatchObject(then.gate.files);
    expect((await shop.json('defect', 'list')).defects).toMatchObject([{ status: 'closed', claims: ['order/placed'] }]);
    expect((await shop.json('history', '--locators')).locators).toHaveLength(1);
    expect((await shop.json('cleanup')).resources).toMatchObject([{ hook: 'user', status: 'removed' }]);
    await shop.json('agent', 'uninstall');
    expect(shop.has('.cursor/mcp.json')).toBe(false);
  });

  test('its plan, case, recording and accepted reason run, and its memory heals', async () => {
    const [shop, then] = await unpack();
    const run = await shop.run();
    expect([run.outcome, statuses(run)]).toEqual(['passed', statuses(then.passed)]);
    expect(run.goals).toMatchObject([{ outcome: 'replayed' }]);
    expect((await shop.run('--plan', 'out/last-plan.json', '--part', '1')).shard).toMatchObject({ index: 1, total: 2 });

    const [again] = await unpack();
    change(again, 'index.html', ['Place my order', 'Complete']);
    expect((await again.json('heal', 'order.spec')).edits).toMatchObject([
      { after: expect.stringContaining('Complete') },
    ]);
  });
});
