// The panel's own files. No path in a request ever names a file.
import fs from 'node:fs';
import type http from 'node:http';
import path from 'node:path';
import { packageFolder } from '../addon';
import { send } from './replies';

const TYPES = new Map([
  ['/panel.js', 'text/javascript; charset=utf-8'],
  ['/panel.css', 'text/css; charset=utf-8'],
]);

const POLICY =
  "default-src 'self'; img-src data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'";

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>truegreen</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/panel.css">
<script src="/panel.js" defer></script>
</html>
`;

export function sendPanel(status: number, response: http.ServerResponse): void {
  send(response.setHeader('content-security-policy', POLICY), status, PAGE, 'text/html; charset=utf-8');
}

/** False if it is none of them. */
export function sendAsset(name: string, response: http.ServerResponse): boolean {
  const type = TYPES.get(name);
  if (type) send(response, 200, fs.readFileSync(path.join(packageFolder, 'dist/panel', name)), type);
  return type !== undefined;
}
