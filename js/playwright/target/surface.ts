// What a browser and an Appium session have in common.
import type { Bounds, ControlMap, ControlState, Target } from './types';

/** The device is not fit for a test, or is lost. The core knows it by its name. */
export class DeviceError extends Error {
  override readonly name = 'DeviceError';
}

export class ControlError extends Error {
  override readonly name = 'ControlError';
}

/** One control, as it is now. Nothing here waits. */
export interface Handle {
  /** How many that are shown match it. */
  count(): Promise<number>;
  tap(): Promise<void>;
  fill(text: string): Promise<void>;
  bounds(): Promise<Bounds>;
  text(): Promise<string>;
  is(state: keyof ControlState | 'invalid'): Promise<boolean>;
}

export interface Surface extends Omit<Target, 'controls'> {
  handle(map: ControlMap, name: string): Handle;
  close(): Promise<void>;
}

const TARGETS = ['web', 'android', 'other'];
const KEYS = ['id', 'text', 'description', 'hint', 'label'];

/** The part of a control's map that is for this target. */
export function mapFor(target: Target['name'], map: ControlMap, name: string): unknown {
  const isByTarget = Object.keys(map).some((key) => TARGETS.includes(key));
  const own: unknown = isByTarget ? Reflect.get(map, target) : target === 'other' ? undefined : map;
  if (!own)
    throw new TypeError(`The control "${name}" is not mapped for the target "${target}". Give it \`${target}\`.`);
  const entries = typeof own === 'object' && target !== 'other' ? Object.entries(own) : undefined;
  if (entries?.length === 0 || entries?.some(([key, value]) => !KEYS.includes(key) || typeof value !== 'string'))
    throw new TypeError(`The control "${name}" takes texts under ${KEYS.join(', ')}, and has ${JSON.stringify(own)}.`);
  return own;
}
