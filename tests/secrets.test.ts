// Secrets: where they come from, and that no form of one is stored, printed or returned.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import zlib from 'node:zlib';
import { expect, test } from 'vitest';
import { listener } from './support/listener.ts';
import { connect } from './support/mcp.ts';
import { config, project, spec } from './support/project.ts';

const { PNG } = createRequire(import.meta.url)('playwright-core/lib/utilsBundle');

/** Each has `Zq7` in it, which no form of anything else has. */
const PLANTED = { WORD: 'Zq7 c"orrect/h&rse<é>+staple', GATE: 'gate-Zq7-0042', DB_PASSWORD: 'dbZq7pass' };
/** The app, or the test as it runs, makes these. */
const UNTOLD = ['sess10nZq7c00kie', 'issuedZq7t0ken', 'typedZq7pass', 'acct_Zq7123', `ghp_${'Zq7a'.repeat(9)}`];

/** The files of a zip, by its central directory. */
function unzip(zip) {
  const files = {};
  for (let at = zip.readUInt32LE(zip.lastIndexOf('PK\x05\x06') + 16); zip.readUInt32LE(at) === 0x02014b50;) {
    const [name, extra, comment] = [28, 30, 32].map((field) => zip.readUInt16LE(at + field));
    const head = zip.readUInt32LE(at + 42);
    const data = zip
      .subarray(head + 30 + zip.readUInt16LE(head + 26) + zip.readUInt16LE(head + 28))
      .subarray(0, zip.readUInt32LE(at + 20));
    files[zip.toString('utf8', at + 46, at + 46 + name)] = zip.readUInt16LE(at + 10) ? zlib.inflateRawSync(data) : data;
    at += 46 + name + extra + comment;
  }
  return files;
}

/** The lines of a text in which a part of a secret stands, plain or decoded. */
function leaks(text) {
  const decoded = (line) => [
    line,
    ...(line.match(/[\w+/-]{12,}/g) ?? []).flatMap((word) =>
      [0, 1, 2, 3].flatMap((skip) =>
        ['base64', 'hex'].map((encoding) => Buffer.from(word.slice(skip), encoding).toString('latin1')),
      ),
    ),
  ];
  const parts = /Zq7[ -]c|Zq7%20|Zq7\+c|gate-Zq|Zq7-0|Zq7pas|Zq7c0|Zq7t0|_Zq7|aZq7a|orrect|rse.{1,24}staple/i;
  return text
    .split('\n')
    .flatMap((line) =>
      decoded(line).flatMap((it) => new RegExp(`.{0,120}(${parts.source}).{0,40}`, 'i').exec(it)?.[0] ?? []),
    );
}

function allStored(shop) {
  const files = fs
    .readdirSync(shop.path('.truegreen'), { recursive: true })
    .map((name) => shop.path('.truegreen', name));
  const contents = files
    .filter((file) => fs.statSync(file).isFile() && !file.endsWith('.png'))
    .flatMap((file) =>
      file.endsWith('.zip') ? Object.entries(unzip(fs.readFileSync(file))).flat() : [file, fs.readFileSync(file)],
    );
  return contents.join('\n');
}

const LEAKY = `
const { WORD, GATE, DB_PASSWORD } = process.env;
const untold = async (request) => (await request.get('/untold')).json();
const forms = (it) => [it, encodeURIComponent(it), new URLSearchParams({ it }).toString(), JSON.stringify({ it }), JSON.stringify(JSON.stringify(it)),
  ...['', 'a:', 'user:'].map((before) => Buffer.from(before + it).toString('base64')), Buffer.from(it).toString('base64url'), Buffer.from(it).toString('hex')];

test('prints', async ({ request }) => {
  for (const it of [WORD, GATE, DB_PASSWORD]) console.log(...forms(it), { it }, Buffer.from(it));
  console.error(WORD.toUpperCase(), ...(await untold(request)).slice(3));
  for (const byte of Buffer.from(WORD)) process.stdout.write(Buffer.from([byte]));
  process.stderr.write(GATE.slice(0, 6));
  await new Promise((resolve) => setTimeout(resolve, 300));
  process.stderr.write(GATE.slice(6));
  expect('x' + WORD).toBe('x' + WORD + 'y');
});
test('throws ' + GATE, async () => {
  await test.info().attach(GATE, { body: forms(WORD).join() });
  await test.info().attach('packed', { body: require('node:zlib').gzipSync(WORD, { level: 0 }) });
  await test.step('with ' + WORD, () => Promise.reject(new Error(forms(WORD).join(' '), { cause: new Error(DB_PASSWORD) })));
});
test('sends', async ({ request, page }) => {
  await request.post('/login?u=' + encodeURIComponent(WORD), { headers: { 'x-own': GATE }, form: { a: WORD } });
  await page.goto('/#' + GATE);
  await page.evaluate((it) => fetch('/login', { method: 'POST', body: JSON.stringify({ it }) }).then((it) => it.json()).then(({ access_token }) => {
    localStorage.token = access_token;
    return fetch('/me', { headers: { authorization: 'Bearer ' + access_token } });
  }), WORD);
  await expect(await request.post('/refuse', { data: { WORD } })).toBeOK();
});
test('is stopped', ({ request }) => request.post('OTHER/' + GATE + '?a=' + WORD));
test('types', async ({ page }) => {
  await page.setContent('<label>Name <input></label><input type=password><output></output>');
  await page.getByLabel('Name').pressSequentially(GATE);
  await page.getByLabel('Name').fill(WORD);
  await page.locator('[type=password]').fill(require('../typed.cjs'));
  for (const key of DB_PASSWORD) await page.getByLabel('Name').press(key);
  await page.evaluate((it) => console.log(it), WORD);
  await expect(page.getByLabel('Name')).toHaveValue('', { timeout: 200 });
});
test('displays', async ({ page }) => {
  await page.goto('/shown');
  await page.getByText(GATE).first().hover();
  await expect(page.locator('body')).toMatchAriaSnapshot('- heading "Other"', { timeout: 500 });
});`;

