// Runs in the browser before the page's own scripts, with the web-vitals library.
import type * as WebVitals from 'web-vitals' with { 'resolution-mode': 'import' };

export interface Vital {
  value: number;
  /** What was painted last, or what moved. */
  element?: Element | null;
}

export function watchVitals({ onLCP, onCLS, onFCP, onTTFB }: typeof WebVitals): void {
  const vitals: Record<string, Vital> = {};
  Object.defineProperty(window, Symbol.for('truegreen.vitals'), { value: vitals });
  const keep = ({ name, value, entries }: WebVitals.Metric): void => {
    const all = entries as { value?: number; element?: Element; sources?: { node?: Node }[] }[];
    const entry = name === 'CLS' ? all.toSorted((a, b) => b.value! - a.value!)[0] : all.at(-1);
    const node = entry?.element ?? entry?.sources?.[0]?.node;
    vitals[name.toLowerCase()] = { value, element: node instanceof Element ? node : node?.parentElement };
  };
  // The page is never hidden, so each value is wanted as it changes.
  for (const watch of [onLCP, onCLS, onFCP, onTTFB]) watch(keep, { reportAllChanges: true });
}
