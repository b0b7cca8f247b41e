import fs from 'node:fs';
import { expect, test } from 'vitest';
import { passing, project } from './support/project';

test('history lists the runs, survives a damaged index, and prune removes the oldest', async () => {
  const shop = project({ 'a.spec.ts': passing('a') });
  const runs = [await shop.run(), await shop.run('--grep=nothing'), await shop.run('a.spec')];
  const newestFirst = runs.map(({ runId, outcome, full }) => ({ runId, outcome, full })).reverse();
  expect((await shop.json('history')).runs).toMatchObject(newestFirst);

  const index = shop.path('.truegreen/index.db');
  for (const damage of [(text) => text.replaceAll('unproven', '"passed"'), () => 'not a database']) {
    fs.writeFileSync(index, damage(fs.readFileSync(index, 'latin1')), 'latin1');
    expect((await shop.json('history')).runs).toMatchObject(newestFirst);
  }
  expect(await shop.json('result', runs[1].runId)).toMatchObject({ exit: 3, reasons: runs[1].reasons });

  expect((await shop.json('prune', '--older-than', '1h')).removed).toEqual([]);
  expect((await shop.json('prune', '--keep', '1', '--dry-run')).removed).toHaveLength(2);
  expect((await shop.json('prune', '--keep', '1')).removed).toEqual([runs[0].runId, runs[1].runId]);
  expect((await shop.json('history')).runs).toMatchObject([newestFirst[0]]);
});