/** Secrets are red and all else is blue, so a red pixel is a leak. */
function shownPage(other) {
  const { WORD, GATE, DB_PASSWORD } = PLANTED;
  const html = WORD.replace('&', '&amp;').replace('<', '&lt;');
  const places = [
    html,
    `<b>${GATE.slice(0, 4)}</b><i>${GATE.slice(4)}</i>`,
    `<span style="text-transform: uppercase">${GATE}</span>`,
    `<input value="${GATE}">`,
    `<input placeholder="${GATE}">`,
    `<textarea>${DB_PASSWORD}</textarea>`,
    `<select><option>${GATE}</select>`,
    `<span class="made" data-it="${GATE}"></span>`,
    `<svg height="20"><text y="15" fill="red">${GATE}</text></svg>`,
    `<open-box><template shadowrootmode="open">${GATE}</template></open-box>`,
    `<shut-box><template shadowrootmode="closed">${GATE}</template></shut-box>`,
    `<canvas id="drawn" height="20"></canvas>`,
    `<iframe height="40" src="${other}/framed"></iframe>`,
    `<span class="card">4000 1234</span>`,
    Buffer.from(GATE).toString('base64'),
    UNTOLD[3],
    UNTOLD[4],
  ];
  return `<style>p, p *, ::placeholder { color: red; margin: 4px } .made::after { content: attr(data-it) }</style>
    <h1 style="color: blue">Account</h1>${places.map((place) => `<p>${place}</p>`).join('')}
    <script>Object.assign(drawn.getContext('2d'), { fillStyle: 'red', font: '18px serif' }).fillText('${GATE}', 0, 15)</script>`;
}

function colours(png) {
  const { data } = PNG.sync.read(png);
  const counts = { red: 0, blue: 0 };
  for (let at = 0; at < data.length; at += 4) {
    if (data[at] - data[at + 2] > 130) counts.red++;
    if (data[at + 2] - data[at] > 130) counts.blue++;
  }
  return counts;
}

