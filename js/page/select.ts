// Finds what one of the core's selectors means, for the part of them that Selenium and Cypress can say.

export type Css = (scope: Document | Element, selector: string) => Element[];

/** A search within a shadow root is told as one within its host. */
const plainCss: Css = (scope, selector) =>
  [(scope as Element).shadowRoot, scope].flatMap((root) => [...(root?.querySelectorAll(selector) ?? [])]);
const tidy = (text: string | null): string => (text ?? '').replace(/\s+/g, ' ').trim();

/** `"Save"s` is the whole text, and `"Save"i` is any part of it. */
function matcher(quoted: string): (text: string | null) => boolean {
  const wanted = tidy(JSON.parse(quoted.replace(/[si]$/, '')) as string);
  return (text) => (quoted.endsWith('i') ? tidy(text).includes(wanted) : tidy(text) === wanted);
}

function byXpath(scope: Document | Element, path: string): Element[] {
  const found = document.evaluate(path, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const nodes = Array.from({ length: found.snapshotLength }, (_, at) => found.snapshotItem(at));
  return nodes.filter((node) => node instanceof Element);
}

/** As `cy.contains` has it: the deepest that hold the text, or the control around one. */
function byText(scope: Document | Element, fits: (text: string | null) => boolean): Element[] {
  const holds = (it: Element): boolean =>
    fits(it.matches('input[type=submit]') ? it.getAttribute('value') : it.textContent);
  const all = plainCss(scope, scope === document ? 'body :not(script, style)' : ':not(script, style)').filter(holds);
  const deepest = all.filter((it) => !all.some((other) => other !== it && it.contains(other)));
  return deepest.map((it) => it.closest('button, a, label') ?? it);
}

function within(scope: Document | Element, part: string, css: Css): Element[] {
  const [, engine, body = part] = /^(css|xpath|internal:[\w-]+)=(.*)$/s.exec(part) ?? [];
  if (engine === 'xpath') return byXpath(scope, body);
  if (engine === 'internal:text') return byText(scope, matcher(body));
  if (engine === 'internal:testid' || engine === 'internal:attr') return plainCss(scope, body.replace(/[si]]$/, ']'));
  const name = engine === 'internal:role' && /^link\[name=(.*)]$/s.exec(body)?.[1];
  if (name) return plainCss(scope, 'a').filter((link) => matcher(name)((link as HTMLElement).innerText));
  return engine?.startsWith('internal:') ? [] : css(scope, body);
}

/** A selector that the page cannot read finds nothing. */
export function select(selector: string, css = plainCss): Element[] {
  let found: (Document | Element)[] = [document];
  try {
    for (const part of selector.match(/(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?! >> ).)+(?: >> |$)/gs) ?? []) {
      const own = part.replace(/ >> $/, '');
      const [, position] = /^nth=(-?\d+)$/.exec(own) ?? [];
      const [, text] = /^internal:has-text=(.*)$/s.exec(own) ?? [];
      if (position) found = found.slice(Number(position)).slice(0, 1);
      else if (text) found = found.filter((it) => matcher(text)(it.textContent));
      else found = [...new Set(found.flatMap((scope) => within(scope, own, css)))];
    }
  } catch {
    return [];
  }
  return found.filter((it) => it instanceof Element);
}
