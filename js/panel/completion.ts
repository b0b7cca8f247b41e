// Completes a case's keys and values, by following its JSON Schema down to the cursor.
import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';

export interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  description?: string;
  doNotSuggest?: boolean;
  const?: string;
  enum?: unknown[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | false;
  items?: Schema;
  anyOf?: Schema[];
  allOf?: { if?: Schema; then?: Schema }[];
}

/** A map around the cursor: its keys with their values, and the key that the cursor stands under. */
interface Level {
  keys: Map<string, string>;
  under?: string;
}

const KEY = /^([ ]*(?:- +)*)([\w-]+):(?: +(.*))?$/;
const bare = (text = ''): string => text.replace(/ #.*|['"]/g, '').trim();

/** Outermost first. It goes by indentation, since half-written YAML has no tree. */
function blockLevels(lines: string[], at: number): Level[] {
  const levels: Level[] = [];
  for (let row = at, under: string | undefined; row >= 0;) {
    const column = /^[ ]*(?:- +)*/.exec(lines[row]!)![0].length;
    const isOutside = (line: string): boolean => /^\s*[^\s#]/.test(line) && line.search(/\S/) < column;
    let [first, last] = [row, row];
    while (first > 0 && !isOutside(lines[first]!.padEnd(column + 1, first === row ? 'x' : ' '))) first--;
    while (last + 1 < lines.length && !isOutside(lines[last + 1]!)) last++;
    const own = lines
      .slice(first, last + 1)
      .flatMap((line) => [KEY.exec(line) ?? []].filter((it) => it[1]?.length === column));
    levels.unshift({ keys: new Map(own.map((it) => [it[2]!, bare(it[3])])), under });
    row = lines.findLastIndex(
      (line, index) => index <= first && index < row && (KEY.exec(line)?.[1]!.length ?? column) < column,
    );
    under = KEY.exec(lines[row] ?? '')?.[2];
  }
  return levels;
}

/** With the maps in braces that are open on the cursor's line. The last level's `under` is set where a value is due. */
function levelsAt(lines: string[], at: number, before: string): Level[] {
  const levels = blockLevels(lines, at);
  // Braces that are a list's item are that item, and no map within it.
  let isItem = /^\s*- +\{/.test(before);
  const plain = before.replace(/"[^"]*"|'[^']*'|\$\{[^}]*\}/g, bare).replace(/\$\{[^}]*\}/g, 'x');
  for (const [token, key, value] of plain.matchAll(/[{},]|([\w-]+):(?: +([\w-]+)(?= *[,}]))?/g)) {
    const level = levels.at(-1)!;
    if (token === '{' && isItem) [isItem, level.keys] = [false, new Map()];
    else if (token === '{') levels.push({ keys: new Map() });
    else if (token === '}' && levels.length > 1) levels.pop();
    else if (key === undefined) level.under = undefined;
    else level.keys.set((level.under = key), value ?? '');
  }
  return levels;
}

export function completeFrom(root: Schema): (context: CompletionContext) => CompletionResult | null {
  const resolve = (schema: Schema | undefined): Schema | undefined =>
    schema?.$ref ? root.$defs?.[schema.$ref.split('/').at(-1)!] : schema?.items ? resolve(schema.items) : schema;
  const branchOf = (schema: Schema, valueOf: (tag: string) => unknown): Schema | undefined =>
    schema.allOf?.find((it) =>
      Object.entries(it.if?.properties ?? {}).some(([tag, { const: name }]) => valueOf(tag) === name),
    )?.then;
  const asMap = (schema: Schema): Schema =>
    schema.anyOf?.find((it) => it.properties ?? it.additionalProperties) ?? schema;

  return (context) => {
    const { doc } = context.state;
    const [line, word] = [doc.lineAt(context.pos), context.matchBefore(/[\w-]*/)!];
    const before = line.text.slice(0, word.from - line.from);
    if (/(^|\s)#/.test(before) || !/(^\s*(- +)*|[:,{] +|\{)$/.test(before)) return null;
    const levels = levelsAt(doc.toJSON(), line.number - 1, before);
    let [schema, options]: [Schema | undefined, Completion[]] = [root, []];
    for (const { keys, under } of levels) {
      if (!schema) return null;
      const tagged: Schema = asMap(schema);
      const { properties = {}, additionalProperties: others } = branchOf(tagged, (tag) => keys.get(tag)) ?? tagged;
      if (under === undefined) {
        const open = Object.entries(properties).filter(([name, it]) => !it.doNotSuggest && !keys.has(name));
        options =
          word.text || context.explicit
            ? open.map(([label, it]) => ({ label, apply: `${label}: `, info: it.description, type: 'key' }))
            : [];
        continue;
      }
      schema = resolve(tagged.properties?.[under] ?? properties[under] ?? (others || undefined));
      const about = (name: string): string | undefined =>
        branchOf(tagged, () => name)?.properties?.[under]?.description;
      const words = [schema, ...(schema?.anyOf ?? [])]
        .flatMap((it) => it?.enum ?? [])
        .map(String)
        .filter(Boolean);
      options = words.map((label) => ({ label, info: about(label) }));
    }
    return { from: word.from, options, validFor: /^[\w-]+$/ };
  };
}
