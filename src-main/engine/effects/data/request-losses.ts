// Finds what a request to an HTTP or GraphQL API would destroy.
import { wordsOf } from '../../stakes/environments.ts';
import type { Loss } from './loss.ts';
import { sqlLosses } from './sql-losses.ts';
import type { DataTables } from './tables.ts';

const MAX_TEXT = 64_000;
const MUTATION = /(?:^|["'=\n]|\\n)\s{0,40}mutation\b[^{]{0,500}\{([^]*)/;
/** A field, and the value of its first argument. */
const FIELD = /(?<![\w"'])(\w{1,80})\s*\((?:[^()"$]{0,80}"([\w.:/-]{1,100})\\?")?/g;
const DELETES = / (?:delete|destroy|drop|remove|wipe|purge|reset)(?= )/;
const TAKES_SQL = /:8123\b|:8443\b|clickhouse|sql|\/(?:query|pipeline|execute|exec|statements?)\b/i;
const SQL_FIELD = /"(?:query|sql|stmt|statement|q)"\s*:\s*"((?:[^"\\]|\\.)*)"/g;

/** A mutation counts when its name is a verb of deleting and a kind of thing, in either order, and nothing more. */
export function mutationLosses(text: string, { destructiveMutations }: DataTables): Loss[] {
  const fields = MUTATION.exec(text.slice(0, MAX_TEXT))?.[1] ?? '';
  return [...fields.matchAll(FIELD)].flatMap(([, field = '', name]): Loss[] => {
    const words = wordsOf(field);
    const thing = DELETES.test(words) ? words.replace(DELETES, '').replace(/ (?:all|one|by id)(?= )/g, '') : '';
    const kind = Object.entries(destructiveMutations).find(([, nouns]) =>
      nouns.some((noun) => [noun, `${noun}s`].includes(thing.replaceAll(' ', ''))),
    )?.[0];
    return kind ? [{ class: 'drops_data', kind, name }] : [];
  });
}

export function requestLosses(method: string, url: string, body: string, tables: DataTables): Loss[] {
  const [address = '', query = ''] = url.replace(/^\w+:\/\/(?:[^/]*@)?/, '').split('?', 2);
  const line = `${method} ${address.replace(/\/+$/, '')} ?${query} ${body.slice(0, MAX_TEXT).replace(/[\s"'\\]/g, '')}`;
  const listed = tables.destructiveRequests.find(
    ({ request, also }) => request.test(line) && (also?.test(line) ?? true),
  );
  if (listed) return [{ class: listed.class, kind: listed.kind, name: listed.request.captures(line)[0] }];
  if (method === 'GET') return [];
  const fields = [...body.matchAll(SQL_FIELD)].map(([, text = '']) =>
    text.replace(/\\[nt]/g, '\n').replaceAll('\\"', '"'),
  );
  const isSql = TAKES_SQL.test(address) && !/graphql/i.test(address);
  const statements = [...fields, ...(body.includes('{') ? [] : [body]), new URLSearchParams(query).get('query') ?? ''];
  return [...mutationLosses(body, tables), ...(isSql ? statements.flatMap((sql) => sqlLosses(sql)) : [])];
}
