// Packs and installs truegreen once, so that every test goes through what users get.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { findChromium } from '../../scripts/chromium.mjs';
import { installPacked } from '../../scripts/install-packed.mjs';

export default function setup({ provide }) {
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tg-tests-')));
  provide('scratch', scratch);
  provide('modules', installPacked(path.join(scratch, 'installed')));
  provide('chromium', findChromium());
  return () => fs.rmSync(scratch, { recursive: true, force: true });
}
