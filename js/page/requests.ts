// What is kept of a request that an action caused.

export interface Happening {
  /** An HTTP method, `NAVIGATE`, or `THROW` for an uncaught error in the script at `url`. */
  method: string;
  url: string;
  /** What tells apart the calls to one address, as GraphQL's operations. An error's message. */
  operation: string;
  /** The words and flags in its query, JSON or form, as in `plan=weekly`. */
  choices: string[];
  status?: number;
}

export function ofRequest(method: string, address: string, body: string): Happening {
  const [url, start] = [address.slice(0, 500), body.slice(0, 2_000)];
  const operation = /["?&](?:operationName|action)(?:"\s*:\s*"|=)(\w+)/.exec(address + start)?.[1] ?? '';
  const fields = `${url}&${start}`.matchAll(/[?{,&]\s*"?(\w+)(?:"\s*:\s*"?|=)([a-z_-]{2,20})(?=$|["&,}])/g);
  return { method, url, operation, choices: [...fields].map(([, key, value]) => `${key}=${value}`).slice(0, 20) };
}
