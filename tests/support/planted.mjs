// A site with at least three problems for each of scan's checks, and its mended twin. It is served over HTTPS on
// loopback, where `localhost` stands for another site.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import https from 'node:https';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import zlib from 'node:zlib';

/** Each planted problem: its check, its code, and a word of its finding. */
export const PLANTED = `
  console script-error basket
  console console-error Checkout
  console console-warning deprecated
  console failed-request /api/stock
  links broken-link /gone
  links redirecting-link /old
  links missing-fragment #nowhere
  links missing-fragment /about#crew
  accessibility image-alt photo
  accessibility label voucher
  accessibility color-contrast #bbbbbb
  accessibility button-name /frame
  performance slow-ttfb TTFB
  performance slow-fcp FCP
  performance slow-lcp LCP
  performance poor-cls CLS
  seo missing-title title
  seo missing-description description
  seo missing-canonical canonical
  seo noindex robots
  security-headers missing-csp Content-Security-Policy
  security-headers missing-nosniff nosniff
  security-headers missing-referrer-policy Referrer-Policy
  security-headers missing-frame-protection frame-ancestors
  cookies cookie-not-secure session
  cookies cookie-not-httponly session
  cookies cookie-without-samesite session
  cookies third-party-cookie visitor
  cookies tracking-before-consent _ga
  mixed-content insecure-resource /legacy.js
  mixed-content insecure-resource /badge.png
  mixed-content insecure-form-action /subscribe
  weight heavy-page MB
  weight many-requests requests
  weight render-blocking-script /main.
  weight uncompressed-asset /main.
  weight oversized-image /photo.
  weight oversized-asset /data.bin`
  .trim()
  .split('\n')
  .map((line) => line.trim().split(' '));

export const SECRET = 'c00kie-v4lue-9f8e7d';

/** A bitmap, which needs no encoder. */
function image(side) {
  const head = Buffer.alloc(54);
  head.write('BM');
  [54 + 3 * side * side, 0, 54, 40, side, side, 0x180001].forEach((value, at) => head.writeUInt32LE(value, 2 + 4 * at));
  return Buffer.concat([head, randomBytes(3 * side * side)]);
}

const HEAD = '<!doctype html><html lang="en"><meta charset="utf-8">';
const SOUND_HEADERS = {
  'content-security-policy': "default-src 'self'; frame-ancestors 'self'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
  'set-cookie': `session=${SECRET}; Secure; HttpOnly; SameSite=Lax`,
};

function home({ isMended, hash, port, more }) {
  const either = (planted, mended) => (isMended ? mended : planted);
  const plain = `http://127.0.0.1:${port}`;
  const description = `<meta name="description" content="Tea"><link rel="canonical" href="https://shop.example/">`;
  return `${HEAD}${either('<meta name="robots" content="noindex">', `<title>Shop</title>${description}`)}
<script src="/main.${hash}.js" ${either('', 'defer')}></script>
<main>${more}<h1>Corner shop</h1>
<p ${either('style="color:#bbb"', '')}>Fresh every day</p>
<img src="/photo.${hash}.bmp" width="40" height="40" ${either('', 'alt="Tea"')}>
<form action="${either(plain, '')}/subscribe"><input name="voucher" ${either('', 'aria-label="Voucher"')}></form>
<p><a href="${either('/gone', '/about')}">Offers</a> <a href="${either('/old', '/about')}">History</a>
<a href="#nowhere">Jump</a> <a href="/about#${either('crew', 'team')}">Team</a>
<a href="/no-head">Terms</a> <a href="/logout">Leave</a> <a href="#">Top</a></p>
<iframe title="Player" src="/frame"></iframe>
${either(
  `<p style="height:400px">${'Lorem ipsum '.repeat(300)}</p>
  <script src="${plain}/legacy.js"></script><img alt="" src="${plain}/badge.png">
  <img alt="" src="https://localhost:${port}/pixel">`,
  '<p id="nowhere">Here</p>',
)}</main>`;
}

const PLANTED_SCRIPT = `
console.error('Checkout is down for order', Date.now(), document.cookie);
console.warn('This API is deprecated');
document.cookie = '_ga=GA1.2.' + Date.now();
fetch('/api/stock');
fetch('/data.bin').then((it) => it.arrayBuffer());
for (let at = 0; at < 75; at++) fetch('/api/tick/' + at);
onload = () => setTimeout(() => {
  document.querySelector('main').insertAdjacentHTML('afterbegin', '<div style="height:450px"></div>');
  basket.open();
}, 600);`;

/** Set `isMended`, `isSlow`, `hash` or `more` on what it gives, to change the site. `heard` has each request. */
export async function plantedSite() {
  const { utils } = createRequire(import.meta.url)('playwright-core/lib/coreBundle');
  const site = { isMended: false, isSlow: true, hash: '3f2a91c0', more: '', heard: [] };
  const server = https.createServer(utils.generateSelfSignedCertificate(), async ({ method, url }, response) => {
    site.heard.push(`${method} ${url}`);
    const { isMended } = site;
    const send = (type, body, headers) => response.writeHead(200, { 'content-type': type, ...headers }).end(body);
    if (url === '/') {
      await sleep(isMended || !site.isSlow ? 0 : 2_600);
      return send('text/html', home(site), isMended ? SOUND_HEADERS : { 'set-cookie': `session=${SECRET}` });
    }
    if (url.startsWith('/main.')) {
      const script = `${isMended ? '' : PLANTED_SCRIPT}\n// ${'padding '.repeat(3_000)}`;
      return send(
        'text/javascript',
        isMended ? zlib.gzipSync(script) : script,
        isMended && { 'content-encoding': 'gzip' },
      );
    }
    if (url.startsWith('/photo.')) return send('image/bmp', image(isMended ? 40 : 400));
    if (url === '/frame') return send('text/html', `${HEAD}<button>${isMended ? 'Play' : ''}</button>`);
    if (url === '/about') return send('text/html', `${HEAD}<title>About</title><h1 id="team">Team</h1>`);
    if (url === '/data.bin') return send('application/octet-stream', Buffer.alloc(2_000_000));
    if (url === '/pixel') return send('image/bmp', image(4), { 'set-cookie': 'visitor=1; Secure; SameSite=None' });
    if (url === '/old') return response.writeHead(301, { location: '/about' }).end();
    const isThere = url.startsWith('/api/tick') || (url === '/no-head' && method === 'GET');
    return response.writeHead(isThere ? 200 : url === '/api/stock' ? 500 : 404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const close = () => (server.closeAllConnections(), void server.close());
  return Object.assign(site, { port, url: `https://127.0.0.1:${port}/`, close });
}

/** Whether a finding is that planted problem. */
export const isOf = (finding, [check, code, word]) =>
  finding.check === check && finding.code === code && JSON.stringify(finding).includes(word);
