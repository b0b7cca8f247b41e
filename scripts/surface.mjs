// Writes the package's entry point, its types and its JSON Schemas from the table of operations.
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { compile } from 'json-schema-to-typescript';
import { root } from './commands.mjs';

/** @typedef {{ title: string, description?: string, $defs?: object, properties?: object, required?: string[] }} Schema */
/** @typedef {{ name: string, input: Schema, output: Schema }} Operation */

const HAND_WRITTEN_TYPES = `
/** What every function takes besides its own input. */
export interface CallOptions {
  /** The folder to work in. The default is the current one. */
  cwd?: string;
  /** Cancels the call. A run that has started still resolves, as interrupted. */
  signal?: AbortSignal;
}

/** A wrong call or set-up. A red test is never one: it is a result. */
export class TruegreenError extends Error {
  private constructor();
  readonly code: string;
  /** The next step. */
  readonly help: string;
  readonly location?: Location;
}
`;

/**
 * A reserved word cannot be imported by its name.
 * @type {(operation: string) => string}
 */
const functionName = (operation) => ({ export: 'exportRun', case: 'cases' })[operation] ?? operation;

/** @type {(file: string, text: string) => void} */
function write(file, text) {
  fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
  fs.writeFileSync(path.join(root, file), text);
}

/** @param {{ operations: Operation[], problem: Schema, config: Schema, accepted: Schema, requirements: Schema, case: Schema }} table */
export async function writeSurface({ operations, problem, config, accepted, requirements, ...rest }) {
  const { $schema, $defs, ...error } = problem;
  const properties = { schema: { const: 'truegreen.error/1' }, error };
  const schemas = {
    config,
    accepted,
    requirements,
    'case-file': rest.case,
    serve: {
      $schema,
      title: 'ServeDocument',
      type: 'object',
      properties: {
        schema: { const: 'truegreen.serve/1' },
        running: { type: 'boolean' },
        url: { description: "MCP's. Null where no server runs.", type: ['string', 'null'] },
        panel: { type: 'string' },
        api: { type: 'string' },
        pid: { type: 'integer' },
        projects: { type: 'array', items: { type: 'object', required: ['name', 'folder', 'root'] } },
        token: { description: 'Null where it is the one in TRUEGREEN_TOKEN.', type: ['string', 'null'] },
      },
      required: ['schema', 'running', 'url', 'token'],
    },
    error: { $schema, title: 'ErrorDocument', type: 'object', properties, required: ['schema', 'error'], $defs },
    ...Object.fromEntries(
      operations.flatMap(({ name, input, output }) => [
        [`${name}.input`, input],
        [name, output],
      ]),
    ),
  };
  fs.rmSync(path.join(root, 'schemas'), { recursive: true, force: true });
  for (const [name, schema] of Object.entries(schemas)) write(`schemas/${name}.json`, `${JSON.stringify(schema)}\n`);

  const functions = operations.map(({ name }) => `exports.${functionName(name)} = api.operation('${name}');\n`);
  write(
    'dist/index.js',
    `'use strict';\nconst api = require('./api');\nexports.TruegreenError = api.TruegreenError;\n${functions.join('')}`,
  );
  write('index.d.ts', (await types(operations)) + HAND_WRITTEN_TYPES + operations.map(signature).join(''));
}

/** @type {(operation: Operation) => string} */
function signature({ name, input, output }) {
  const own = input.properties ? `${input.title} & ` : '';
  const mark = input.required ? '' : '?';
  return `\n/** ${input.description} */\nexport function ${functionName(name)}(input${mark}: ${own}CallOptions): Promise<${output.title}>;\n`;
}

/** @type {(operations: Operation[]) => Promise<string>} */
async function types(operations) {
  const [all, named] = [{}, {}];
  for (const { $defs, $schema: _, ...schema } of operations.flatMap(({ input, output }) => [input, output])) {
    const clash = Object.keys($defs ?? {}).find(
      (name) => name in named && !isDeepStrictEqual(named[name], $defs[name]),
    );
    if (clash) throw new Error(`Two types are named ${clash}. Give one another name with \`#[schemars(rename)]\`.`);
    Object.assign(named, $defs);
    Object.assign(all, $defs, schema.properties && { [schema.title]: schema });
  }
  // The generator makes a new type of a reference that has anything beside it, unless it is wrapped.
  const wrapReferences = (_, value) =>
    value?.$ref && Object.keys(value).length > 1
      ? { description: value.description, allOf: [{ $ref: value.$ref }] }
      : value;
  const $defs = JSON.parse(JSON.stringify(all), wrapReferences);
  const everything = { $defs, anyOf: Object.keys($defs).map((name) => ({ $ref: `#/$defs/${name}` })) };
  const options = { additionalProperties: false, bannerComment: '', style: { singleQuote: true, printWidth: 120 } };
  const text = await compile(everything, 'Everything', options);
  return `// Generated from the table of operations.\n\n${text.replace(/export type Everything =[^;]*;\n/, '')}`;
}