test('no form of a planted secret is stored, printed or returned', async () => {
  const other = await listener({ '/framed': `<body style="color: red; margin: 0">${PLANTED.GATE}` });
  const app = await listener({
    '/untold': (_, response) => response.end(JSON.stringify(['', '', '', ...UNTOLD.slice(3)])),
    '/login': (_, response) =>
      response
        .writeHead(200, { 'set-cookie': `sid=${UNTOLD[0]}`, 'content-type': 'application/json' })
        .end(`{"access_token":"${UNTOLD[1]}"}`),
    '/refuse': (_, response, body) => response.writeHead(400, { 'content-type': 'text/plain' }).end(body),
    '/shown': shownPage(other.url.replace('127.0.0.1', 'localhost')),
  });
  const shop = project({
    'playwright.config.ts': `console.log('gate: ' + process.env.GATE);\n${config().replace('use: {', "use: { trace: 'on', screenshot: 'on',")}`,
    'a.spec.ts': spec(LEAKY.replace('OTHER', other.url)),
    '../typed.cjs': `module.exports = '${UNTOLD[2]}';`,
    '.env.local': `WORD='${PLANTED.WORD}'\nexport GATE=${PLANTED.GATE}\n`,
    'truegreen.config.yaml': `secrets: [WORD, GATE]
redact: { patterns: ['acct_\\w+'], selectors: [.card] }
profiles:
  default: { baseUrl: '${app.url}', headers: { X-Gate: '\${ENV:GATE}' }, traces: true }
  other: { baseUrl: '${app.url}' }
`,
  }).with({ env: { DB_PASSWORD: PLANTED.DB_PASSWORD, FORCE_COLOR: '1' } });

  const run = await shop.run();
  expect(run.counts).toMatchObject({ failed: 6 });
  const said = [
    run,
    await shop.cli('result', '--logs'),
    await shop.cli('history'),
    await shop.cli('plan'),
    await shop.cli('doctor', '--profile=default'),
  ];
  const { call, client } = await connect(shop);
  said.push(
    await call('run', { warm: false }),
    await call('result', { logs: true, test: 'prints' }),
    await call('heal', { args: ['-g', 'types'] }),
  );
  said.push(await client.readResource({ uri: `truegreen://runs/${run.runId}/logs` }));
  // A page's cookie is no secret that we were told of, and Playwright's reporter prints its own call log.
  expect(leaks(run.stderr).filter((line) => !line.includes('cookie'))).toEqual([]);
  expect(leaks(JSON.stringify(said.with(0, { ...run, stderr: '' })))).toEqual([]);
  expect(leaks(allStored(shop))).toEqual([]);

  const kept = (title, what) =>
    run.captures.find((it) => it.what === what && it.test === run.tests.find((one) => one.title === title).id);
  const read = ({ file }) => fs.readFileSync(shop.path(run.receipt, '..', file));
  expect(colours(read(kept('displays', 'screenshot')))).toEqual({
    red: 0,
    blue: expect.toSatisfy((blue) => blue > 200),
  });
  expect(kept('displays', 'trace').gap).toContain('pictures');
  expect(Object.values(unzip(read(kept('displays', 'trace')))).join()).toContain('"Account"');
  expect((await shop.json('verify', run.runId)).outcome).toBe('valid');

  // The same search does find them in Playwright's own files, which are not ours to change.
  const untraced = await shop.run('--profile=other', '-g', 'displays');
  expect(untraced.captures.find(({ what }) => what === 'trace')).toMatchObject({
    file: null,
    gap: expect.stringContaining('traces: true'),
  });
  const own = (end) =>
    fs.readFileSync(
      shop.path(
        'test-results',
        fs.readdirSync(shop.path('test-results'), { recursive: true }).find((it) => it.endsWith(end)),
      ),
    );
  expect([leaks(Object.values(unzip(own('trace.zip'))).join('\n')).length > 0, colours(own('.png')).red > 200]).toEqual(
    [true, true],
  );
});

test('a secret that is named after a run is hidden when that run is shown again', async () => {
  const shop = project({
    'a.spec.ts': spec(`test('a', () => (console.log(process.env.LATE), expect(process.env.LATE).toBe('')));`),
  }).with({
    env: { LATE: PLANTED.GATE },
  });
  expect((await shop.run()).failures[0].message).toContain(PLANTED.GATE);
  shop.write({ 'truegreen.config.yaml': 'secrets: [LATE]' });
  const { logs, failures } = await shop.json('result', '--logs');
  expect([logs[0].text, failures[0].message]).toEqual(['[$LATE]\n', expect.stringContaining('"[$LATE]"')]);
});

test('tests inherit the environment and get the listed secrets, and --clean-env narrows it', async () => {
  const shop = project({
    'a.spec.ts': spec(`test('a', () => {
      require('node:fs').writeFileSync('../seen', ['KEPT', 'OTHER', 'LISTED', 'UNLISTED', 'MAPPED'].map((name) => process.env[name]).join());
      expect(process.env.PATH).toBeDefined();
    });`),
    '.env.local': Buffer.from('\ufeff# ours\r\nLISTED = "pa$$ #word" # why\r\nUNLISTED=local-only\r\n', 'utf16le'),
    'truegreen.config.yaml':
      'secrets: [LISTED]\r\nsuites:\r\n  default:\r\n    env:\r\n      MAPPED: ${ENV:UNLISTED}!\r\n',
  }).with({ env: { KEPT: 'k', OTHER: 'o' } });
  const seen = async (...args) => [(await shop.run(...args)).exit, shop.read('../seen')];
  expect(await seen()).toEqual([0, 'k,o,pa$$ #word,,local-only!']);
  expect(await seen('--clean-env', '--pass-env', 'KEPT')).toEqual([0, 'k,,pa$$ #word,,local-only!']);
  expect((await shop.run('--pass-env', 'KEPT')).error.help).toContain('--clean-env');
});
