import fs from 'node:fs';

/** A killed process whose parent is gone may stay a zombie in a container, which is as dead as it gets. */
export function isAlive(pid) {
  try {
    process.kill(Number(pid), 0);
    return process.platform !== 'linux' || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
