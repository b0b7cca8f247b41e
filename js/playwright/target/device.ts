// Gets a device ready, and opens the app on it.
import path from 'node:path';
import type { TestInfo } from '@playwright/test';
import { deviceHost } from '../hosts';
import { Session } from './appium';
import { askCore, type Machines, takeTurn } from './machines';
import { nativeSurface } from './native';
import { DeviceError, type Surface } from './surface';
import type { AndroidDevice, Device } from './types';

const installed = new Set<string>();

const folderOf = ({ config }: TestInfo): string =>
  config.configFile ? path.dirname(config.configFile) : process.cwd();

async function openAndroid(device: AndroidDevice, machines: Machines, info: TestInfo): Promise<Surface> {
  const { serial: named, activity, capabilities = {}, apk, ...wanted } = device;
  if (!named === !device.emulator)
    throw new DeviceError(
      'Give `device` either a `serial` or an `emulator`. No device is picked for you, since its data is cleared.',
    );
  const driver = capabilities['appium:automationName'] ? undefined : 'appium-uiautomator2-driver';
  const server = await machines.appium(folderOf(info), driver);
  const serial = named ?? (await machines.emulator(device.emulator!));
  const release = await takeTurn(serial);
  try {
    const fresh = apk && !installed.has(`${serial} ${apk}`) ? path.resolve(folderOf(info), apk) : undefined;
    const found = await askCore<object>({ kind: 'prepare', serial, wanted: { ...wanted, apk: fresh } });
    deviceHost.get()?.sawDevice(found);
    installed.add(`${serial} ${apk}`);
    const session = await Session.open(server, {
      platformName: 'Android',
      'appium:automationName': 'UiAutomator2',
      'appium:appPackage': device.package,
      'appium:appActivity': activity,
      // The core has reset the app and looked at the screen. Appium is to do neither.
      'appium:noReset': true,
      'appium:skipUnlock': true,
      'appium:forceAppLaunch': true,
      'appium:shouldTerminateApp': true,
      'appium:newCommandTimeout': 0,
      ...capabilities,
      'appium:udid': serial,
    });
    return nativeSurface(session, device, () => session.close().finally(release));
  } catch (error) {
    release();
    throw error;
  }
}

export async function openDevice(device: Device, machines: Machines, info: TestInfo): Promise<Surface> {
  if (!device.capabilities || Object.keys(device).length > 1)
    return openAndroid(device as AndroidDevice, machines, info);
  const session = await Session.open(await machines.appium(folderOf(info), undefined), device.capabilities);
  const { udid, deviceName, automationName, platformName, platformVersion } = session.capabilities;
  const system = [platformName, platformVersion].filter(Boolean).join(' ');
  deviceHost.get()?.sawDevice({ name: String(udid ?? deviceName ?? automationName), system, experimental: true });
  return nativeSurface(session, undefined, () => session.close());
}
