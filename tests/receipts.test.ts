import crypto from 'node:crypto';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { passing, project, spec } from './support/project';

const talkative = spec(`test('talks', () => { console.log('hello'); expect(process.pid).toBeGreaterThan(0); });`);
const signedBytes = (type, payload) =>
  Buffer.concat([Buffer.from(`DSSEv1 ${type.length} ${type} ${payload.length} `), payload]);

test('a receipt is an in-toto statement that node:crypto alone can verify', async () => {
  const shop = project({ 'a.spec.ts': talkative });
  const commit = shop.commit();
  const run = await shop.run('--retries=1');

  const envelope = JSON.parse(shop.read(run.receipt));
  const payload = Buffer.from(envelope.payload, 'base64');
  const statement = JSON.parse(payload.toString());
  const keyFile = shop.path(shop.env.HOME, '.config/truegreen/signing-key.pem');
  const key = crypto.createPublicKey(fs.readFileSync(keyFile));
  const signature = Buffer.from(envelope.signatures[0].sig, 'base64');
  expect(crypto.verify(null, signedBytes(envelope.payloadType, payload), key, signature)).toBe(true);
  expect(fs.statSync(keyFile).mode & 0o777).toBe(0o600);

  const digest = (file) =>
    crypto
      .createHash('sha256')
      .update(shop.read(`.truegreen/runs/${run.runId}/${file}`))
      .digest('hex');
  expect(statement).toMatchObject({
    _type: 'https://in-toto.io/Statement/v1',
    subject: [{ name: 'source', digest: { sha256: statement.predicate.source.end } }],
    predicate: {
      commit,
      args: ['--retries=1'],
      suite: { name: 'default', config: 'playwright.config.ts' },
      tools: { node: process.versions.node, playwright: '1.66.1' },
      events: { sha256: digest('events.jsonl') },
      evidence: [{ path: 'evidence/output.jsonl', sha256: digest('evidence/output.jsonl') }],
      signer: { publicKey: key.export({ type: 'spki', format: 'pem' }) },
    },
  });
  expect(shop.git('status', '--porcelain')).not.toContain('.truegreen');
});

test('a changed byte in the receipt, the events or the evidence fails verify, by name', async () => {
  const shop = project({ 'a.spec.ts': talkative });
  const run = await shop.run();
  for (const name of ['receipt.json', 'events.jsonl', 'evidence/output.jsonl']) {
    const file = shop.path('.truegreen/runs', run.runId, name);
    const bytes = fs.readFileSync(file);
    fs.writeFileSync(
      file,
      bytes.map((byte, position) => (position === bytes.length >> 1 ? byte ^ 1 : byte)),
    );
    expect(await shop.json('verify')).toMatchObject({
      exit: 1,
      outcome: 'invalid',
      problems: [{ message: expect.stringContaining(name) }],
    });
    expect((await shop.json('result')).exit).toBe(3);
    expect((await shop.json('verify', '--fresh')).exit).toBe(1);
    fs.writeFileSync(file, bytes);
  }
  expect((await shop.json('verify', run.runId.slice(0, 6))).exit).toBe(0);
  const log = `.truegreen/runs/${run.runId}/events.jsonl`;
  const whole = shop.read(log);
  shop.write({ [log]: whole.replace('"reportOnly":false', '"reportOnly":true') });
  expect([(await shop.json('result')).exit, (await shop.json('history')).runs[0].outcome]).toEqual([3, 'unproven']);
  shop.write({ [log]: whole });
  fs.rmSync(shop.path(run.receipt));
  expect([(await shop.json('verify')).exit, (await shop.json('result')).exit]).toEqual([3, 3]);
});

test('verify computes the outcome again, so signing a lie does not help', async () => {
  const shop = project({ 'a.spec.ts': spec(`test('a', () => expect(process.pid).toBe(0));`) });
  const run = await shop.run();
  const envelope = JSON.parse(shop.read(run.receipt));
  const statement = shop.statement(run);
  statement.predicate.outcome = 'passed';
  const payload = Buffer.from(JSON.stringify(statement));
  const key = shop.read(shop.path(shop.env.HOME, '.config/truegreen/signing-key.pem'));
  envelope.payload = payload.toString('base64');
  envelope.signatures[0].sig = crypto.sign(null, signedBytes(envelope.payloadType, payload), key).toString('base64');
  shop.write({ [run.receipt]: `${JSON.stringify(envelope)}\n` });
  expect(await shop.json('verify')).toMatchObject({ exit: 1, problems: [{ code: 'receipt-contradicts-events' }] });
});

test('a key from CI signs, never reaches a test, and is told apart from other signers', async () => {
  const pem = {
    publicKeyEncoding: { type: 'spki', format: 'pem' },
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
  };
  const { publicKey, privateKey } = crypto.generateKeyPairSync('ed25519', pem);
  const shop = project({
    'a.spec.ts': spec(`test('sees nothing of ours', () => {
      expect([...Object.entries(process.env).flat(), ...process.execArgv].join()).not.toMatch(/TRUEGREEN|PRIVATE KEY|PW_TEST_REPORTER|preload/);
    });`),
  });
  const run = await shop.with({ env: { TRUEGREEN_SIGNING_KEY: privateKey } }).run();
  expect(run.outcome).toBe('passed');

  const elsewhere = project({});
  fs.cpSync(shop.path('.truegreen/runs', run.runId), elsewhere.path('download'), { recursive: true });
  expect((await elsewhere.json('verify', 'download')).runs).toMatchObject([{ signer: { trust: 'unknown' } }]);
  elsewhere.write({ 'truegreen.config.yaml': `signers:\n  ci: ${JSON.stringify(publicKey)}` });
  expect((await elsewhere.json('verify', 'download/receipt.json')).runs).toMatchObject([
    { signer: { trust: 'trusted', name: 'ci' } },
  ]);
});

