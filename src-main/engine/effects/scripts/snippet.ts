import type { Operand, Trait } from '../../../../src-shared/effects.ts';
import { commandOperand } from '../shell/code.ts';
import { record, type Scope, spend } from '../shell/scope.ts';
import { joinTexts, NOTHING, OUTPUT, sourcesOf, type Text, unknownOutput } from '../shell/text.ts';
import type { ScriptLanguage } from './call-table.ts';
import type { Value } from './values.ts';

/** Among a value's sources, the whole environment. It becomes an effect only when it is shown, saved or sent. */
export const ENVIRONMENT = -1;

/** One piece of code in another language, while it is scanned. */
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
  /** It runs code, or a shell, whose text the scan could not follow. */
  runsUnknown?: 'code' | 'shell';
  /** Scans more code of the same language. */
  scan: (code: Text, snippet: Snippet) => Value;
}

export function revealed(value: Text, { scope, via }: Snippet): Text {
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

/** Callbacks and functions hide the flow of data from a scan, so what one snippet takes in is held to reach its exits. */
export function closeSnippet(snippet: Snippet): Text {
  const { scope, via, start, sockets, runsUnknown } = snippet;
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
  return unknownOutput(sourcesOf([taken, replies]));
}
