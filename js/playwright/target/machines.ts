// The Appium server and the emulator of one worker. They stay in the run's process group, so a cancel ends them too.
import { type ChildProcess, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';
import { loadAddon, type Problem } from '../../addon';
import { isRunning } from '../../groups';
import { now, sleep } from '../../time';
import { DeviceError } from './surface';

const TIME_TO_START_MS = 300_000;
const TIME_TO_END_MS = 10_000;

export async function askCore<T>(question: object): Promise<T> {
  const answer = JSON.parse(await loadAddon().device(JSON.stringify({ ...question, variables: process.env }))) as
    | { Ok: T }
    | { Err: Problem };
  if ('Err' in answer) throw new DeviceError(`${answer.Err.message} ${answer.Err.help}`);
  return answer.Ok;
}

/** Undefined if the address is taken. It is let go when this process ends, however that happens. */
function hold(address: net.ListenOptions): Promise<net.Server | undefined> {
  const server = net.createServer().unref();
  return once(server.listen(address), 'listening').then(
    () => server,
    () => undefined,
  );
}

/** A port stands for the name, since a lock file would outlive a killed worker. */
const claimName = (name: string): Promise<net.Server | undefined> =>
  hold({ host: '127.0.0.1', port: 20_000 + (createHash('sha256').update(name).digest().readUInt16BE() % 10_000) });

/** One test at a time has a device, whichever worker or run it is of. */
export async function takeTurn(serial: string): Promise<() => void> {
  for (const deadline = now() + 2 * TIME_TO_START_MS; now() < deadline; await sleep(200)) {
    const claim = await claimName(`turn ${serial}`);
    if (claim) return () => void claim.close();
  }
  throw new DeviceError(
    `Another test has had ${serial} for ten minutes. End that run, or give this project \`workers: 1\`.`,
  );
}

export class Machines {
  private readonly children: ChildProcess[] = [];
  private server: Promise<string> | undefined;
  private readonly emulators = new Map<string, Promise<string>>();

  /** Gives its address. */
  appium(folder: string, driver: string | undefined): Promise<string> {
    return (this.server ??= this.startAppium(folder, driver));
  }

  /** Gives its serial. */
  emulator(name: string): Promise<string> {
    if (!this.emulators.has(name)) this.emulators.set(name, this.startEmulator(name));
    return this.emulators.get(name)!;
  }

  async stop(): Promise<void> {
    const end = async (child: ChildProcess): Promise<void> => {
      const overdue = setTimeout(() => child.kill('SIGKILL'), TIME_TO_END_MS);
      await Promise.all([once(child, 'exit'), child.kill()]);
      clearTimeout(overdue);
    };
    await Promise.all(this.children.filter(isRunning).map(end));
  }

  private async startAppium(folder: string, driver: string | undefined): Promise<string> {
    const script = await askCore<string>({ kind: 'appium', folder, driver });
    const free = (await hold({ host: '127.0.0.1', port: 0 }))!;
    const { port } = free.address() as net.AddressInfo;
    await once(free.close(), 'close');
    const url = `http://127.0.0.1:${port}`;
    // At any other level it would log what tests type.
    const words = [script, '--address', '127.0.0.1', '--port', String(port), '--log-level', 'error'];
    await this.start('Appium', process.execPath, words, folder, () =>
      fetch(`${url}/status`).then(
        ({ ok }) => ok,
        () => false,
      ),
    );
    return url;
  }

  private async startEmulator(name: string): Promise<string> {
    const { program, ports } = await askCore<{ program: string; ports: number[] }>({ kind: 'emulator', name });
    for (const port of ports) {
      const serial = `emulator-${port}`;
      if (!(await claimName(serial))) continue;
      // Read-only, so that nothing is left in the user's image and each worker can have its own.
      const words = [
        '-avd',
        name,
        '-port',
        String(port),
        '-read-only',
        '-no-snapshot',
        '-no-window',
        '-no-audio',
        '-no-boot-anim',
      ];
      await this.start(`The emulator ${name}`, program, words, '.', () => askCore({ kind: 'has-booted', serial }));
      return serial;
    }
    throw new DeviceError('No port is free for another emulator. End some of those that `adb devices` lists.');
  }

  private async start(
    what: string,
    program: string,
    words: string[],
    cwd: string,
    isUp: () => Promise<boolean>,
  ): Promise<void> {
    let printed = '';
    const child = spawn(program, words, { cwd, stdio: ['ignore', 'pipe', 'pipe'] }).on(
      'error',
      (error) => (printed += error.message),
    );
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (it: Buffer) => (printed = (printed + it.toString()).slice(-1_000)));
    this.children.push(child);
    for (const deadline = now() + TIME_TO_START_MS; isRunning(child) && now() < deadline; await sleep(200))
      if (await isUp()) return;
    throw new DeviceError(
      `${what} did not start. \`truegreen doctor --android\` checks the set-up.\n${printed.trim()}`,
    );
  }
}
