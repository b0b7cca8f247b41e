// What we use of the official SDK. The build bundles it here, since its packages are twenty times that size.
export { toNodeHandler } from '@modelcontextprotocol/node';
export type * from '@modelcontextprotocol/server';
export {
  createMcpHandler,
  isLegacyRequest,
  parseJSONRPCMessage,
  ProtocolError,
  ProtocolErrorCode,
  ResourceNotFoundError,
  Server,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
export { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
