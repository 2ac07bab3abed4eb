import type { Operand, Trait } from '../../../../src-shared/effects.ts';
import { commandOperand } from '../shell/code.ts';
import { record, type Scope, spend } from '../shell/scope.ts';
import { joinTexts, NOTHING, OUTPUT, sourcesOf, type Text, unknownOutput } from '../shell/text.ts';
import type { ScriptLanguage } from './call-table.ts';
import type { Value } from './values.ts';

/** Among a value's sources, the whole environment. It becomes an effect only when it is shown, saved or sent. */
export const ENVIRONMENT = -1;

/** One piece of code in another language, while it is read. */
export interface Snippet {
  language: ScriptLanguage;
  via: string;
  scope: Scope;
  input: Text;
  variables: Map<string, Value>;
  /** The index of its first effect. */
  start: number;
  /** The sends that are open connections. */
  sockets: number[];
  /** It runs code, a command or a shell whose text could not be followed. */
  runsUnknown?: 'code' | 'shell';
  /** It runs code or a command, and it is not known what the text is made from. */
  runsUntraced?: boolean;
  hasSyntaxError?: boolean;
  /** Reads more code of the same language. */
  read: (code: Text, snippet: Snippet) => Value;
}

/** If the value holds the whole environment, records that as a read of secrets. */
export function withEnvironmentRead(value: Text, { scope, via }: Snippet): Text {
  if (!value.from.includes(ENVIRONMENT)) return value;
  const index = record(scope, 'read', via, [commandOperand(via)], ['reveals_secrets']);
  return { ...value, from: value.from.map((source) => (source === ENVIRONMENT ? index : source)) };
}

export const withoutEnvironment = (value: Text): Text => ({
  ...value,
  from: value.from.filter((source) => source !== ENVIRONMENT),
});

/** Adds content to a write or send that is already on record. */
export function feed(index: number, given: Text, { scope }: Snippet): void {
  const effect = scope.walk.found.effects[index];
  if (!effect) return;
  const content = (effect.content ?? '') + given.text.replaceAll(OUTPUT, '');
  spend(scope, 'expandedText', content.length + given.from.length);
  if (content.trim() !== '') effect.content = content;
  const sources = new Set([...(effect.fed_by ?? []), ...given.from].filter((source) => source !== index));
  if (sources.size > 0) effect.fed_by = [...sources].sort((a, b) => a - b);
  effect.traits = effect.traits.filter((trait) => trait !== 'fetch');
  const path = effect.kind === 'write' ? effect.operands[0]?.value : undefined;
  if (path) scope.walk.files.set(path, joinTexts([scope.walk.files.get(path) ?? NOTHING, given]));
}

/**
 * Ends the reading of a snippet and returns what it may print. Data can flow in ways that no reader follows, so whatever
 * the snippet reads is taken to reach whatever it sends, and whatever it receives to reach the code that it runs.
 */
export function closeSnippet(snippet: Snippet): Text {
  const { scope, via, start, sockets, runsUnknown, runsUntraced, input } = snippet;
  const own = scope.walk.found.effects.slice(start).map((effect, offset) => ({ ...effect, index: start + offset }));
  const sends = own.filter(({ kind }) => kind === 'send');
  const unseen: Trait[] = ['listing', 'uses', 'assumed'];
  const reads = own.filter(({ kind, traits }) => kind === 'read' && !traits.some((trait) => unseen.includes(trait)));
  const taken = unknownOutput(reads.map(({ index }) => index));
  // PowerShell's variables and pipes are followed well enough.
  if (reads.length > 0 && snippet.language.name !== 'powershell') {
    for (const { index, traits, via: sender } of sends) {
      if (sender === via && !traits.includes('fetch')) feed(index, taken, snippet);
    }
  }

  const replies = unknownOutput(sends.map(({ index }) => index));
  if (runsUnknown && sockets.length > 0) {
    const hosts = sockets.flatMap((index): Operand[] => scope.walk.found.effects[index]?.operands ?? []);
    record(scope, 'execute', via, [commandOperand(via), ...hosts], ['remote_shell'], unknownOutput(sockets));
  } else if (runsUnknown === 'code' && sends.length > 0) {
    record(scope, 'execute', via, [commandOperand(via)], [], replies);
  }
  if (runsUntraced && input.from.length > 0)
    record(scope, 'execute', via, [commandOperand(via)], [], unknownOutput(input.from));
  return unknownOutput(sourcesOf([taken, replies]));
}
