// Where the `target` fixture tells the run of a device. It may belong to another copy of truegreen, so it is global.

export interface DeviceHost {
  sawDevice(device: object): void;
  typed(text: string): void;
}

const KEY = Symbol.for('truegreen.deviceHost.v1');
const slots = globalThis as { [KEY]?: DeviceHost };

export const deviceHost = (): DeviceHost | undefined => slots[KEY];

export function hostDevicesWith(host: DeviceHost): void {
  Object.defineProperty(slots, KEY, { value: host });
}
