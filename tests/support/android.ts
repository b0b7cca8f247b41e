// Stand-ins for the Android SDK, and the screen that Appium's fake driver shows.
import fs from 'node:fs';
import path from 'node:path';
import { peers } from '../../scripts/frameworks.mjs';
import { config, modules, project } from './project.ts';

const ADB = `#!/bin/sh
echo "$*" >> "$ANDROID_HOME/calls"
case "$*" in
  devices) printf 'List of devices attached\\nR58M\\tdevice\\n'; [ -f "$ANDROID_HOME/emulator.pid" ] && printf 'emulator-%s\\tdevice\\n' "$(cat "$ANDROID_HOME/port")" ;;
  *boot_completed) [ -f "$ANDROID_HOME/emulator.pid" ] && echo 1 ;;
  *'dumpsys power') echo "mWakefulness=\${SCREEN:-Awake}" ;;
  *'dumpsys package'*) echo 'versionCode=7 versionName=1.2' ;;
  *'pm clear'*) echo Success ;;
  *'wm size') echo 'Physical size: 1080x2400' ;;
  *'wm density') echo 'Physical density: 420' ;;
  *device_state*) echo "Committed state: DeviceState{identifier=0, name='CLOSED'}" ;;
esac
exit 0`;

const EMULATOR = `#!/bin/sh
[ "$1" = -list-avds ] && exec echo pixel
echo $4 > "$ANDROID_HOME/port"; echo $$ > "$ANDROID_HOME/emulator.pid"; exec sleep 600`;

const SCREEN = `<app width="1080" height="2400">
  <node class="android.widget.TextView" text="Email"/>
  <MockInputField class="android.widget.EditText" resource-id="com.shop:id/email" enabled="true" error="Required"/>
  <node resource-id="save" text="Save &quot;it's&quot;" enabled="true" width="200" height="48"/>
  <node content-desc="Spinner" visible="false"/>
</app>`;

export const FAKE = `{ platformName: 'Fake', 'appium:automationName': 'Fake', 'appium:app': __dirname + '/screen.xml' }`;

/** `appium` is the source of a stand-in for the server. By default that is the real one. */
export function android(projects, files, appium) {
  const own = {
    'playwright.config.ts': config(`expect: { timeout: 1_000 }, projects: ${projects}`),
    'screen.xml': SCREEN,
    '../sdk/platform-tools/adb': ADB,
    '../sdk/emulator/emulator': EMULATOR,
    'node_modules/appium/package.json': appium ? '{}' : null,
    'node_modules/appium/index.js': appium ?? null,
    'node_modules/appium-uiautomator2-driver/package.json': appium ? '{}' : null,
    'node_modules/.keep': '',
  };
  const shop = project({ ...own, ...files }, { packages: null });
  for (const name of ['truegreen', '@playwright'])
    fs.symlinkSync(path.join(modules, name), shop.path('node_modules', name));
  if (!appium) fs.symlinkSync(path.join(peers, 'appium'), shop.path('node_modules/appium'));
  for (const name of ['platform-tools/adb', 'emulator/emulator']) fs.chmodSync(shop.path('../sdk', name), 0o755);
  return shop.with({ env: { ANDROID_HOME: shop.path('../sdk'), APPIUM_HOME: path.dirname(peers) } });
}

/** It answers everything, and writes down what it was asked. */
export const RECORDER = `
const fs = require('node:fs');
fs.writeFileSync('../appium.pid', String(process.pid));
require('node:http').createServer(async (request, response) => {
  const body = await require('node:stream/consumers').text(request);
  if (body) fs.appendFileSync('../commands', body + '\\n');
  if (body.includes('"fingerprintId":9')) process.exit();
  const value = request.url === '/session' ? { sessionId: 's', capabilities: {} } : body.includes('Package') ? 'com.shop' : true;
  response.end(JSON.stringify({ value }));
}).listen(process.argv[process.argv.indexOf('--port') + 1], '127.0.0.1');`;
