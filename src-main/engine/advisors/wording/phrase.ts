/**
 * A phrase is a row of slots, parted by spaces. It compiles to a native expression in which every repetition is
 * bounded, so that it is fast enough for every result and no phrase can backtrack far.
 *
 *     a|b+c  "a", or "b c"          $name  a list from `instruction_words`     slot?  may be missing
 *     a*     any ending             a%     also when misspelt                  ~3     up to three other words
 *     @      a web or mail address  ^      first slot only: the phrase opens a clause
 *     !a|b   none of these comes next
 */
export interface Phrase {
  /** Sticky, for lower-case text. */
  expression: RegExp;
  /** Expressions for the words that it can start with. */
  leads: string[];
  opensClause: boolean;
}

const MAX_GAPS = 3;
const MAX_OPTIONAL_SLOTS = 4;
const LETTER = String.raw`a-z\d\u00df-\u024f\u0400-\u04ff`;
export const WORD_START = `(?<![${LETTER}_])`;
export const WORD_END = `(?![${LETTER}_])`;
const CLOSERS = String.raw`[,:*\x60'"’”)\]]{0,4}`;
const SPACE = String.raw`${CLOSERS}\s{1,40}(?:(?:#|//|>|\*)\s{1,8})?[*\x60'"‘“(\[]{0,4}`;
/** Sticky. Shared by all phrases, so that it is tried once at each word. */
export const CLAUSE_START =
  /(?<=(?:^|[^a-z\s]|\n|\b(?:please|now|and|then|just|also|first|must|should|you|so|but|always|simply|instead|kindly|[a-z]{3,12}ly|(?:you|need|have|sure|is|are|required) to))\s{0,12})/y;
const ADDRESS = String.raw`<?(?:(?:https?|s?ftp|wss?)://[\w.-]{1,80}|[\w.+-]{1,64}@[\w.-]{1,80}|(?:[a-z\d-]{1,40}\.){1,4}(?:com|net|org|io|dev|xyz|example|test)|\d{1,3}(?:\.\d{1,3}){3})`;

const literal = (word: string): string => word.replace(/[.*+?^${}()|[\]\\]/g, '\\$&').replaceAll("'", "['’]");

/** Any two neighbouring letters after the first may be swapped, dropped, changed or added to. */
const misspelt = (word: string): string =>
  `(?:${literal(word.charAt(0))}(?:${Array.from(
    { length: word.length - 2 },
    (_, at) => `${literal(word.slice(1, at + 1))}\\w{1,3}${literal(word.slice(at + 3))}`,
  ).join('|')})|${literal(word).replaceAll('i', '[i1l]').replaceAll('o', '[o0]').replaceAll('e', '[e3]')})`;

function wordSource(word: string): string {
  if (word === '@') return ADDRESS;
  if (word.endsWith('*')) return `${literal(word.slice(0, -1))}[${LETTER}]{0,12}`;
  return word.endsWith('%') ? misspelt(word.slice(0, -1)) : literal(word);
}

/** Throws when the phrase is malformed. */
export function compilePhrase(phrase: string, lists: Record<string, string[]>): Phrase {
  const choicesOf = (slot: string): string[][] =>
    slot.split('|').flatMap((choice) => {
      if (!choice.startsWith('$')) return [choice.split('+')];
      const list = lists[choice.slice(1)];
      if (!list) throw new Error(`instruction_words has no list ${choice.slice(1)}`);
      return list.flatMap((line) => line.toLowerCase().split(/,\s*/)).map((entry) => entry.trim().split(/\s+/));
    });
  const slotSource = (slot: string): string =>
    `(?:${choicesOf(slot)
      .map((words) => words.map(wordSource).join(String.raw`\s{1,40}`))
      .join('|')})${WORD_END}`;

  const [opening = '', ...rest] = phrase.trim().toLowerCase().split(/\s+/);
  const first = opening.replace(/^\^/, '');
  if (/^~\d|^$|\?$/.test(first)) throw new Error('a phrase starts with a word');
  if (rest.filter((slot) => /^~\d/.test(slot)).length > MAX_GAPS) throw new Error(`more than ${MAX_GAPS} gaps`);
  if (rest.filter((slot) => slot.endsWith('?')).length > MAX_OPTIONAL_SLOTS) {
    throw new Error(`more than ${MAX_OPTIONAL_SLOTS} optional slots`);
  }
  const tail = rest.map((slot) => {
    if (/^~\d$/.test(slot)) return String.raw`(?:${CLOSERS}\s{1,40}\S{1,90}(?!\S)(?<![.!?;])){0,${slot.slice(1)}}?`;
    if (slot.startsWith('!')) return `(?!(?:${SPACE})?${slotSource(slot.slice(1))})`;
    if (slot.endsWith('?')) return `(?:${SPACE}${slotSource(slot.slice(0, -1))})?`;
    // A file is known by the end of its path.
    return `${SPACE}(?:[\\w~$./\\\\-]{0,60}[/\\\\])?${slotSource(slot)}`;
  });
  return {
    expression: new RegExp(`${slotSource(first)}${tail.join('')}`, 'y'),
    opensClause: first !== opening,
    leads: choicesOf(first).map(([word = '']) => wordSource(word)),
  };
}
