// The Chromium that the tests and benchmarks use.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

/** @returns {string | undefined} */
export function findChromium() {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const onPath = ['chromium-headless-shell', 'chromium', 'google-chrome'].flatMap((name) =>
    folders.map((folder) => path.join(folder, name)),
  );
  const found = [process.env.CHROMIUM_PATH, ...onPath].find((file) => file && fs.existsSync(file));
  if (found) return found;
  const downloaded = createRequire(import.meta.url)('@playwright/test').chromium.executablePath();
  return fs.existsSync(downloaded) ? downloaded : undefined;
}
