// The browser cannot reach the supervisor's socket. It calls this server, on loopback and under a secret path.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { SourceMap, type SourceMapping } from 'node:module';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import type { Place } from '../playwright/messages';
import { type Asked, METHOD, type Said } from './messages';

const ALLOWED = {
  'access-control-allow-origin': '*',
  'access-control-allow-methods': METHOD,
  'access-control-allow-private-network': 'true',
  'access-control-max-age': '7200',
};

export class Relay {
  url = '';
  private readonly maps = new Map<string, SourceMap>();

  private constructor(
    private readonly project: string,
    private readonly hear: (message: Said) => unknown,
  ) {}

  static async open(project: string, hear: (message: Said) => unknown): Promise<Relay> {
    const [relay, secret] = [new Relay(project, hear), `/${randomUUID()}`];
    const server = http.createServer((request, response) => {
      if (request.url !== secret) return void response.writeHead(404).end();
      void text(request)
        .then((body) => (request.method === METHOD ? relay.answer(JSON.parse(body) as Asked) : null))
        .then(
          (answer) => response.writeHead(200, ALLOWED).end(JSON.stringify(answer ?? null)),
          () => response.writeHead(400, ALLOWED).end('null'),
        );
    });
    await once(server.listen(0, '127.0.0.1').unref(), 'listening');
    relay.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${secret}`;
    return relay;
  }

  answer(asked: Asked): unknown {
    if (asked.type === 'places') return asked.stacks.map((stack) => this.placesIn(stack));
    if (asked.type !== 'source-map') return this.hear(asked);
    return void this.maps.set(asked.bundle, new SourceMap(JSON.parse(Buffer.from(asked.map, 'base64').toString())));
  }

  /** The project's own frames, innermost first. Cypress has already mapped those of an error. */
  private placesIn(stack: string): Place[] {
    return [...stack.matchAll(/((?:https?|webpack):\/\/[^\n]*?):(\d+):(\d+)\)?$/gm)].flatMap(([, url, row, at]) => {
      const entry = this.maps.get(url!)?.findEntry(Number(row) - 1, Number(at) - 1) as
        | Partial<SourceMapping>
        | undefined;
      const [line, column] = entry ? [entry.originalLine! + 1, entry.originalColumn! + 1] : [Number(row), Number(at)];
      const source = entry ? entry.originalSource : url!.startsWith('webpack:') && url;
      const file = source && path.resolve(this.project, source.replace(/^webpack:\/\/(@[^/]+\/)?[^/]*\//, ''));
      const isOwn = file && !/[\\/](node_modules|\.truegreen)[\\/]/.test(file) && fs.existsSync(file);
      return isOwn ? [{ file, line, column }] : [];
    });
  }
}
