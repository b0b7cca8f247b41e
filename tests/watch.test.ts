import { expect, test } from 'vitest';
import { bin, project, spec } from './support/project.ts';
import { change, shop as site } from './support/site.ts';
import { stopStandbyAfterwards } from './support/warm.ts';
import { variants } from './support/variants.ts';

/** `next` waits until it is idle again, and gives what it printed since. */
function watch(shop, ...args) {
  const { child, printed, done } = stopStandbyAfterwards(shop).start(bin, ['watch', '--format=json', ...args]);
  let read = 0;
  async function next() {
    await expect.poll(() => printed.stderr.slice(read)).toContain('Watching for changes');
    return printed.stderr.slice(read, (read = printed.stderr.length));
  }
  async function stop() {
    child.kill('SIGINT');
    const { exit, stdout } = await done;
    return { exit, ...JSON.parse(stdout) };
  }
  return { next, stop };
}

const using = (name, helper) =>
  spec(
    `import { ok } from './${helper}';\ntest('${name}', () => { console.log('RAN ${name}'); expect(ok()).toBe(true); });`,
  );
const ran = (text) => (text.match(/(?<=^RAN )\w+/gm) ?? []).join(' ');

test.for(variants([[[]]], [[['--poll']]]))(
  'reruns what a saved file reaches, failed ones first %j',
  async ([flags]) => {
    const shop = project({
      'tests/a.spec.ts': using('a', 'one'),
      'tests/b.spec.ts': using('b', 'two'),
      'tests/c.spec.ts': using('c', 'three'),
      'tests/one.ts': `export const ok = () => true;`,
      'tests/two.ts': `export { ok } from './one';`,
      'tests/three.ts': `export const ok = () => false;`,
      'app.css': '',
    });
    const { next, stop } = watch(shop, 'tests/', ...flags);
    expect(ran(await next())).toBe('a b c');
    for (const [files, expected] of [
      [{ 'tests/one.ts': `export const ok = () => !0;` }, 'a b'],
      [{ 'app.css': 'a {}' }, 'c a b'],
      [{ 'tests/new/d.spec.ts': using('d', '../one') }, 'd'],
      [{ 'unit.test.ts': 'other();' }, ''],
      [{ 'tests/b.spec.ts': 'half a (' }, ''],
      [{ 'tests/b.spec.ts': using('b', 'one') }, 'b'],
      [{ 'truegreen.config.yaml': 'nonsense: 1' }, ''],
      [{ 'truegreen.config.yaml': '' }, 'c a b d'],
    ]) {
      shop.write(files);
      expect([files, ran(await next())]).toEqual([files, expected]);
    }
    const { exit, runs } = await stop();
    expect([exit, runs.length, (await shop.json('result', runs.at(-1))).warm]).toEqual([0, 7, true]);
  },
);

test('does not loop on a file that the tests write', async () => {
  const writes = `require('fs').writeFileSync('data.json', String(Math.random()));`;
  const shop = project({
    'a.spec.ts': spec(`test('a', () => { ${writes} expect(process.pid).not.toBe(0); });`),
    'data.json': '',
  });
  const { next, stop } = watch(shop);
  expect(await next()).toContain('data.json changes during every run');
  expect((await stop()).runs).toHaveLength(3);
});

test('offers repairs, applies them with --yes, and runs once more to show it', async () => {
  const shop = await site();
  expect(await shop.json('watch', '--yes')).toMatchObject({ exit: 2 });
  const applying = watch(shop, '--heal', '--yes');
  await applying.next();
  change(shop, 'app/index.html', ['Place order', 'Place your order']);
  expect((await applying.next()).match(/(?<=truegreen: )[A-Z]{4,}/g)).toEqual(['FAILED', 'HEALED', 'PASSED']);
  await applying.stop();

  change(shop, 'app/index.html', ['Place your order', 'Order now']);
  const offering = watch(shop, '--heal');
  expect((await offering.next()).match(/(?<=truegreen: )[A-Z]{4,}/g)).toEqual(['FAILED', 'PROPOSED']);
  expect(shop.read('tests/checkout.ts')).toContain('Place your order');
  await offering.stop();
});
