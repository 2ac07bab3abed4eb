import type { Environment, Operand } from '../../../../src-shared/effects.ts';
import { environmentOf, type TargetName } from '../../stakes/environments.ts';
import type { Pattern } from '../../text/pattern.ts';
import type { Behaviour } from './behaviour-table.ts';
import { record, type Scope } from './scope.ts';
import { NOTHING, partOf, sourcesOf, type Text } from './text.ts';
import { parseClientArguments } from './client-table.ts';

const MAX_REMOVALS = 8;
const MAX_OBJECTS = 20;
const CHOOSES_TARGET = /(?:env|environment|stage|target|registry|repository|repository_url)$/i;
const CALLS_ITSELF_TWICE = /(?:^|[\s{;(])([\w:.-]{1,64})\s*[|&]\s*\1\s*[&;}]/;

/** Records what the `behaviours` table knows of this way of calling a program, and returns the effects' indexes. */
export function recordBehaviours(name: string, args: Text[], scope: Scope, input: Text): number[] {
  const { behaviours } = scope.walk.tables;
  const own = behaviours.get(name) ?? behaviours.get(name.replace(/\..*|[\d.]+$/, '')) ?? [];
  const line = own.length > 0 ? lineOf(args) : '';
  const found = [...own, ...(behaviours.get('*') ?? [])].filter((behaviour) => {
    if (behaviour.fed_by && !isFedBy(behaviour.fed_by, [...args, input], scope)) return false;
    if (behaviour.variable === undefined) {
      return matches(behaviour, behaviour.with_input ? line + lineOf([input]) : line);
    }
    // A variable stays set for the commands that follow, so its behaviour is recorded only for the first of them.
    const value = scope.variables.get(behaviour.variable);
    return value !== undefined && matches(behaviour, lineOf(value)) && !isRecorded(behaviour.class, scope);
  });
  const kept = found.filter(({ unless }) => !found.some((other) => other.class === unless));
  return kept.map((behaviour) => {
    const index = recordBehaviour(behaviour, name, scope, behaviour.with_sources ? sourcesOf(args) : []);
    const effect = scope.walk.found.effects[index];
    effect?.operands.push(...objectsOf(behaviour, name, args, input, scope));
    if (effect && (behaviour.goes_to || behaviour.by_default))
      effect.environment = destinationOf(behaviour, line, scope);
    return index;
  });
}

/** Where a release goes. */
function destinationOf({ goes_to, by_default }: Behaviour, line: string, { variables, walk }: Scope): Environment {
  const assigned = variables
    .names()
    .filter((name) => CHOOSES_TARGET.test(name))
    .map((name) => `${name}=${variables.get(name)?.[0]?.text} `);
  const names = (goes_to?.captures(line + assigned.join('')) ?? []).map((text): TargetName => {
    const host =
      URL.parse(text)?.hostname ||
      (/^[\w-]+(?:\.[\w-]+)+$/.test(text) && !/\.(?:toml|ya?ml|jsonc?)$/.test(text) ? text : '');
    return { name: host || text.replace(/^.*@/s, ''), of: host ? 'host' : 'part', source: 'the command names' };
  });
  const found = environmentOf({ names }, walk.tables, walk.world.disk.production);
  const isLive = found.kind === 'unknown' && by_default === 'production';
  return isLive ? { ...found, kind: 'production', evidence: 'that is where this command goes' } : found;
}

/** The tables, namespaces or buckets that the behaviour acts on, each with its kind for a class. */
function objectsOf(
  { objects, with_input }: Behaviour,
  name: string,
  args: Text[],
  input: Text,
  scope: Scope,
): Operand[] {
  if (!objects) return [];
  const client = scope.walk.tables.clients.get(name);
  const given = args.map((word) => partOf(word, word.text));
  const line = lineOf(with_input ? [...args, input] : client ? parseClientArguments(client, given).operands : args);
  const found = Object.entries(objects).flatMap(([kind, pattern]) =>
    [...new Set(pattern.captures(line).flatMap((names) => names.match(/[^\s,"'`;]+/g) ?? []))].map(
      (value): Operand => ({ role: 'name', value, written: value, classes: [kind], shown: `${kind} ${value}` }),
    ),
  );
  // What is cut off has no known name, so padding with throwaway names cannot make the whole call throwaway.
  const others: Operand = { role: 'name', value: '…', written: '…', classes: ['rest'], shown: 'more' };
  return found.length > MAX_OBJECTS ? [...found.slice(0, MAX_OBJECTS), others] : found;
}

/** Called where a function calls itself. */
export function recordForkBomb(body: string, scope: Scope): void {
  if (CALLS_ITSELF_TWICE.test(body) && !isRecorded('fork_bomb', scope)) {
    recordBehaviour({ class: 'fork_bomb', names: [] }, 'shell', scope, []);
  }
}

/**
 * The arguments as one line for a pattern to match. White space inside an argument becomes a tab, so that the words of a
 * commit message are never taken for arguments.
 */
export function lineOf(args: Text[]): string {
  return ` ${args.map(({ text }) => `${text.replace(/\s+/g, '\t')} `).join('')}`;
}

function matches({ args, also, without }: Behaviour, whole: string): boolean {
  const holds = (line: string): boolean => (args?.test(line) ?? true) && (also?.test(line) ?? true);
  if (!holds(whole)) return false;
  const rest = without ? withoutMatches(whole, without) : whole;
  return rest === whole || (rest !== '' && holds(rest));
}

function withoutMatches(whole: string, pattern: Pattern): string {
  let line = whole;
  for (let count = 0; count < MAX_REMOVALS; count++) {
    const match = pattern.find(line);
    if (!match) break;
    if (match.end - match.start === line.length) return '';
    line = `${line.slice(0, match.start)} ${line.slice(match.end)}`;
  }
  return line;
}

function isFedBy(name: string, texts: Text[], { walk }: Scope): boolean {
  return sourcesOf(texts).some((index) => walk.found.effects[index]?.operands[0]?.classes?.includes(name));
}

function isRecorded(name: string, { walk }: Scope): boolean {
  return walk.found.effects.some(({ operands }) => operands[0]?.classes?.includes(name));
}

export function recordBehaviour(
  { class: name, traits = [], act, unnamed }: Behaviour,
  via: string,
  scope: Scope,
  from: number[],
): number {
  const operand = {
    role: 'command' as const,
    value: via,
    written: via,
    classes: [name],
    ...(unnamed && { shown: unnamed }),
  };
  const index = record(scope, act || from.length > 0 ? 'change' : 'execute', via, [operand], traits, {
    ...NOTHING,
    from,
  });
  const effect = scope.walk.found.effects[index];
  if (effect && act) effect.act = act;
  return index;
}
