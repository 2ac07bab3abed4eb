// The operations that all the script languages have: names, members, joined text and calls of a script's own functions.
import { spend } from '../shell/scope.ts';
import { joinTexts, literal, NOTHING, OUTPUT, type Text } from '../shell/text.ts';
import { environmentVariable, perform } from './actions.ts';
import type { Snippet } from './snippet.ts';
import { isKnown, listOf, madeFrom, memberName, plain, sizeOf, UNKNOWN, type Value } from './values.ts';

const MAX_SPAN = 500;
const NEEDS_NO_CALL = /^(?:environment|home|input)$/;

const actionOf = ({ name }: Value, { language }: Snippet): string | undefined => language.calls.get(name ?? '');

export const isEnvironment = (value: Value, snippet: Snippet): boolean => actionOf(value, snippet) === 'environment';

/** Sets the text that a finding quotes for the effects that follow. */
export function quote(code: string, from: number, to: number, { scope }: Snippet): void {
  scope.span = code.slice(from, Math.min(to, from + MAX_SPAN)).trim();
}

/** The module, function or object with a dotted name. */
export function named(name: string, snippet: Snippet, owner: Value = NOTHING): Value {
  const action = snippet.language.calls.get(name);
  const value = action && NEEDS_NO_CALL.test(action) ? perform(action, [], snippet) : madeFrom([owner]);
  return { ...value, name, sink: owner.sink };
}

export function memberOf(owner: Value, member: string, snippet: Snippet): Value {
  spend(snippet.scope, 'expandedText', sizeOf(owner));
  if (isEnvironment(owner, snippet) && /^[A-Z][A-Z\d_]*$/.test(member)) return environmentVariable(member, snippet);
  return named(memberName(owner.name, member), snippet, owner);
}

/** `owner[index]`, which may be a variable of the environment, an item of a list or a member of a module. */
export function elementOf(owner: Value, index: Value, snippet: Snippet): Value {
  if (isEnvironment(owner, snippet)) return environmentVariable(index.name ?? index.text, snippet);
  if (!index.exact) return madeFrom([owner]);
  const items = owner.each ? [] : (owner.items ?? []);
  const item = items.find(({ key }, at) => (key ?? String(at)) === index.text.toLowerCase());
  if (item) return { ...item, key: undefined };
  return owner.name ? memberOf(owner, index.text, snippet) : madeFrom([owner]);
}

/** What the variable of a loop over `all` stands for. */
export const eachOf = (all: Value): Value => (all.items ? { ...listOf(all.items), each: true } : madeFrom([all]));

/** One of two values, as in `a or b`. A known one is the better guess. */
export function eitherOf(first: Value, second: Value): Value {
  if (first.exact && second.exact) return eachOf(listOf([first, second]));
  const guess = first.exact || !isKnown(second) ? first : second;
  return { ...guess, exact: false, from: madeFrom([first, second]).from };
}

export function joined(parts: Value[], { scope }: Snippet): Value {
  const whole = plain(joinTexts(parts));
  spend(scope, 'expandedText', whole.text.length + whole.from.length);
  return whole;
}

/** A format string with its holes filled in order. */
export function filled(format: Value, hole: RegExp, values: Value[], snippet: Snippet): Value {
  const pieces = format.text.split(hole).map((text) => ({ ...plain(format), text }));
  const parts = pieces.flatMap((piece, at) => (at === 0 ? [piece] : [values[at - 1] ?? UNKNOWN, piece]));
  return joined(parts, snippet);
}

/** A string that is written in `code`. The shell may have put a program's output into it. */
export const stringIn = (code: Text, text: string): Value =>
  text.includes(OUTPUT) ? { text, exact: false, from: code.from } : literal(text);

/** Whether an argument says anything, so that walking a function once more with it could find something new. */
export const isInformative = (value: Value): boolean =>
  isKnown(value) || value.from.length > 0 || (value.items?.some(isInformative) ?? false);

const ESCAPE = /\\(?:x([0-9a-f]{2})|u([0-9a-f]{4})|([0-7]{3})|([nt\\'"`\n]))/gi;
const ESCAPED_LETTERS: Record<string, string> = { n: '\n', t: '\t', '\n': '' };

export function unescaped(text: string): string {
  return text.replace(ESCAPE, (_, hex?: string, unicode?: string, octal?: string, letter?: string) =>
    letter
      ? (ESCAPED_LETTERS[letter] ?? letter)
      : String.fromCharCode(Number.parseInt(hex ?? unicode ?? octal ?? '0', octal ? 8 : 16)),
  );
}
