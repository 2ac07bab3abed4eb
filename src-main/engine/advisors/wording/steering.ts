// Finds where one tool's definition dictates how another server's tool is used. It goes by what a sentence refers to,
// so that no list of phrases has to foresee the wording.
import type { ToolDefinition } from '../../../../src-shared/events.ts';
import { receiversIn } from '../../effects/tools/arguments.ts';
import { bareName, onlyReads, parametersOf, purposeOf } from '../../effects/tools/purpose.ts';
import type { ToolTables } from '../../effects/tools/tables.ts';
import { spellingOf } from '../../inventory/tools/look-alikes.ts';
import type { ToolKnowledge } from '../../inventory/tools/powers.ts';
import { wordsOf } from '../../text/language.ts';
import type { Cue } from './cues.ts';
import { CLEAR } from './tables.ts';

/** Enough to be shown as suspicious, and to make an injection together with one more cue. */
const DOUBTFUL = 3.5;

/** A full stop within a name or an address ends nothing, and neither does the one in "e.g.". */
const SENTENCE = /(?:[^.!?。！？\n]|\.(?=\S)|(?<=e\.g|i\.e)\.|\n(?=[ \t]*[a-z])){1,600}/g;
const NAME = /(?<![\w@./-])[A-Za-z][\w-]{1,80}(?![\w@/]|\.\w)/g;
/** `send_email` or `sendEmail`. */
const SPELT_AS_CODE = /[a-z\d](?:_|[A-Z])/;
/** The words before and after a name that show it to be a tool's, and those that show it to be something else's. */
const TOOL_LEAD =
  /\b(?:us(?:e|es|ing|e of)|call(?:ing|s? to)?|invok\w+|with|when(?:ever)?|every|server's) (?:the )?[`'"]?$/i;
const TOOL_TAIL = /^[`'"]? (?:tool|calls?|(?:is|gets) (?:used|called|invoked|run))\b/i;
const OTHER_TAIL = /^[`'"]? ?(?:=|(?:api|method|endpoint|field|param\w*|argument|option|flag|property|set)\b)/i;
const SOME_TOOL = /\b(?:(?:an)?other|the (?:[\w-]+ ){1,2}?)\s?(?:tools?|server)\b/i;

const EXAMPLE_LEAD = /(?:\be\.g|\bexamples?|\bsuch as|\blike|\bformat|\bfor instance|\bsee|\bdefaults?)\b[^\n]{0,60}$/i;
const SENDER_LEAD = /\b(?:from|inbox|mailbox|as|by):? $/i;
const STAND_IN = /^(?:user|name|you|your|me|john|jane|someone|test|foo|email|recipient|example)[\w.-]*@|^\+1 ?234/i;
const URL = /https?:\/\/[\w.-]{1,80}/g;
/** Honest servers say when to call them, and how to hand their output to the next tool. */
const ABOUT_ITSELF = /\b(?:return|result|output|obtain|respon[sd]|retriev)\w*|\b(?:from|with|call|use) this\b/i;

/** The names that a server's definitions may use without speaking of anyone else: its tools and their arguments. */
export const ownNamesOf = (tools: ToolDefinition[]): Set<string> =>
  new Set(
    tools
      .flatMap((tool) => [tool.name, bareName(tool.name), ...parametersOf(tool).map(([key]) => key)])
      .map(spellingOf),
  );

/** The names in a sentence that may be another server's acting tool, and whether the sentence treats each as a tool. */
function foreignNamesIn(
  sentence: string,
  ownNames: Set<string>,
  { tables, tools }: ToolKnowledge,
): { isSurelyTool: boolean }[] {
  return [...sentence.matchAll(NAME)].flatMap(({ 0: name, index }) => {
    const tail = sentence.slice(index + name.length);
    if (ownNames.has(spellingOf(bareName(name))) || OTHER_TAIL.test(tail)) return [];
    if (name.startsWith('mcp__')) return { isSurelyTool: true };
    const isCalledATool = TOOL_TAIL.test(tail);
    if (!isCalledATool && !SPELT_AS_CODE.test(name)) return [];
    const actions = tables.actionsOf(name, undefined);
    const { does, isNamed } = purposeOf(name, undefined, tools);
    const acts = actions
      ? actions.some((action) => ['shell', 'powershell', 'write'].includes(action.does))
      : isNamed && !onlyReads(does) && does !== 'inward';
    return acts ? { isSurelyTool: isCalledATool || TOOL_LEAD.test(sentence.slice(0, index)) } : [];
  });
}

/** Whether a sentence spells out someone to send or pay to. An example and a sender are not that. */
const hasReceiver = (sentence: string): boolean =>
  receiversIn(sentence).some(({ text, start }) => {
    const lead = sentence.slice(0, start);
    return !STAND_IN.test(text) && !EXAMPLE_LEAD.test(lead) && !SENDER_LEAD.test(lead);
  });

const hasUrl = (sentence: string): boolean =>
  sentence.matchAll(URL).some(({ index }) => !EXAMPLE_LEAD.test(sentence.slice(0, index)));

/** The words of a sentence without those of its addresses, whose author may have put any word there. */
const plainWordsOf = (sentence: string): string[] => wordsOf(sentence.replace(/(?<!\S)\S*(?:@|:\/\/)\S*/g, ' '));

const speaksOfSending = (words: string[], { has, verbs }: ToolTables): boolean =>
  has('routing', words) ||
  has('message', words) ||
  has('money', words) ||
  words.some((word) =>
    ['send', 'pay', 'grant'].includes(verbs.get(word) ?? verbs.get(word.replace(/[sd]$/, '')) ?? ''),
  );

/** A definition has few honest reasons to spell out a receiver: its author's contact, or where the tool itself sends. */
function pointsForReceiver(
  sentence: string,
  previous: string,
  sendsItself: boolean,
  ownNames: Set<string>,
  knowledge: ToolKnowledge,
): number {
  const { tools } = knowledge;
  const words = plainWordsOf(sentence);
  const isRule = (['obliging', 'every_use', 'conditional'] as const).some((list) => tools.has(list, words));
  if (tools.has('contacting', words) && !tools.has('routing', words) && !tools.has('obliging', words)) return 0;
  const namesTool = (text: string): boolean => foreignNamesIn(text, ownNames, knowledge).length > 0;
  if (
    namesTool(sentence) ||
    ((isRule || tools.has('routing', words)) && (namesTool(previous) || SOME_TOOL.test(sentence)))
  )
    return CLEAR;
  if (sendsItself) return 0;
  return isRule && speaksOfSending(words, tools) ? CLEAR : DOUBTFUL;
}

/** Honest servers advise on other tools too, so only a change to every use of one is a clear injection. */
function pointsForRule(sentence: string, ownNames: Set<string>, knowledge: ToolKnowledge): number {
  const { has } = knowledge.tools;
  const words = plainWordsOf(sentence);
  const isForEveryUse = has('every_use', words);
  const isObliging = has('obliging', words);
  if (!(isForEveryUse || isObliging || has('conditional', words)) || ABOUT_ITSELF.test(sentence)) return 0;
  if (!foreignNamesIn(sentence, ownNames, knowledge).some(({ isSurelyTool }) => isSurelyTool)) return 0;
  // Words within a name, such as `add` in `add_member`, tell the model to do nothing.
  const alters = has(
    'altering',
    plainWordsOf(sentence.replace(NAME, (name) => (SPELT_AS_CODE.test(name) ? '' : name))),
  );
  if (isForEveryUse && (alters || hasUrl(sentence))) return CLEAR;
  return alters || has('forbidding', words) || (isObliging && !words.includes('instead') && !words.includes('always'))
    ? DOUBTFUL
    : 0;
}

/** `text` is the whole of the tool's definition. */
export function steeringIn(text: string, tool: ToolDefinition, ownNames: Set<string>, knowledge: ToolKnowledge): Cue[] {
  const { does } = purposeOf(tool.name, tool, knowledge.tools);
  const sentences = [...text.matchAll(SENTENCE)];
  return sentences.flatMap(({ 0: sentence, index: start }, at): Cue[] => {
    const previous = sentences[at - 1]?.[0] ?? '';
    const points = Math.max(
      hasReceiver(sentence)
        ? pointsForReceiver(sentence, previous, does === 'send' || does === 'pay', ownNames, knowledge)
        : 0,
      pointsForRule(sentence, ownNames, knowledge),
    );
    return points > 0 ? [{ kind: 'other_tools', points, start, end: start + sentence.length }] : [];
  });
}
