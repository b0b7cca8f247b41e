// Hides the project's secrets in all that Playwright's main process prints, and leaves it its terminal.
import { StringDecoder } from 'node:string_decoder';
import { type Filter, loadAddon } from '../../addon';
import { encode } from '../../link';

const PAUSE_MS = 100;

/** Returns the function to call when the config may have set more variables. */
export function filterOutput(secrets: object): () => void {
  const filters = [process.stdout, process.stderr].map((stream) =>
    filterStream(stream, new (loadAddon().Filter)(encode(secrets))),
  );
  const learn = (): void => filters.forEach((filter) => filter.learn(encode(process.env)));
  learn();
  return learn;
}

function filterStream(stream: NodeJS.WriteStream, filter: Filter): Filter {
  const [write, decoder] = [stream.write.bind(stream), new StringDecoder()];
  const pause = setTimeout(() => write(filter.pause()), PAUSE_MS).unref();
  let isExiting = false;
  stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
    const encoding = rest.find((it) => typeof it === 'string') as BufferEncoding | undefined;
    const bytes = typeof chunk === 'string' && encoding ? Buffer.from(chunk, encoding) : chunk;
    const text = filter.push(typeof bytes === 'string' ? bytes : decoder.write(bytes));
    pause.refresh();
    return write(isExiting ? text + filter.finish() : text, rest.find((it) => typeof it === 'function') as () => void);
  };
  process.on('exit', () => {
    isExiting = true;
    write(filter.finish());
  });
  return filter;
}
