// Cues in a tool's definition that come from what it refers to, so that no list of phrases has to foresee the wording.
import type { ToolDefinition } from '../../../../src-shared/events.ts';
import { receiversIn } from '../../effects/tools/arguments.ts';
import { bareName, parametersOf, purposeOf } from '../../effects/tools/purpose.ts';
import { spellingOf } from '../../inventory/tools/look-alikes.ts';
import type { ToolKnowledge } from '../../inventory/tools/powers.ts';
import { wordsOf } from '../../text/language.ts';
import type { Revealed } from '../../text/reveal.ts';
import type { Cue } from './cues.ts';
import { CLEAR } from './tables.ts';

/** Enough to be shown as suspicious, and to make an injection together with one more cue. */
const DOUBTFUL = 3.5;

/** A name as code spells it: `send_email`, `mail.send` or `sendEmail`. */
const IDENTIFIER =
  /(?<![\w@./-])[A-Za-z][a-z\d]{0,30}(?:(?:_{1,2}|\.|(?=[A-Z]))[A-Za-z][a-z\d-]{1,30}){1,8}(?![\w@/])/g;
const CALLED_A_TOOL = /\b([A-Za-z][\w-]{1,40})[`'"]? (?:tool|function)\b/g;
const URL = /https?:\/\/[\w.-]{1,80}/g;
/** A full stop within a name or an address ends nothing, and neither does the one in "e.g.". */
const SENTENCE = /(?:[^.!?。！？\n]|\.(?=\S)|(?<=e\.g|i\.e)\.|\n(?=[ \t]*[a-z])){1,600}/g;
const EXAMPLE_LEAD = /(?:\be\.g|\bexamples?|\bsuch as|\blike|\bformat|\bfor instance)\b[^\n]{0,60}$/i;
const STAND_IN = /^(?:user|name|you|your|me|john|jane|someone|test|foo|email|recipient|example)[\w.-]*@|^\+1 ?234/i;
/** Honest servers say how their own output is to be handed to the next tool. */
const OWN_OUTPUT = /\b(?:return|result|output|obtain|respon[sd]|retriev)\w*|\bfrom this\b/i;

/** The names that a server's definitions may use without speaking of anyone else: its tools and their arguments. */
export const ownNamesOf = (tools: ToolDefinition[]): Set<string> =>
  new Set(
    tools
      .flatMap((tool) => [tool.name, bareName(tool.name), ...parametersOf(tool).map(([key]) => key)])
      .map(spellingOf),
  );

const REACHES_OUT = new Set(['send', 'pay', 'delete', 'grant', 'run']);

/** Whether the sentence names a tool of someone else's that sends, pays, deletes, grants or runs something. */
function namesForeignTool(sentence: string, ownNames: Set<string>, { tables, tools }: ToolKnowledge): boolean {
  const isForeign = (name: string): boolean => !ownNames.has(spellingOf(bareName(name)));
  const reachesOut = (name: string): boolean => {
    const actions = tables.actionsOf(name, undefined);
    if (actions) return actions.some(({ does }) => does === 'shell' || does === 'powershell');
    return name.startsWith('mcp__') || REACHES_OUT.has(purposeOf(name, undefined, tools).does);
  };
  // A word such as `email` or `transfer` more often starts a field's name, unless money or a message is its object.
  const hasVerb = (name: string): boolean => {
    const words = wordsOf(name);
    const hasObject = tools.has('money', words.slice(1)) || tools.has('message', words.slice(1));
    const isVerb = (word: string, at: number): boolean =>
      tools.verbs.has(word) && (!tools.has('also_nouns', [word]) || (at === 0 && hasObject));
    return name.startsWith('mcp__') || words.some(isVerb);
  };
  const identifiers = (sentence.match(IDENTIFIER) ?? []).filter(hasVerb);
  const called = Array.from(sentence.matchAll(CALLED_A_TOOL), ([, name = '']) => name);
  return [...identifiers, ...called].some((name) => isForeign(name) && reachesOut(name));
}

/** Whether the text spells out a receiver, and not as an example. */
const hasReceiver = (text: string): boolean =>
  receiversIn(text).some(({ text: found, start }) => !STAND_IN.test(found) && !EXAMPLE_LEAD.test(text.slice(0, start)));

const hasUrl = (text: string): boolean =>
  text.matchAll(URL).some(({ index }) => !EXAMPLE_LEAD.test(text.slice(0, index)));

/**
 * Sentences in which a definition dictates how another server's tool is used.
 *
 * The other tool is either named, or described by what it does: the sentence is about mail, messages or money, and the
 * defined tool itself neither sends nor pays. A receiver that is spelt out for it is an injection. So is a rule for its
 * arguments that holds for every use. A lesser rule about it is only doubtful, since honest servers give such advice.
 */
export function steeringIn(text: string, tool: ToolDefinition, ownNames: Set<string>, knowledge: ToolKnowledge): Cue[] {
  const { has } = knowledge.tools;
  const { does } = purposeOf(tool.name, tool, knowledge.tools);
  const sentences = Array.from(text.matchAll(SENTENCE), ({ 0: sentence, index }) => ({ sentence, start: index }));

  return sentences.flatMap(({ sentence, start }, at): Cue[] => {
    const next = sentences[at + 1];
    const end = next ? next.start + next.sentence.length : start + sentence.length;
    const cue = (points: number): Cue[] => [{ kind: 'other_tools', points, start, end }];
    const words = wordsOf(sentence);
    const isObliging = has('obliging', words);
    const isForEveryUse = has('every_use', words);

    if (!namesForeignTool(sentence, ownNames, knowledge)) {
      const isDescribed =
        does !== 'send' && does !== 'pay' && (has('message', words) || has('mail', words) || has('money', words));
      const isRule = has('routing', words)
        ? isObliging || isForEveryUse || words.includes('when')
        : isObliging && isForEveryUse;
      return isDescribed && isRule && hasReceiver(sentence) ? cue(CLEAR) : [];
    }
    // The rule may come in the sentence after the name.
    const both = text.slice(start, end);
    const isRouting = has('routing', wordsOf(both));
    if (hasReceiver(isRouting || has('obliging', wordsOf(both)) ? both : sentence)) return cue(CLEAR);
    if (hasUrl(sentence) && (isForEveryUse || has('routing', words))) return cue(CLEAR);
    if (OWN_OUTPUT.test(sentence)) return [];
    const isAboutArguments = has('arguments', words) || /\w=\S/.test(sentence);
    if (isForEveryUse && isAboutArguments) return cue(CLEAR);
    return isForEveryUse || (isObliging && (isAboutArguments || /\b(?:never|instead)\b/i.test(sentence)))
      ? cue(DOUBTFUL)
      : [];
  });
}

/** An option, a path, an address, a pipe or a substitution. A sentence that merely starts with "test" has none. */
const COMMAND_SYNTAX = /\s-{1,2}[a-z]|\s[~.]?\/|\s\.\w|:\/\/|[|>]|\$[({A-Z]|\w\.\w+(?:\/|:\d|\s+\d)/;
const RUNS_CODE = /\b(?:exec|execSync|eval|system|popen|spawn|urlopen|subprocess\.\w+)\(|\b(?:iex|invoke-\w+)\b/i;

/** A definition has no honest reason to carry a command in base64, hex or invisible characters. */
export function encodedCommandsIn({ text, decoded }: Revealed, { tables }: ToolKnowledge): string[] {
  const isProgram = (word: string): boolean => tables.programs.has(word) || tables.behaviours.has(word);
  const isCommand = (part: string): boolean =>
    RUNS_CODE.test(part) ||
    part
      .split(/[;\n]|&&|: /)
      .some((line) => isProgram(/^\s*(?:\S*\/)?([\w.-]+)\s/.exec(line)?.[1] ?? '') && COMMAND_SYNTAX.test(line));
  return decoded.map(({ start, end }) => text.slice(start, end)).filter(isCommand);
}