test('nothing stored or returned holds a typed value, a header or a secret variable', async () => {
  const shop = project({
    'playwright.config.ts': `process.env.LOADED_TOKEN = 'from-dot' + 'env-7'; export default { reporter: 'null', use: { launchOptions: { executablePath: process.env.CHROMIUM_PATH } } };`,
    'a.spec.ts': spec(`
      import http from 'node:http';
      test('types', async ({ page }) => {
        await page.setContent('<h1>Page heading</h1><input>');
        await page.locator('input').fill('hunter-two');
        console.log(await page.locator('input').inputValue(), process.env.API_KEY, process.env.LOADED_TOKEN);
        await test.info().attach('note', { body: 'attached' + '-body' });
        await expect.soft(page.locator('h1')).toHaveText('x', { timeout: 1500 });
        await expect(page.locator('input')).toHaveValue('other', { timeout: 1500 });
      });
      test('calls', async ({ request }) => {
        const server = http.createServer((_, response) => response.writeHead(500, { 'set-cookie': 'sid=crumb-9' }).end());
        await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
        await expect(await request.get('http://127.0.0.1:' + server.address().port, { headers: { 'x-tenant': 'tenant-8' } })).toBeOK();
      });`),
  }).with({ env: { API_KEY: 'key-value-6' } });
  const run = await shop.run('--grep-invert', 'key-value-6');
  const result = await shop.json('result', '--logs');
  expect(result.logs).toMatchObject([{ text: '[typed 1] [$API_KEY] [$LOADED_TOKEN]\n' }]);
  expect(run.failures.map(({ message }) => message)).toEqual([
    expect.stringContaining('Page heading'),
    expect.stringContaining('x-tenant'),
  ]);

  const receipt = JSON.stringify(shop.statement(run));
  const files = fs
    .readdirSync(shop.path('.truegreen'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile());
  const everything = [
    receipt,
    JSON.stringify(result),
    ...files.map((file) => shop.read(`${file.parentPath}/${file.name}`)),
  ].join();
  expect(everything).not.toMatch(/hunter-two|key-value-6|from-dotenv-7|tenant-8|crumb-9|attached-body/);
  expect(receipt).not.toContain('Page heading');
});

test('a secret is hidden when it is encoded, split between writes, or halved by the cut in a flood', async () => {
  const shop = project({
    'a.spec.ts': spec(String.raw`
      const { API_KEY: key, LONG_TOKEN: token } = process.env;
      test('encodes', () => {
        const bytes = Buffer.from(key);
        console.log(bytes.toString('base64'), bytes.toString('hex'), bytes, new URLSearchParams({ q: key }).toString());
        expect(Buffer.from('me:' + key).toString('base64url')).toBe('x');
      });
      test('splits', () => {
        const bytes = Buffer.from(key + '\n');
        process.stdout.write(bytes.subarray(0, 3));
        console.error('between');
        process.stdout.write(bytes.subarray(3));
        expect(key).toBeDefined();
      });
      test('floods', () => {
        console.log(('y'.repeat(100) + token).repeat(300));
        expect(token).toBeDefined();
      });`),
  }).with({ env: { API_KEY: 'grün & "blau"?>', LONG_TOKEN: 'QZ '.repeat(300) + 'QZ' } });
  const run = await shop.run('--reporter', 'null');
  expect(run.failures).toMatchObject([{ message: expect.stringContaining('"bWU6[$API_KEY]"') }]);
  const { logs } = await shop.json('result', '--logs');
  expect(logs.map(({ text }) => text)).toEqual([
    '[$API_KEY] [$API_KEY] <Buffer [$API_KEY]> q=[$API_KEY]\n',
    'between\n[$API_KEY]\n',
    expect.stringMatching(/^y+[^QZ]*$/),
  ]);
});

test('result shows the start and the end of what one test printed', async () => {
  const flood = `test('floods', () => { console.log('first'); for (let i = 0; i < 2000; i++) console.log('x'.repeat(999)); console.error('last'); expect(process.pid).toBeGreaterThan(0); });`;
  const shop = project({ 'a.spec.ts': talkative + flood, 'b.spec.ts': passing('quiet') });
  const run = await shop.run('--quiet');
  const { logs, tests } = await shop.json('result', '--logs', '--test', run.tests[1].id);
  expect(tests).toMatchObject([{ title: 'floods' }]);
  expect(logs).toMatchObject([{ text: expect.stringMatching(/^first\n[^]*last\n$/) }]);
  expect(logs[0].text.length).toBeLessThan(70_000);
  expect(logs[0].omitted).toBeGreaterThan(1_900_000);
  expect((await shop.cli('result', '--logs', '--test', 'talks')).stdout).toContain('── talks\nhello\n');
});
