// Where the `step` fixture finds the worker's recorder. It may belong to another copy of truegreen, so it is global.

/** Called as a step begins. Returns the function to call when it has ended. */
export type StepRecorder = (name: string) => (passed: boolean) => void;

const KEY = Symbol.for('truegreen.stepRecorder.v1');
const slots = globalThis as { [KEY]?: StepRecorder };

/** Undefined under plain Playwright. */
export const stepRecorder = (): StepRecorder | undefined => slots[KEY];

export function recordStepsWith(recorder: StepRecorder): void {
  Object.defineProperty(slots, KEY, { value: recorder });
}
