// Playwright 1.56 lets an ES module run before its source map has arrived, and then gives its tests the compiled lines.
import { type MessagePort, receiveMessageOnPort } from 'node:worker_threads';
import { library } from './modules';

interface Transport {
  _port: MessagePort;
  _resetRef(): void;
}

interface SourceMapSupport {
  install(options: { retrieveSourceMap(file: string): unknown }): void;
}

/** The loader's thread has posted each map by then, so they are fetched before one is looked up. */
export function takeSourceMapsInTime(): void {
  const transport = library<{ PortTransport: { prototype: Transport } }>('transform/portTransport.js')?.PortTransport;
  const support = transport && library<{ sourceMapSupport: SourceMapSupport }>('utilsBundle.js')?.sourceMapSupport;
  if (!support?.install || !transport?.prototype._resetRef) return;

  let port: MessagePort | undefined;
  const { _resetRef: resetRef } = transport.prototype;
  transport.prototype._resetRef = function () {
    port = this._port;
    resetRef.call(this);
  };
  const deliverWaiting = (): void => {
    for (let next; port && (next = receiveMessageOnPort(port));)
      (port as unknown as EventTarget).dispatchEvent(new MessageEvent('message', { data: next.message }));
  };
  const { install } = support;
  support.install = (options) =>
    install({ ...options, retrieveSourceMap: (file) => (deliverWaiting(), options.retrieveSourceMap(file)) });
}
