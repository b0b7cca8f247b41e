// The process that `scan` and `inspect` reach a browser through. It gathers facts and judges nothing.
// `crates/ops/src/pages/visitor.rs` asks, and `crates/scan/src/facts.rs` reads the answers.
import { createRequire } from 'node:module';
import path from 'node:path';
import type * as Playwright from '@playwright/test';
import { watchGroups } from '../groups';
import { encode, Link } from '../link';
import { checkLocators, listControls, type Wanted } from './controls';
import { gather, type Needs } from './gather';
import { Visit } from './visit';

interface Setup {
  /** The folder of the project's `playwright-core`. */
  core: string;
  executablePath: string | null;
  proxy: string;
  device: string | null;
  storageState: Playwright.BrowserContextOptions['storageState'] | null;
  ignoreHttpsErrors: boolean;
  testIdAttribute: string;
}

type Job =
  | ({ do: 'start' } & Setup)
  | { do: 'open'; url: string; limitMs: number; measures: boolean }
  | ({ do: 'gather' } & Needs)
  | { do: 'list-controls'; most: number }
  | { do: 'check-locators'; wanted: Wanted[]; limitMs: number };

class Driver {
  private browser!: Playwright.Browser;
  private options!: Playwright.BrowserContextOptions;
  private visit: Visit | undefined;

  async perform(job: Job): Promise<unknown> {
    if (job.do === 'start') return this.start(job);
    if (job.do === 'gather') return gather(this.visit!, job);
    if (job.do === 'list-controls') return listControls(this.visit!.page, job.most);
    if (job.do === 'check-locators') return checkLocators(job.wanted, job.limitMs);
    // Each page has a context of its own, so none finds another's cookies or cache.
    await this.visit?.close();
    this.visit = await Visit.prepare(await this.browser.newContext(this.options), job.measures);
    return this.visit.open(job.url, job.limitMs);
  }

  /** Gives the names of the devices, if the one that was asked for is not among them. */
  private async start(setup: Setup): Promise<string[] | null> {
    const { chromium, devices, selectors } = createRequire(path.join(setup.core, 'index.js'))('.') as typeof Playwright;
    const device = Object.keys(devices).find((name) => name.toLowerCase() === setup.device?.toLowerCase());
    if (setup.device !== null && !device) return Object.keys(devices);
    selectors.setTestIdAttribute(setup.testIdAttribute);
    this.options = {
      ...(device && devices[device]),
      storageState: setup.storageState ?? undefined,
      ignoreHTTPSErrors: setup.ignoreHttpsErrors,
      acceptDownloads: false,
    };
    // Every connection goes through the core's guard: also those to this machine, and WebRTC's.
    const args = [
      `--proxy-server=${setup.proxy}`,
      '--proxy-bypass-list=<-loopback>',
      '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
    ];
    this.browser = await chromium.launch({ executablePath: setup.executablePath ?? undefined, args });
    return null;
  }
}

async function serve(link: Link): Promise<void> {
  const driver = new Driver();
  for (let answer: object = {}; ;) {
    const job = JSON.parse(link.channel!.ask(encode(answer))) as Job | null;
    // Playwright ends its browser and removes its profile as the process exits.
    if (!job) process.exit(0);
    answer = await driver.perform(job).then(
      (value) => ({ value }),
      (error: Error) => ({ error: String(error.message) }),
    );
  }
}

const link = new Link();
link.connect(process.env.TRUEGREEN_CHANNEL!);
delete process.env.TRUEGREEN_CHANNEL;
watchGroups(link, () => {});
void serve(link);
