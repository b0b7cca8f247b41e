// Runs in the browser.

/** What a person could read on the page: its text, also in shadow roots, and what its fields hold. */
export function visibleText(): string {
  const parts = [document.title, document.body?.innerText ?? ''];
  const visit = (root: ParentNode): void => {
    for (const element of root.querySelectorAll('*')) {
      if (element instanceof HTMLInputElement && element.type === 'password') continue;
      if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) parts.push(element.value);
      if (!element.shadowRoot) continue;
      for (const child of element.shadowRoot.children) if (child instanceof HTMLElement) parts.push(child.innerText);
      visit(element.shadowRoot);
    }
  };
  visit(document);
  return JSON.stringify(parts.join('\n').slice(0, 100_000));
}
