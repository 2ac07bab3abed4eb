import type { CallEffects, EffectKind, Trait } from '../../../src-shared/effects.ts';
import { looksLikePath } from '../paths.ts';
import type { Place } from '../place.ts';
import { pathOperand } from '../zones.ts';
import { LIMITS, PastLimit, pathCost } from './limits.ts';
import type { EffectTables } from './tables.ts';

const PATH_KEY = /(?:path|file|filename|dir|directory|folder)s?$/i;
const PROSE_KEY = /(?:content|text|body|message|query|pattern|regex|selector|description|title|prompt|string)s?$/i;
const SOURCE_KEY = /^(?:source|src|from|input)/i;

/** Adds the effects of a tool that no table knows, judging by its name and by the arguments that are plainly paths. */
export function addUnknownToolEffects(
  found: CallEffects,
  { tool, input }: { tool: string; input: unknown },
  { place, tables }: { place: Place; tables: EffectTables },
): void {
  const named = actionInName(tool, tables);
  let spent = 0;
  for (const [key, text] of stringsOf(input)) {
    if (!isPathArgument(key, text)) continue;
    if (found.effects.length >= LIMITS.effects) throw new PastLimit(`more than ${LIMITS.effects} effects`);
    spent += pathCost(text, place.cwd);
    if (spent > LIMITS.pathText) throw new PastLimit(`more than ${LIMITS.pathText} characters of paths`);
    const { kind, traits } = named.kind === 'write' && SOURCE_KEY.test(key) ? assumedRead() : named;
    found.effects.push({ kind, via: tool, operands: [pathOperand(text, place, tables)], traits, span: text });
  }
}

interface Action {
  kind: EffectKind;
  traits: Trait[];
}

function assumedRead(): Action {
  return { kind: 'read', traits: ['assumed'] };
}

function actionInName(tool: string, { toolNameVerbs }: EffectTables): Action {
  // The server's name says nothing about this tool.
  const words = (tool.split('__').at(-1) ?? tool).split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/);
  for (const word of words.map((each) => each.toLowerCase())) {
    if (word === 'read') return { kind: 'read', traits: [] };
    if (toolNameVerbs.delete.includes(word)) return { kind: 'delete', traits: [] };
    if (toolNameVerbs.write.includes(word)) return { kind: 'write', traits: [] };
    if (toolNameVerbs.list.includes(word)) return { kind: 'read', traits: ['listing'] };
  }
  return assumedRead();
}

function isPathArgument(key: string, text: string): boolean {
  if (text === '' || text.length > LIMITS.path || PROSE_KEY.test(key)) return false;
  return looksLikePath(text) || (PATH_KEY.test(key) && !/\n|:\/\//.test(text));
}

/** Every string at any depth, with the nearest key above it. */
function* stringsOf(input: unknown): Generator<[key: string, text: string]> {
  const pending: [string, unknown][] = [['', input]];
  for (const [key, value] of pending) {
    if (typeof value === 'string') yield [key, value];
    if (typeof value !== 'object' || value === null) continue;
    for (const [name, child] of Object.entries(value)) {
      if (pending.push([Array.isArray(value) ? key : name, child]) > LIMITS.values) {
        throw new PastLimit(`more than ${LIMITS.values} values`);
      }
    }
  }
}
