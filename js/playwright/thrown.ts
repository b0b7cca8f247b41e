// Errors, in the one shape that the supervisor reads.
import type { Place, Thrown } from './messages';

const LONGEST_TEXT = 200_000;
const DEEPEST_CAUSE = 4;

interface ErrorLike {
  message?: unknown;
  stack?: unknown;
  value?: unknown;
  cause?: unknown;
  location?: Place;
}

function messageOf(error: ErrorLike, depth: number): string {
  const own = String(error.message ?? error.value ?? '');
  const hasCause = typeof error.cause === 'object' && error.cause !== null && depth < DEEPEST_CAUSE;
  return hasCause ? `${own}\nCaused by: ${messageOf(error.cause as ErrorLike, depth + 1)}` : own;
}

/** Takes an error as Playwright serialises it, with its name already in its message. */
export function thrown(error: ErrorLike): Thrown {
  const stack = typeof error.stack === 'string' ? error.stack : '';
  const { file, line, column } = error.location ?? {};
  return {
    message: messageOf(error, 0).slice(0, LONGEST_TEXT),
    // The frames are at its end.
    stack: stack.slice(-LONGEST_TEXT),
    location: file === undefined ? undefined : { file, line: line ?? 1, column: column ?? 1 },
  };
}
