// The REST routes, from the OpenAPI document.
import { type Child, fold, h, prose } from '../report/dom';
import { get } from './api';
import { heading } from './widgets';

interface Schema {
  $ref?: string;
  type?: string | string[];
  enum?: unknown[];
  description?: string;
  required?: string[];
  properties?: Record<string, Schema>;
  anyOf?: Schema[];
  items?: Schema;
}

type Content = { content: Record<string, { schema: Schema }> };

interface Route {
  summary: string;
  parameters: { name: string; in: string; description: string }[];
  requestBody?: Content;
  responses: { 200: Content };
}

interface Api {
  info: { description: string };
  paths: Record<string, Record<string, Route>>;
  components: { schemas: Record<string, Schema> };
}

const nameOf = ({ $ref }: Schema): string | undefined => $ref?.split('/').at(-1);

function typeOf(schema: Schema): string {
  const kinds = schema.anyOf?.map(typeOf) ?? schema.enum ?? [schema.type ?? []].flat();
  return (
    nameOf(schema) ??
    (schema.items ? `${typeOf(schema.items)}[]` : kinds.filter((it) => it && it !== 'null').join(' | '))
  );
}

const table = (title: string, rows: [string, string, string][]): Child =>
  rows.length > 0 &&
  h(
    'div',
    h('p.label', title),
    h(
      'dl.fields',
      rows.map(([name, type, about]) => [h('dt', h('code', name)), h('dd.file', type), h('dd', prose(about))]),
    ),
  );

export async function reference(): Promise<HTMLElement> {
  const { info, paths, components } = await get<Api>('/openapi.json');
  const fields = (title: string, body: Content | undefined): Child => {
    const [[kind, { schema }] = ['', { schema: {} }]] = Object.entries(body?.content ?? {});
    const { properties = {}, required = [] } = components.schemas[nameOf(schema) ?? ''] ?? {};
    const mark = (name: string): string => (title === 'Body' && required.includes(name) ? ', required' : '');
    return table(
      `${title}: ${kind}`,
      Object.entries(properties).map(([name, it]) => [name, typeOf(it) + mark(name), it.description ?? '']),
    );
  };
  const row = (path: string, method: string, route: Route): Child => {
    const example = `curl ${method === 'post' ? "-d '{}' " : ''}-H "Authorization: Bearer $TOKEN" ${location.origin}${path.replace('{run}', 'last')}`;
    const summary = [
      h(`span.badge.${method === 'get' ? 'drift' : 'passed'}`, method.toUpperCase()),
      h('span.name', h('b.path', path), h('span.gap', prose(route.summary))),
    ];
    return fold('row', summary, () => [
      h('pre', example),
      table(
        'Parameters',
        route.parameters.map((it) => [it.name, it.in, it.description]),
      ),
      fields('Body', route.requestBody),
      fields('Answer', route.responses[200]),
    ]);
  };
  const rows = Object.entries(paths).map(([path, methods]) =>
    Object.entries(methods).map(([method, route]) => row(path, method, route)),
  );
  return h(
    'section',
    heading('REST', prose(`${info.description} The OpenAPI document is \`/openapi.json\`.`)),
    h('div.card.list', rows),
  );
}
