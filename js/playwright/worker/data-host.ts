// Where the `testData` fixture finds who answers it. It may belong to another copy of truegreen, so it is global.

export interface DataHost {
  /** The supervisor. Without one, the fixture keeps the ledger itself. */
  ask?(key: string, question: object): unknown;
  suite?: string;
  profile?: string;
}

const KEY = Symbol.for('truegreen.dataHost.v1');
const slots = globalThis as { [KEY]?: DataHost };

export const dataHost = (): DataHost => slots[KEY] ?? {};

export function hostTestDataWith(host: DataHost): void {
  Object.defineProperty(slots, KEY, { value: host });
}
