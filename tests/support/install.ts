// Packs and installs truegreen once, so that every test goes through what users get.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { findChromium } from '../../scripts/chromium.mjs';
import { installPacked } from '../../scripts/install-packed.mjs';
import { cacheCompiledCode } from './code-cache.ts';

export default function setup({ provide }) {
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tg-tests-')));
  const [modules, chromium] = [installPacked(path.join(scratch, 'installed')), findChromium()];
  cacheCompiledCode(modules, chromium);
  provide('scratch', scratch);
  provide('modules', modules);
  provide('chromium', chromium);
  return () => fs.rmSync(scratch, { recursive: true, force: true });
}
