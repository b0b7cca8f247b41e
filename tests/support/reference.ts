// A JSON Schema's keys as the rows of a Markdown table.

function resolve(schema, root) {
  const { $ref, anyOf, ...own } = schema;
  const given = anyOf?.filter(({ type }) => type !== 'null');
  const inner = $ref ? root.$defs[$ref.split('/').pop()] : given?.length === 1 ? given[0] : undefined;
  return inner ? { ...resolve(inner, root), ...own } : schema;
}

function takes(schema, root) {
  const { anyOf, oneOf, type, items, ...rest } = resolve(schema, root);
  if ('const' in rest) return [`\`${rest.const}\``];
  if (rest.enum) return rest.enum.filter((word) => word !== null).map((word) => `\`${word}\``);
  if (anyOf ?? oneOf) return [...new Set((anyOf ?? oneOf).flatMap((choice) => takes(choice, root)))];
  const names = { string: 'text', integer: 'number', boolean: 'true or false', object: 'keys', null: [] };
  if (items) return [`list of ${takes(items, root).join(', ')}`];
  return [type ?? 'anything'].flat().flatMap((name) => names[name] ?? name);
}

/** `seen` has where each named shape was first listed, so that it stands once. */
function rows(key, given, root, seen) {
  const schema = resolve(given, root);
  const meaning = (schema.description ?? '').replaceAll('\n', ' ').replaceAll('|', '\\|');
  const isGroup = (it) => typeof it === 'object' && resolve(it, root).properties;
  if (isGroup(schema.items)) return rows(`${key}[]`, { ...schema.items, description: meaning }, root, seen);
  const entry = schema.properties ? undefined : schema.additionalProperties;
  if (typeof entry === 'object') return rows(`${key}.NAME`, { ...entry, description: meaning }, root, seen);
  if (!schema.properties) return [[key, takes(schema, root).join(', '), meaning]];
  if (seen.has(schema.properties)) return [[key, `as \`${seen.get(schema.properties)}\``, meaning]];
  seen.set(schema.properties, key);
  const own = key && meaning ? [[key, '', meaning]] : [];
  const inner = Object.entries(schema.properties).map(([name, it]) => [key ? `${key}.${name}` : name, it]);
  return [...own, ...inner.flatMap(([name, it]) => rows(name, it, root, seen))];
}

export const keysOf = (schema) => rows('', schema, schema, new Map());
