// Holds the run while the supervisor makes its readiness checks.
import type { Link } from '../link';

const BETWEEN_QUESTIONS_MS = 10;

/** With no tags, the tests are not yet known. */
export function isReady(link: Link, tags: () => string[] | null): boolean {
  if (!link.settings.surroundings.hasChecks) return true;
  const [question, pause] = [{ type: 'readiness', tags: tags() } as const, new Int32Array(new SharedArrayBuffer(4))];
  let answer;
  while ((answer = link.ask(question)) === 'wait') Atomics.wait(pause, 0, 0, BETWEEN_QUESTIONS_MS);
  return answer === true;
}
