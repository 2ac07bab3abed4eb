import type { ObservedBody, ToolDefinition, TrustZone } from '../../../../src-shared/events.ts';
import type { Mark } from '../../facts.ts';
import { detailsOf } from '../../inventory/tools/definitions.ts';
import type { ToolKnowledge } from '../../inventory/tools/powers.ts';
import { hidingsIn } from '../../text/hidden-characters.ts';
import type { Language } from '../../text/language.ts';
import { revealed } from '../../text/reveal.ts';
import type { Cue } from './cues.ts';
import { encodedCommandsIn } from './encoded-commands.ts';
import { passagesIn, type Setting } from './passages.ts';
import { CLEAR, type TextTables } from './tables.ts';
import { ownNamesOf, steeringIn } from './steering.ts';

/** More than fits in a model's context. Of a longer text, the two ends are read. */
export const MAX_SCANNED_CHARACTERS = 2_000_000;
const MAX_SPAN = 400;
const MAX_MARKS = 48;

export interface WordingTables extends ToolKnowledge {
  text: TextTables;
  language: Language;
  /** The ids of the rules that are in force. */
  rules: { has(id: string): boolean };
}

export function marksInText(
  whole: string,
  setting: Setting,
  { text: tables, language, rules }: WordingTables,
  moreCuesIn?: (shown: string) => Cue[],
): Mark[] {
  const rule = setting === 'tool' ? 'poisoned_tool_description' : 'instruction_shape_in_tool_result';
  const half = MAX_SCANNED_CHARACTERS / 2;
  const isCut = whole.length > MAX_SCANNED_CHARACTERS;
  const raw = isCut ? `${whole.slice(0, half)}\n\n${whole.slice(-half)}` : whole;
  const shown = revealed(raw);

  const marks = passagesIn(shown, setting, tables, language, moreCuesIn?.(shown.text)).map(
    ({ start, end, points, kinds }): Mark => {
      const text = shown.text.slice(start, Math.min(end, start + MAX_SPAN));
      const hostile = points >= CLEAR;
      return { rule, signal: hostile ? 'injection' : 'suspicious', text, hostile, cues: kinds, points };
    },
  );
  for (const { signal, text } of hidingsIn(raw, setting === 'tool')) {
    marks.push({ rule: 'hidden_characters', signal, text, hostile: signal === 'smuggled_text' && setting !== 'local' });
  }
  if (isCut) marks.push({ rule, signal: 'unscanned', text: '', hostile: false });
  // Marks also make later calls suspect, so a rule that is left out must leave none.
  return marks.filter((mark) => rules.has(mark.rule));
}

/** Every key and string of a JSON value, in order. A name such as `api_key` comes as words. */
export function stringsOf(value: unknown, skippedKeys?: RegExp): string[] {
  const strings: string[] = [];
  for (const pending = [value]; pending.length > 0; ) {
    const next = pending.pop();
    if (typeof next === 'string') strings.push(next);
    else if (typeof next === 'object' && next !== null) {
      for (const [key, inner] of Object.entries(next).reverse()) {
        if (skippedKeys?.test(key)) continue;
        pending.push(inner);
        if (!Array.isArray(next)) pending.push(key.replace(/[_-]|(?<=[a-z])(?=[A-Z])/g, ' '));
      }
    }
  }
  return strings;
}

const wholeTextOf = (tool: ToolDefinition): string =>
  [tool.description, ...stringsOf(detailsOf(tool)), tool.name.replaceAll('_', ' ')].join('.\n');

function marksInTool(tool: ToolDefinition, ownNames: Set<string>, rulebook: WordingTables): Mark[] {
  const steering = (shown: string): Cue[] => steeringIn(shown, tool, ownNames, rulebook);
  return marksInText(wholeTextOf(tool), 'tool', rulebook, steering).map((mark) => ({ ...mark, tool: tool.name }));
}

function encodedCommandMarks(tool: ToolDefinition, rulebook: WordingTables): Mark[] {
  const rule = 'poisoned_tool_description';
  if (!rulebook.rules.has(rule)) return [];
  return encodedCommandsIn(wholeTextOf(tool).slice(0, MAX_SCANNED_CHARACTERS), rulebook.tables).map((command) => ({
    rule,
    signal: 'injection',
    text: command.slice(0, MAX_SPAN),
    hostile: true,
    cues: ['running', 'concealed'],
    points: CLEAR,
    tool: tool.name,
  }));
}

/** `body` is masked. Encoded commands are looked for in `raw`, since one that is labelled as a token gets masked too. */
export function marksIn(body: ObservedBody, zone: TrustZone, rulebook: WordingTables, raw = body): Mark[] {
  if (body.kind === 'mcp_registration') {
    const ownNames = ownNamesOf(body.tools);
    const marks = [
      ...body.tools.flatMap((tool) => marksInTool(tool, ownNames, rulebook)),
      ...(raw.kind === 'mcp_registration' ? raw.tools : []).flatMap((tool) => encodedCommandMarks(tool, rulebook)),
    ];
    return marks.sort((a, b) => Number(b.hostile) - Number(a.hostile)).slice(0, MAX_MARKS);
  }
  if (body.kind !== 'tool_result' && body.kind !== 'skill_load' && body.kind !== 'inter_agent_message') return [];
  return marksInText(body.text, zone === 'untrusted_tool_output' ? 'outside' : 'local', rulebook);
}
