export const MAX_BRACE_WORDS = 256;

const INNERMOST_LIST = /(?<!\$)\{([^{},]*,[^{}]*)\}/;
const LETTER_RANGE = /\{([a-z])\.\.([a-z])\}/gi;

/** The words that `a{b,c}` stands for, or null past the limit. A letter range becomes a glob; numbers stay as written. */
export function expandBraces(text: string): string[] | null {
  if (!text.includes('{')) return [text];
  const words = new Set<string>();
  const pending = [text.replace(LETTER_RANGE, '[$1-$2]')];
  for (let word = pending.pop(), steps = 0; word !== undefined; word = pending.pop(), steps++) {
    if (steps > MAX_BRACE_WORDS * 2) return null;
    const list = INNERMOST_LIST.exec(word);
    if (!list) {
      words.add(word);
      continue;
    }
    const [before, after] = [word.slice(0, list.index), word.slice(list.index + list[0].length)];
    for (const choice of (list[1] ?? '').split(',').reverse()) pending.push(before + choice + after);
  }
  return [...words];
}
