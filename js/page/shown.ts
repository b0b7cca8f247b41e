// Runs in the page: all the text that a screenshot could show, and where. It is sent as source, so it stands alone.

/** `argument` has the selectors to mask, as JSON. `crates/capture/src/screenshot.rs` reads what it gives. */
export function readShown([root]: Element[], argument: string): string {
  type Rect = number[];
  const view = visualViewport ?? { scale: 1, offsetLeft: 0, offsetTop: 0 };
  const pieces: [string, boolean, Rect[]][] = [];
  const maskedTexts: string[] = [];
  const [masked, opaque]: Rect[][] = [[], []];
  const selectors = JSON.parse(argument) as string[];
  const wrongSelector = selectors.find((selector) => {
    try {
      return void root!.matches(selector);
    } catch {
      return true;
    }
  });
  const toMask = ['input[type=password]', ...(wrongSelector === undefined ? selectors : [])].join();
  const range = document.createRange();
  let startsLine = true;

  const inView = (rects: DOMRectList): Rect[] =>
    Array.from(rects)
      .filter((rect) => rect.bottom > 0 && rect.right > 0 && rect.top < innerHeight && rect.left < innerWidth)
      .map(({ x, y, width, height }) =>
        [x - view.offsetLeft, y - view.offsetTop, width, height].map((it) => it * view.scale),
      );
  const add = (text: string, rects: Rect[]): void => {
    if (text === '') return;
    pieces.push([text, startsLine, rects]);
    startsLine = false;
  };
  const addGenerated = (element: Element, pseudo: string, rects: Rect[]): void => {
    const content = rects.length > 0 ? getComputedStyle(element, pseudo).content : '';
    for (const [, text] of content.matchAll(/"((?:[^"\\]|\\.)*)"/g)) add(text!.replace(/\\(.)/g, '$1'), rects);
  };
  const ownText = (element: Element): string => {
    if (element instanceof HTMLSelectElement) return Array.from(element.options, ({ label }) => label).join('\n');
    if (element instanceof HTMLImageElement) return element.naturalWidth > 0 ? '' : element.alt;
    const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
    return isField && !/^(checkbox|radio)$/.test(element.type) ? element.value || element.placeholder : '';
  };
  const isOpaque = (element: Element): boolean =>
    element.matches('canvas, object, embed, img[src^="data:"], img[src^="blob:"]') ||
    // Its shadow root may be a closed one.
    (element.localName.includes('-') &&
      !element.shadowRoot &&
      !element.firstElementChild &&
      !element.textContent?.trim());

  function visit(node: Node, isMasked: boolean): void {
    if (node instanceof Text) {
      range.selectNodeContents(node);
      const rects = inView(range.getClientRects());
      // Text can overflow the element that is masked.
      if (isMasked) masked!.push(...rects);
      if (isMasked) maskedTexts.push(node.data);
      return add(node.data, rects);
    }
    if (!(node instanceof Element)) return;
    const { display } = getComputedStyle(node);
    if (display === 'none') return;
    const [rects, isInline] = [
      inView(node.getClientRects()),
      /^(inline|contents)$/.test(display) && node.localName !== 'br',
    ];
    isMasked ||= node.matches(toMask);
    if (isMasked) masked!.push(...rects);
    if (isMasked)
      maskedTexts.push(...['aria-label', 'alt', 'title'].map((name) => node.getAttribute(name) ?? ''), ownText(node));
    if (isOpaque(node)) opaque!.push(...rects);
    startsLine ||= !isInline;
    addGenerated(node, '::before', rects);
    add(ownText(node), rects);
    const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    for (const child of assigned.length > 0 ? assigned : (node.shadowRoot ?? node).childNodes) visit(child, isMasked);
    addGenerated(node, '::after', rects);
    startsLine ||= !isInline;
  }

  visit(root!, false);
  const { title } = document;
  return JSON.stringify({ pieces, masked, maskedTexts, opaque, wrongSelector, title, scale: view.scale });
}
