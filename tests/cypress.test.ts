// Cypress's real module API and our real in-page code, with a stand-in for the binary.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { peers } from '../scripts/frameworks.mjs';
import { checkout, serve } from './support/pages';
import { isAlive } from './support/processes';
import { bin, byTitle, project, statuses } from './support/project';

async function suite(pages, files, { ending = 'js', more = '' } = {}) {
  const e2e = `{ baseUrl: '${await serve(pages)}', defaultCommandTimeout: 400, ${more} }`;
  const shop = project(
    {
      'playwright.config.ts': null,
      [`cypress.config.${ending}`]: `${ending === 'js' ? 'module.exports =' : 'export default'} { e2e: ${e2e} };`,
      'cypress/support/e2e.js': 'window.HEADING = "Checkout";',
      '../bin/resources/app/package.json': '{ "version": "15.21.2" }',
      '../bin/Cypress': `#!/bin/sh\nexec node '${path.join(import.meta.dirname, 'support/cypress/binary.mjs')}' "$@"`,
      ...files,
    },
    { packages: peers },
  );
  fs.chmodSync(shop.path('../bin/Cypress'), 0o755);
  return shop.with({
    env: { CYPRESS_RUN_BINARY: shop.path('../bin/Cypress'), CYPRESS_SKIP_VERIFY: 'true', DISPLAY: 'none' },
  });
}

const ORDERS = `describe('checkout', () => {
  it('orders', () => {
    cy.visit('/');
    cy.get('#order').click();
    cy.get('#out').should('have.text', 'Ordered');
  });
});
`;

test.each(['js', 'mjs'])(
  'runs specs under a .%s config, beside the user’s support file and listeners',
  async (ending) => {
    const spec = `it('drifted', () => { cy.visit('/');
      cy.get('#absent').click(); });
    it('wrong', () => { cy.visit('/'); cy.get('h1').should('have.text', 'Cart'); });
    it('chai', () => { cy.visit('/'); cy.get('h1').then((it) => expect(it.text()).to.equal(HEADING)); });
    it('hollow', () => { cy.visit('/'); cy.get('#order').click(); });
    it('silenced', () => { cy.on('fail', () => false); cy.get('#absent').should('exist'); });
    it.skip('later', () => {});`;
    const more = `setupNodeEvents(on) { on('after:spec', (spec) => console.log('Theirs heard ' + spec.relative)); }`;
    const shop = await suite(
      { '/': checkout() },
      { 'cypress/e2e/a.cy.js': ORDERS, 'cypress/e2e/b.cy.js': spec },
      { ending, more },
    );
    const run = await shop.run();
    expect(byTitle(run, [...run.failures, ...run.reasons], (it) => [it.class ?? it.code, it.location.line])).toEqual({
      drifted: ['locator', 2],
      wrong: ['assertion', 3],
      hollow: ['no-assertions', 5],
      silenced: ['swallowed-assertion', 6],
      later: ['unexplained-skip', 7],
    });
    expect(statuses(run)).toMatchObject({ 'checkout › orders': 'passed', chai: 'passed', later: 'skipped' });
    expect(run.stderr).toContain('Theirs heard cypress/e2e/b.cy.js');
    expect(shop.statement(run).predicate.notObserved.join()).toContain('unqualified');
    expect(fs.readdirSync(shop.path('.truegreen')).filter((name) => name.startsWith('cypress-'))).toEqual([]);
  },
);

test('a pass on a retry is flaky, and a spec that does not compile is unproven', async () => {
  const flaky = `let tries = 0; it('flaky', () => cy.visit('/').then(() => expect(++tries).to.equal(2)));`;
  const shop = await suite({}, { 'cypress/e2e/a.cy.js': flaky, 'cypress/e2e/b.cy.js': 'it(' }, { more: 'retries: 1' });
  const run = await shop.run();
  expect([run.exit, statuses(run), run.failures.at(-1).class]).toEqual([3, { flaky: 'flaky' }, 'load']);
});

test('heals a selector, and refuses when the control has gone', async () => {
  const pages = { '/': checkout() };
  const shop = await suite(pages, { 'cypress/e2e/a.cy.js': ORDERS });
  expect((await shop.run()).outcome).toBe('passed');
  expect((await shop.json('verify', '--fresh')).outcome).toBe('valid');
  pages['/'] = checkout().replace(/<button id.*/, '');
  expect((await shop.json('heal', '--yes')).exit).toBe(1);
  expect(shop.read('cypress/e2e/a.cy.js')).toBe(ORDERS);
  pages['/'] = checkout({ id: 'buy' });
  expect((await shop.json('heal', '--yes')).exit).toBe(0);
  expect(shop.read('cypress/e2e/a.cy.js')).toBe(ORDERS.replace('#order', '#buy'));
});

test('with no binary it says how to install one, and assess still reads the specs', async () => {
  const shop = await suite({}, { 'cypress/e2e/a.cy.js': `it('a', () => cy.visit('/'));` });
  const bare = shop.with({ env: { CYPRESS_RUN_BINARY: '', CYPRESS_SKIP_VERIFY: '' } });
  for (const command of ['run', 'doctor'])
    expect(Object.values(await bare.cli(command)).join()).toContain('npx cypress install');
  expect((await shop.cli('doctor')).stdout).toContain('unqualified');
  expect((await bare.cli('assess')).stdout).toContain('no-assertions');
});

test.each(['SIGINT', 'SIGKILL'])('%s leaves no Cypress behind', async (signal) => {
  const shop = await suite(
    {},
    { 'cypress/e2e/a.cy.js': ORDERS, '../bin/Cypress': '#!/bin/sh\nsleep 600 &\necho $PPID $$ $!. > "$PIDS"\nwait' },
  );
  const { child } = shop.with({ env: { PIDS: shop.path('../pids') } }).start(bin, ['run']);
  await expect.poll(() => shop.has('../pids') && shop.read('../pids')).toMatch(/\.\n$/);
  const pids = shop.read('../pids').match(/\d+/g);
  expect(pids.filter(isAlive)).toHaveLength(3);
  child.kill(signal);
  await expect.poll(() => pids.filter(isAlive)).toEqual([]);
  expect((await shop.json('result', '--wait')).exit).toBe(3);
});
