// The JS API. The build makes one function of each operation in the table from this.
import { type Problem, startCall, TruegreenError } from './addon';

export { TruegreenError };

interface CallOptions {
  cwd?: string;
  signal?: AbortSignal;
}

export function operation(name: string): (options?: CallOptions) => Promise<object> {
  return async ({ cwd = process.cwd(), signal, ...input } = {}) => {
    signal?.throwIfAborted();
    const call = startCall(cwd);
    const stop = (): void => void call.stop(false);
    signal?.addEventListener('abort', stop);
    try {
      const document = JSON.parse(await call.invoke(name, JSON.stringify(input))) as { error?: Problem };
      if (document.error) throw new TruegreenError(document.error);
      return document;
    } finally {
      signal?.removeEventListener('abort', stop);
    }
  };
}
