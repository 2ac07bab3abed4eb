import { type Argument, joinTexts, OUTPUT, partOf, sourcesOf, type Text, unknownOutput } from '../shell/text.ts';

const MAX_NAME = 120;

/** What an expression of another language comes to, as far as can be told without running it. */
export interface Value extends Text {
  /** The dotted name of the module, function or object that it is, in lower case. */
  name?: string;
  /** The name that it has as an argument or field. */
  key?: string;
  items?: Value[];
  /** It stands for each of its items in turn, as a loop's variable does. */
  each?: boolean;
  /** The write or send that takes whatever is put into it. */
  sink?: number;
}

export const UNKNOWN: Value = unknownOutput([]);

export const madeFrom = (values: readonly Text[]): Value => unknownOutput(sourcesOf(values));
export const plain = ({ text, exact, from }: Text): Value => ({ text, exact, from });
export const listOf = (items: Value[]): Value => ({ ...madeFrom(items), items });
export const asArgument = (value: Text): Argument => partOf(value, value.text);
export const isKnown = ({ text }: Text): boolean =>
  /[^\s/\\]|^\/$/.test(text.replaceAll(OUTPUT, '')) && text !== `${OUTPUT}/`;
export const leavesOf = (value: Value): Value[] => value.items ?? [value];

/** What it costs to look through a value once more. */
export const sizeOf = ({ text, from, items }: Value): number => (text.length >> 4) + from.length + (items?.length ?? 0);

export const memberName = (owner: string | undefined, member: string): string =>
  `${owner ?? '?'}.${member.toLowerCase()}`.slice(-MAX_NAME);

/** An argument or a field of one, by any of its names. */
export function field(values: Value[], key: RegExp): Value | undefined {
  return [...values, ...values.flatMap(({ items }) => items ?? [])].find((value) => key.test(value.key ?? ''));
}

export function joinPath(parts: Text[]): Value {
  const start = parts.findLastIndex(({ text }) => text.startsWith('/'));
  // Python starts again at an absolute part and Node does not. Nobody joins the home folder only to drop it.
  return plain(joinTexts(parts[0]?.text === '~' ? parts : parts.slice(Math.max(start, 0)), '/'));
}
