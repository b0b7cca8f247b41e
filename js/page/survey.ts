// What `scan` reads of a document. It runs in the browser, sent there as text, so it may use nothing from outside its
// own function. `crates/scan/src/facts.rs` says what each field means.
import type { Vital } from './vitals';

/** Runs before the page's own scripts. */
export function noteHashListeners(): void {
  window.addEventListener = new Proxy(window.addEventListener, {
    apply(original, self, args: unknown[]) {
      if (args[0] === 'hashchange') Reflect.set(window, Symbol.for('truegreen.watchesHash'), true);
      return Reflect.apply(original, self, args) as void;
    },
  });
}

export function survey(): string {
  const MOST = 5_000;
  const LOADED = 'img[src],script[src],iframe[src],source[src],video[src],audio[src],embed[src],track[src],input[src]';
  const LINKED = 'link[rel~=stylesheet i],link[rel~=icon i],link[rel~=preload i],link[rel~=modulepreload i]';
  const roots: ParentNode[] = [document];
  let elements = 0;
  for (const root of roots) {
    for (const element of root.querySelectorAll('*')) {
      elements++;
      if (element.shadowRoot) roots.push(element.shadowRoot);
    }
  }
  const all = <T extends Element>(selector: string): T[] =>
    roots.flatMap((root) => [...root.querySelectorAll<T>(selector)]);
  const tidy = (text: string | null | undefined): string => (text ?? '').replace(/\s+/g, ' ').trim().slice(0, 200);
  const whole = (address: string | null): string =>
    address !== null && URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI).href : '';
  const contents = (selector: string): string[] => all(selector).map((meta) => meta.getAttribute('content') ?? '');
  const named = ({ localName, classList, id }: Element): string =>
    localName +
    (typeof id === 'string' && id ? `#${CSS.escape(id)}` : classList[0] ? `.${CSS.escape(classList[0])}` : '');

  const links = new Map<string, object>();
  for (const link of all('a[href],area[href]')) {
    const [href, url] = [link.getAttribute('href')!, whole(link.getAttribute('href'))];
    if (links.size >= MOST || links.has(url) || !url.startsWith('http')) continue;
    const isScripted = [...link.attributes].some(({ name }) =>
      /^(onclick|role|aria-controls|data-.*(toggle|action|target|tab).*)$/.test(name),
    );
    const text = tidy(link.textContent) || tidy(link.getAttribute('aria-label') ?? link.querySelector('img')?.alt);
    // Rails and its kin turn such a link into a POST or a DELETE.
    const changes = link.matches('[data-method],[data-turbo-method],[data-confirm],[data-turbo-confirm]');
    links.set(url, { url, href, text, isScripted, changes, isDownload: link.hasAttribute('download') });
  }

  const sources = [
    ...all(LOADED).map((element) => [element, element.getAttribute('src')] as const),
    ...all(LINKED).map((element) => [element, element.getAttribute('href')] as const),
    ...all('object[data],video[poster]').map(
      (it) => [it, it.getAttribute('data') ?? it.getAttribute('poster')] as const,
    ),
    ...all('form[action],[formaction]').map(
      (it) => [it, it.getAttribute('formaction') ?? it.getAttribute('action')] as const,
    ),
    ...all('[srcset]').flatMap((it) =>
      it
        .getAttribute('srcset')!
        .split(/[\s,]+/)
        .map((part) => [it, part] as const),
    ),
  ];
  const insecure = sources
    .filter(([, address]) => /^\s*http:/i.test(address ?? ''))
    .map(([element, address]) => ({
      url: whole(address),
      tag: element.matches('[formaction]') ? 'form' : element.localName,
    }));

  const images = all<HTMLImageElement>('img')
    .filter(
      ({ naturalWidth, clientWidth, currentSrc }) =>
        naturalWidth > 0 && clientWidth > 0 && currentSrc.startsWith('http'),
    )
    .map((it) => ({
      url: it.currentSrc,
      natural: [it.naturalWidth, it.naturalHeight],
      shown: [it.clientWidth, it.clientHeight],
    }));
  const timings = performance.getEntriesByType('resource') as (PerformanceEntry & { renderBlockingStatus?: string })[];
  const vitals = (window as unknown as Record<symbol, Record<string, Vital> | undefined>)[
    Symbol.for('truegreen.vitals')
  ];
  const vital = ([name, { value, element }]: [string, Vital]): [string, object] => [
    name,
    { value, element: element && named(element) },
  ];
  return JSON.stringify({
    title: tidy(document.title),
    heading: tidy(all<HTMLElement>('h1').find((it) => it.checkVisibility())?.innerText),
    descriptions: contents('meta[name=description i]'),
    canonicals: all('link[rel~=canonical i]').map((link) => link.getAttribute('href') ?? ''),
    robots: contents('meta[name=robots i],meta[name=googlebot i]'),
    policies: contents('meta[http-equiv=content-security-policy i]'),
    referrerPolicies: contents('meta[name=referrer i]'),
    anchors: all('[id],a[name]').flatMap((it) => [it.getAttribute('id') ?? [], it.getAttribute('name') ?? []].flat()),
    asksConsent: all('[id*=consent i],[class*=consent i],[id*=cookie i],[class*=cookie i],[aria-label*=cookie i]').some(
      (it) => it.checkVisibility(),
    ),
    watchesHash: Boolean(onhashchange) || Symbol.for('truegreen.watchesHash') in window,
    links: [...links.values()],
    insecure: insecure.slice(0, MOST),
    images: images.slice(0, MOST),
    blocking: timings.filter(({ renderBlockingStatus }) => renderBlockingStatus === 'blocking').map(({ name }) => name),
    vitals: Object.fromEntries(Object.entries(vitals ?? {}).map(vital)),
    pixelRatio: devicePixelRatio,
    elements,
  });
}
