// What a goal can act on. It runs in the browser, sent there as text with the page reader, so it may use nothing from
// outside its own function. `crates/goals/src/controls.rs` says what each field means.
import type { Reader } from './read';

export type Wanted =
  /** Of more controls than `most`, those are described that have the `words` in or around them, or are in view. */
  | { most: number; words: string[] }
  /** One element, with its ancestors. */
  | { path: string }
  /** So many of the controls, each with its ancestors. */
  | { closeups: number };

export function controls(reader: Reader, request: string): object {
  const { all, messages, address, describe, isHidden, parentOf, pathOf, textIn } = reader;
  const wanted = JSON.parse(request) as Wanted;
  const ROLES = `button link tab menuitem menuitemcheckbox menuitemradio option checkbox radio switch combobox textbox searchbox treeitem`;
  const CONTROL = `a[href],button,input:not([type=hidden],[type=file]),select,textarea,summary,[onclick]:not(body),[contenteditable]:not([contenteditable=false]),${ROLES.split(' ').map((role) => `[role=${role}]`)}`;
  const DIALOG = 'dialog,[role=dialog],[role=alertdialog]';
  const ROW = 'tr,li,article,[role=row],[role=listitem]';
  /** On a larger page, looking up every element's cursor takes too long. */
  const MOST_FOR_CURSORS = 4_000;

  const isControl = (element: Element): boolean => element.matches(CONTROL);
  function ancestorsOf(element: Element): Element[] {
    const parent = parentOf(element);
    return parent && parent !== document.body ? [parent, ...ancestorsOf(parent)] : [];
  }

  function statesOf(element: Element): string[] {
    const field = element as HTMLInputElement;
    const isToggle = field.type === 'checkbox' || field.type === 'radio';
    const isTyped =
      /^(input|textarea)$/.test(element.localName) && !isToggle && !/^(submit|button|reset|image)$/.test(field.type);
    const states = {
      checked: (isToggle && field.checked) || element.ariaChecked === 'true' || element.ariaPressed === 'true',
      selected: element.ariaSelected === 'true',
      expanded: element.ariaExpanded === 'true',
      filled: isTyped && field.value !== '',
      invalid: element.ariaInvalid === 'true',
      disabled: element.matches(':disabled,[aria-disabled=true]'),
    };
    return Object.entries(states).flatMap(([state, holds]) => (holds ? [state] : []));
  }

  /** A row is often named by a link, which the reader leaves out. One that the next row has too is only an action. */
  function namedRow(element: Element): { row?: string } {
    const row = element.closest(ROW);
    const linksIn = (it?: Element | null): Element[] => [...(it?.querySelectorAll('a[href]') ?? [])].slice(0, 20);
    const common = linksIn(row?.nextElementSibling ?? row?.previousElementSibling).map((link) => link.textContent);
    const name = linksIn(row).find((link) => !common.includes(link.textContent));
    return row && name && name !== element ? { row: textIn(row, (part) => isControl(part) && part !== name) } : {};
  }

  function inFull(element: Element, order = 0): object {
    const { form, type } = element as HTMLInputElement;
    const isSubmit = (it: Element): boolean => /^(submit|image)$/.test((it as HTMLInputElement).type);
    const sendsTheForm =
      form && (isSubmit(element) || (element.localName === 'input' && !/^(button|reset)$/.test(type)));
    // A field that is named `action` or `elements` hides the form's own.
    const button = !sendsTheForm
      ? undefined
      : isSubmit(element)
        ? element
        : all.find((it) => (it as HTMLInputElement).form === form && isSubmit(it));
    const action = sendsTheForm ? (button?.getAttribute('formaction') ?? form.getAttribute('action')) : null;
    const target =
      (isSubmit(element) || !isControl(element) ? null : element.closest('a')?.getAttribute('href')) ?? action;
    const url = target && URL.canParse(target, document.baseURI) ? new URL(target, document.baseURI) : undefined;
    const dialog = ancestorsOf(element).find((outer) => outer.matches(DIALOG));
    const options = element.localName === 'select' ? [...(element as HTMLSelectElement).options] : [];
    return {
      element: { ...describe(element), ...namedRow(element) },
      order,
      states: statesOf(element),
      options: options
        .filter(({ disabled }) => !disabled)
        .slice(0, 500)
        .map(({ label }) => label),
      leadsTo: !url || url.protocol === 'javascript:' ? '' : url.origin === 'null' ? url.protocol : url.origin,
      formAction: action && url ? url.pathname : '',
      defaultButton: button && button !== element ? ((describe(button) as { name?: string }).name ?? '') : '',
      dialog: dialog ? `${dialog.ariaLabel ?? ''} ${textIn(dialog, isControl, 200)}` : '',
    };
  }

  const closeupOf = (element: Element, order = 0): object => ({
    control: inFull(element, order),
    ancestors: ancestorsOf(element).slice(0, 12).map(describe),
  });

  if ('path' in wanted) {
    const tag = /([^/]+)\[\d+\]$/.exec(wanted.path)?.[1];
    const element = all.find((it) => it.localName === tag && pathOf(it) === wanted.path);
    return { closeup: element && closeupOf(element) };
  }

  const points = (element: Element | null): boolean =>
    element !== null && getComputedStyle(element).cursor === 'pointer';
  /** As a `div` with a handler is, or the label of a checkbox that is drawn by other means. */
  function looksClickable(element: Element): boolean {
    const own = (element as HTMLLabelElement).control;
    if (own) return isHidden(own) && /^(checkbox|radio)$/.test((own as HTMLInputElement).type);
    return all.length <= MOST_FOR_CURSORS && points(element) && !points(parentOf(element)) && !element.closest(CONTROL);
  }
  // A goal has no file to give.
  const isUpload = (element: Element): boolean => 'closeups' in wanted && element.matches('input[type=file]');
  const modal = all.findLast((it) => it.matches('dialog:modal,[aria-modal=true]') && !isHidden(it));
  // The lists that a dialog's controls open often lie outside it.
  const isInReach = (element: Element): boolean =>
    modal
      ? ancestorsOf(element).includes(modal) || element.matches('[role=option],[role^=menuitem]')
      : !element.closest('[inert]');
  const found =
    innerWidth < 2 || innerHeight < 2
      ? []
      : all.filter((it) => (isControl(it) || isUpload(it) || looksClickable(it)) && !isHidden(it) && isInReach(it));
  if ('closeups' in wanted) return { total: found.length, closeups: found.slice(0, wanted.closeups).map(closeupOf) };

  function byRelevance(words: string[]): number[] {
    const rows = new Map<Element | null, string>([[null, '']]);
    const texts = found.map((element) => {
      const row = element.closest(ROW);
      if (!rows.has(row)) rows.set(row, row!.textContent.slice(0, 300));
      const label = element.localName === 'input' ? (element.previousElementSibling ?? element.parentElement) : null;
      const names = `${element.ariaLabel ?? ''} ${element.getAttribute('placeholder') ?? ''} ${element.getAttribute('name') ?? ''} ${element.id}`;
      return `${element.textContent.slice(0, 100)} ${names} ${label?.textContent.slice(0, 100) ?? ''} ${rows.get(row)}`.toLowerCase();
    });
    const scores = found.map((element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return 1 / (1 + Math.max(0, -bottom, top - innerHeight) / innerHeight);
    });
    for (const word of words) {
      const having = texts.flatMap((text, at) => (text.includes(word) ? [at] : []));
      // A rare word tells more than being in view, and a common one less.
      for (const at of having) scores[at]! += Math.log(found.length / having.length) / 2;
    }
    return [...found.keys()].sort((a, b) => scores[b]! - scores[a]!);
  }

  let stamp = 0;
  const whole = document.body?.textContent ?? '';
  for (let at = 0; at < whole.length; at++) stamp = (Math.imul(stamp, 31) + whole.charCodeAt(at)) | 0;
  const top = found[0]?.getBoundingClientRect().top;
  const content = modal ?? document.querySelector('main,[role=main]') ?? document.body;
  const headings = all.filter((it) => /^h[1-3]$/.test(it.localName) && !isHidden(it)).slice(0, 8);
  return {
    address,
    title: document.title,
    headings: headings.map((heading) => textIn(heading)),
    messages,
    text: content ? textIn(content, (part) => part.matches('button,nav,h1,h2,h3'), 600) : '',
    stamp: `${stamp} ${all.length} ${found.length} ${scrollY} ${top} ${found.at(-1)?.getBoundingClientRect().top}`,
    total: found.length,
    controls:
      wanted.most === 0
        ? []
        : byRelevance(wanted.words)
            .slice(0, wanted.most)
            .map((at) => inFull(found[at]!, at)),
  };
}
