// The skips and expected failures that a test was declared with.
import type { Modifier, Place } from './messages';

export const NAMES_A_LINK = /^@?(?:(?:9l-)?requirement|(claim|9l-outcome))$/i;

export interface Annotation {
  type: string;
  description?: string;
  location?: Place;
}

export const isModifier = (kind: string): boolean => kind === 'skip' || kind === 'fixme' || kind === 'fail';

export const isReason = (text: unknown): boolean => typeof text === 'string' && text.trim() !== '';

/** A declared modifier takes no text, so any annotation beside it, such as an issue, states its reason. */
export function declaredModifiers(annotations: Annotation[]): Modifier[] {
  const hasNote = annotations.some(
    ({ type, description }) =>
      !isModifier(type) && type !== 'slow' && !NAMES_A_LINK.test(type) && isReason(description),
  );
  return annotations
    .filter(({ type }) => isModifier(type))
    .map(({ type, description, location }) => ({
      kind: type,
      at: location ?? null,
      hasReason: hasNote || isReason(description),
      phase: null,
      order: 0,
    }));
}
