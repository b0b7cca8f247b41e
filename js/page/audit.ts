// Runs in the browser, in one frame that has axe-core.
import type Axe from 'axe-core';

export interface Violation {
  rule: string;
  impact: string;
  isBestPractice: boolean;
  help: string;
  helpUrl: string;
  /** With ` >> ` where it enters a shadow root. */
  selector: string;
  html: string;
  mends: string[];
  /** Of text whose contrast is too low. */
  colours?: string;
  element?: { tag: string; attributes: Record<string, string>; text: string };
}

export interface Audit {
  violations: Violation[];
  /** The elements that axe could not decide on. */
  undecided: number;
}

export interface Terms {
  off: string[];
  isTop: boolean;
  most: number;
}

export async function audit({ off, isTop, most }: Terms): Promise<string> {
  const { axe } = window as unknown as { axe: typeof Axe };
  // What is asked of a whole page is not asked of a frame in it.
  const OF_A_PAGE = /^(bypass|document-title|html-|landmark-|page-has-|meta-viewport|frame-tested)/;
  const unwanted = axe
    .getRules()
    .map(({ ruleId }) => ruleId)
    .filter((id) => off.includes(id) || (!isTop && OF_A_PAGE.test(id)));
  const { violations, incomplete } = await axe.run(document, {
    iframes: false,
    elementRef: true,
    // Making a selector for each element that passed takes most of the time on a large page.
    selectors: false,
    preload: false,
    rules: Object.fromEntries(unwanted.map((id) => [id, { enabled: false }])),
    resultTypes: ['violations', 'incomplete'],
  });
  const { getSelector } = axe.utils as unknown as { getSelector(element: Element): string | string[] };
  const NAMING = /^(id|class|name|type|role|src|href|placeholder|for|data-test.*)$/;
  const describe = ({ id, impact, tags, help, helpUrl }: Axe.Result, node: Axe.NodeResult): Violation => {
    const { element } = node;
    const checks = [...node.any, ...node.all, ...node.none];
    const colours = checks
      .map(({ data }) => data as { fgColor?: string; bgColor?: string } | null)
      .find((it) => it?.fgColor);
    const attributes = [...(element?.attributes ?? [])].filter(({ name }) => NAMING.test(name));
    return {
      rule: id,
      impact: node.impact ?? impact ?? 'moderate',
      isBestPractice: tags.includes('best-practice'),
      help,
      helpUrl,
      selector: element ? [getSelector(element)].flat().join(' >> ') : '',
      // A field's value may be a secret.
      html: node.html.replace(/\s(value|content)="[^"]*"/g, (all) => (all.includes('scal') ? all : '')).slice(0, 300),
      mends: checks.map(({ message }) => message),
      colours: colours ? `${colours.fgColor} on ${colours.bgColor}` : undefined,
      element: element && {
        tag: element.localName,
        attributes: Object.fromEntries(attributes.map(({ name, value }) => [name, value.slice(0, 300)])),
        text:
          element.childElementCount > 2 || element.matches('html,body,textarea')
            ? ''
            : element.textContent.trim().slice(0, 60),
      },
    };
  };
  axe.setup(document);
  try {
    return JSON.stringify({
      violations: violations.flatMap((result) => result.nodes.slice(0, most).map((node) => describe(result, node))),
      undecided: incomplete.reduce((sum, { nodes }) => sum + nodes.length, 0),
    } satisfies Audit);
  } finally {
    axe.teardown();
  }
}
