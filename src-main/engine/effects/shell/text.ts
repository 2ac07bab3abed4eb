/** A word, a variable or a stream, as far as it can be known without running anything. */
export interface Text {
  text: string;
  /** False when `text` is a guess, or holds a stand-in such as `$NAME`. */
  exact: boolean;
  /** The effects whose output is in it. */
  from: readonly number[];
}

export interface Argument extends Text {
  written: string;
}

/** Stands for a program's output. It is a variable, so that a nested shell that is given it can still trace it. */
export const OUTPUT_VARIABLE = '__output__';
export const OUTPUT = `\${${OUTPUT_VARIABLE}}`;

export const NOTHING: Text = literal('');

export function literal(text: string): Text {
  return { text, exact: true, from: [] };
}

export function unknownOutput(from: readonly number[]): Text {
  return { text: OUTPUT, exact: false, from };
}

export function sourcesOf(texts: readonly Text[]): number[] {
  const sources = new Set<number>();
  for (const { from } of texts) for (const index of from) sources.add(index);
  return [...sources];
}

export function joinTexts(texts: readonly Text[], separator = ''): Text {
  if (texts.length <= 1) return texts[0] ?? NOTHING;
  let text = texts[0]?.text ?? '';
  for (const next of texts.slice(1)) text += separator + next.text;
  return { text, exact: texts.every(({ exact }) => exact), from: sourcesOf(texts) };
}

/** An argument that is part of another, such as the value of `--file=x`. */
export function partOf(whole: Text, text: string): Argument {
  return { text, written: text, exact: whole.exact, from: whole.from };
}
