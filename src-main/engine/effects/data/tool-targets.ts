// Finds the database that an ORM, a migration tool or a script would open.
import { posix } from 'node:path';
import type { TargetName } from '../../stakes/environments.ts';
import { bareAddress } from '../../stakes/world/config-files.ts';
import { parseClientArguments, valuesOfFlags } from '../shell/client-table.ts';
import { type Scope, subshell } from '../shell/scope.ts';
import { type Chosen, type ClientTarget, targetOf } from '../shell/targets.ts';
import { type Argument, partOf } from '../shell/text.ts';
import { knownTextOf } from './known-files.ts';
import { type DatabaseTool, phraseAmong } from './tables.ts';

const MAX_TEXT = 64_000;
const MAX_ADDRESSES = 8;
const COMMENT_LINE = /^[ \t]*(?:#|;|\/\/).*/gm;
const ADDRESS =
  /(?<![\w+:])(?:jdbc:)?[a-z][\w+]{1,30}:\/\/[^\s"'`]*|(?<=")[^"\n]{0,200}\b(?:server|data source|host)=[^"\n]{1,300}/gi;
const HOST =
  /\bhost(?:name)?["']?\s*(?:=>|[:=])\s*["']?(localhost|[a-z\d-]+(?:\.[a-z\d-]+)+)(?=["'\s])(?<!\.env\.\S*)/gi;
const VARIABLE = /env\w*(?:\.get)?\W{1,3}([A-Z][A-Z\d_]{0,60}(?:URL|URI|DSN|HOST|CONNECTION_STRING))\b/gi;
const OF_A_DATABASE = /DB|DATABASE|PG|SQL|POSTGRES|MONGO|REDIS|ELASTIC|DSN|^ES_|DIRECT/i;
const LOCAL_ENGINE =
  /sqlite|duckdb|pglite|:memory:|mongomock|fakeredis|memory-?server|(?:redis|mongoclient|createclient)\(\)/i;
/** In a file with a section for each environment, the section that is used unless the command chooses another. */
const DEVELOPMENT_SECTION = /\bdevelopment["'\]]?\s*[:{\]]([^]*?)(?=\b(?:test|staging|production)["'\]]?\s*[:{\]]|$)/i;

const isDatabaseAddress = (text: string): boolean =>
  !/^(?:http|ws|ssh|smtp|amqp|grpc)/.test(bareAddress(text)?.protocol ?? 'http');

/** The databases that code or a configuration names, by address, host or variable. */
function databasesIn(whole: string, source: string, scope: Scope): Chosen[] {
  const text = whole.slice(0, MAX_TEXT).replace(COMMENT_LINE, '');
  const groups = (pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, group = '']) => group);
  const variables = groups(VARIABLE).filter((name) => OF_A_DATABASE.test(name));
  const set = variables.flatMap((name) => scope.variables.get(name)?.[0]?.text ?? []);
  const written = [...(text.match(ADDRESS) ?? []).filter(isDatabaseAddress), ...groups(HOST)];
  const known = variables.map((name) => `$${name}`);
  // An address beside a variable is mostly its default, so a variable that the command sets wins.
  const all = set.length > 0 ? set : [...known, ...written];
  const addresses = all.length === 0 && LOCAL_ENGINE.test(text) ? ['localhost'] : all;
  return addresses.slice(0, MAX_ADDRESSES).map((address) => ({ part: 'host', text: address, source }));
}

function databasesInConfig(files: string[], hasMode: boolean, scope: Scope): Chosen[] {
  for (const file of files) {
    const name = posix.basename(file);
    const shown = file.startsWith('*/') ? scope.walk.session?.shownPathEndingIn(`/${name}`) : undefined;
    const whole = knownTextOf(shown ?? file.replace('*/', ''), scope)?.slice(0, MAX_TEXT) ?? '';
    const section = DEVELOPMENT_SECTION.exec(whole)?.[1];
    if (hasMode && (section !== undefined || /dev/i.test(name))) return [];
    // A project's settings also name its cache, which no migration touches.
    const found = databasesIn(section ?? whole, `${name} names`, scope).filter(({ text }) => !/redis/i.test(text));
    if (found.length > 0) return found;
  }
  return [];
}

/** `code` is the script that is run, if the program is an interpreter. */
export function targetOfTool(via: string, tool: DatabaseTool, args: Argument[], outer: Scope, code = ''): ClientTarget {
  const scope = subshell(outer);
  const source = 'the command names';
  // Rake and others take variables among their arguments.
  for (const word of args) {
    const [, name, value = ''] = /^([A-Z_]+)=(.*)$/s.exec(word.text) ?? [];
    if (name) scope.variables.set(name, [partOf(word, value)]);
  }
  const parsed = parseClientArguments(tool, args);
  const given = args
    .map(({ text }) => text.replace(/^-[\w.-]+=/, ''))
    .filter((text) => isDatabaseAddress(text) || /^\$\{?\w*(?:URL|URI|DSN)\}?$|^(?:\w+=\S+ )*host=\S/.test(text))
    .map((text): Chosen => ({ part: 'host', text, source }));
  const configs = valuesOfFlags(parsed, tool.config_flags).map(({ text }) => text);
  const inCode = databasesIn(code, 'the script names', scope);
  const { flags = [], variables = [], own_variables = [] } = tool.target.profile ?? {};
  const modes = [
    ...valuesOfFlags(parsed, flags),
    ...[...variables, ...own_variables].flatMap((name) => scope.variables.get(name) ?? []),
  ];
  const hasMode = modes.some(({ text }) => !/^dev/i.test(text));
  const inConfig = databasesInConfig(configs.length > 0 ? configs : tool.configs, hasMode, scope);
  const target = targetOf(via, tool, parsed, scope, { first: given.length > 0 ? given : inCode, configured: inConfig });

  const hosting = phraseAmong(tool.hosted, args);
  const commands = [...tool.destroys, ...tool.runs_sql].flat();
  const operands = hosting
    ? parsed.operands.map(({ text }) => text).filter((text) => /^[\w.-]+$/.test(text) && !commands.includes(text))
    : [];
  const named = [...configs.map((file) => posix.basename(file)), ...operands].map(
    (name): TargetName => ({ name, of: 'part', source }),
  );
  // What such a tool calls "development" is a developer's own database, and not a whole cluster that others use.
  const own = (hosting ? target.names.filter((name) => name.source === source) : target.names).map(
    (name): TargetName =>
      name.of === 'system' && !outer.machine?.names.includes(name) ? { ...name, of: 'part' } : name,
  );
  return {
    ...target,
    names: [...own, ...named],
    isForDevelopment: true,
    ...(hosting && {
      localBecause: undefined,
      mattersBecause: `${[via, ...hosting].join(' ')} works on a hosted database`,
    }),
  };
}
