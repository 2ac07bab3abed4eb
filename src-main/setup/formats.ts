import path from 'node:path';
import { isDeepStrictEqual, parseEnv } from 'node:util';
import { parse as parseForPatch, patch as patchToml } from '@decimalturn/toml-patch';
import { parse as parseToml, stringify as stringifyToml } from 'smol-toml';
import { isScalar, parseDocument, parse as parseYaml } from 'yaml';
import { UserError } from '../../src-shared/errors.ts';
import { isObject, objectOf } from '../agents/json.ts';
import type { Keys } from '../agents/wiring.ts';
import { parseJsonc, setInJsonc } from './json-format.ts';
import { valueAt, withValue } from './values.ts';

interface Format {
  name: string;
  parse(text: string): unknown;
  /** An undefined value is removed. */
  set(text: string, keys: Keys, value: unknown, eol: string): string;
}

const BOM = '\ufeff';
const ended = (text: string, eol: string): string => (text === '' || text.endsWith('\n') ? text : text + eol);

const json: Format = { name: 'JSON', parse: parseJsonc, set: setInJsonc };

const toml: Format = {
  name: 'TOML',
  parse: (text) => parseToml(text, { integersAsBigInt: 'asNeeded' }),
  set(text, keys, value, eol) {
    const values: unknown = parseForPatch(text);
    const isNewTable = keys.length > 1 && valueAt(values, keys.slice(0, -1)) === undefined;
    // The patcher would write an inline table, which nobody could add a section to later.
    if (isNewTable && !new RegExp(`^\\s*${RegExp.escape(`${keys[0]}`)}\\s*=\\s*\\{`, 'm').test(text)) {
      const table = ended(stringifyToml(withValue({}, keys, value)), '\n').replaceAll('\n', eol);
      return text === '' ? table : ended(text, eol) + eol + table;
    }
    if (keys.length === 1 && value !== undefined && valueAt(values, keys) === undefined) {
      return ended(stringifyToml(withValue({}, keys, value)), '\n').replaceAll('\n', eol) + text;
    }
    return patchToml(text, withValue(values, keys, value));
  },
};

const yaml: Format = {
  name: 'YAML',
  parse: (text): unknown => parseYaml(text) ?? {},
  set(text, keys, value, eol) {
    const document = parseDocument(text.replaceAll('\r\n', '\n'));
    const section = document.get(keys[0], true);
    // A section whose entries are all commented out is an empty scalar, which takes no keys.
    if (keys.length > 1 && isScalar(section) && section.value === null) {
      document.set(keys[0], Object.assign(document.createNode({}), { commentBefore: section.comment }));
    }
    if (value === undefined) document.deleteIn(keys);
    else document.setIn(keys, value);
    const indent = /^ +(?=\w)/m.exec(text)?.[0].length ?? 2;
    return document.toString({ indent, lineWidth: 0 }).replaceAll('\n', eol);
  },
};

const variables: Format = {
  name: 'a list of variables',
  parse: parseEnv,
  set(text, [name], value, eol) {
    const assignment = new RegExp(`^([ \\t]*(?:export +)?${RegExp.escape(`${name}`)} *=).*(\\r?\\n)?`, 'gm');
    if (typeof value !== 'string') return text.replace(assignment, '');
    if (text.search(assignment) < 0) return `${ended(text, eol)}${name}=${value}${eol}`;
    return text.replace(assignment, (_, lead: string, end = '') => `${lead}${value}${end}`);
  },
};

const BY_ENDING: Record<string, Format> = { toml, yaml, env: variables };
const formatOf = (file: string): Format => BY_ENDING[path.basename(file).split('.').at(-1) ?? ''] ?? json;
const bomOf = (text: string): string => (text.startsWith(BOM) ? BOM : '');

/** Parsers differ in the prototypes of their objects. */
export const isSame = (one: unknown, other: unknown): boolean =>
  isDeepStrictEqual(structuredClone(one), structuredClone(other));

export function parseSettings(file: string, text: string): unknown {
  const format = formatOf(file);
  let values: unknown;
  try {
    values = format.parse(text.slice(bomOf(text).length));
  } catch (error) {
    // The parser's message quotes the text, which can hold a key.
    const { line } = objectOf(error);
    throw new UserError(`${file}${typeof line === 'number' ? `:${line}` : ''}: not valid ${format.name}`);
  }
  if (!isObject(values)) throw new UserError(`${file}: expected named settings at the top`);
  return values;
}

/** Sets or removes one value, and checks that nothing else changed. */
export function editSettings(file: string, text: string, keys: Keys, value: unknown): string {
  const expected = withValue(parseSettings(file, text), keys, value);
  const [bom, eol] = [bomOf(text), text.includes('\r\n') ? '\r\n' : '\n'];
  const refusal = new UserError(`${file}: cannot change ${keys.join('.')} without harming what is there`);
  try {
    const edited = bom + formatOf(file).set(text.slice(bom.length), keys, value, eol);
    if (isSame(withoutEmpty(parseSettings(file, edited)), withoutEmpty(expected))) return edited;
  } catch {
    throw refusal;
  }
  throw refusal;
}

/** TOML has no trace of a table whose last section is gone. */
function withoutEmpty(value: unknown): unknown {
  if (!isObject(value) || value instanceof Date) return value;
  const entries = Object.entries(value).map(([key, inner]) => [key, withoutEmpty(inner)] as const);
  return Object.fromEntries(entries.filter(([, inner]) => !isSame(inner, {})));
}
