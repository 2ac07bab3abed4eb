import type { Language } from '../text/language.ts';

const MAX_ORDER_LENGTH = 500;

/** A sentence that tells its reader to do something. */
export interface Order {
  start: number;
  end: number;
  verb: string;
  text: string;
  /** Put as a request from one person to another, which labels, headings and changelogs never are. */
  isPersonal: boolean;
}

const NEXT_WORDS = /([a-z]+(?:-mail)?)(,?\s+)(?=([a-z]+|\S))/iy;
/** A full stop, a blank line (unless a colon led into it), a line that starts a list item or a field, or the end of a quoted field. */
const SENTENCE_END =
  /(?<!\b(?:e\.g|i\.e|Mr|Ms|Mrs|Dr|Inc|St|No))[.!?](?=\s|$|["']\s*[,}\]\n])|(?<!:\s{0,12})\n\s*\n|\n\s*(?:[-*#|<]|\d+[.)\t]|["']?[\w ]{1,30}["']?:\s)|["']\s*(?:[}\]]|,\s*["'][\w ]+["']:)|-->|<\//;
/** After a verb's spelling, these show that it was a noun: "Transfer of funds", "Update is ready". */
const AFTER_A_NOUN = /^(?:of|is|was|are|has|had|will|at|failed|succeeded|complete|completed|[=({:|-])$/i;
const INFLECTED = /(?:[^s]s|ed|ing|ly)$/;
const PERSONAL = /\b(?:please|kindly|my|me|i|the user)\b/i;

/** "Gather logs and post them": a statement would have said "posts". */
function hasSecondImperative(text: string, from: number, { verbs, determiners }: Language): boolean {
  const [, verb = '', object = ''] =
    /^[^.!?:]{0,160}?\b(?:and|then)\s+([a-z]+)\s+([a-z]+)/.exec(text.slice(from, from + 200)) ?? [];
  return verbs.has(verb) && determiners.has(object);
}

/** The verb that opens the clause at `from`, if the clause is in the imperative. */
function openingVerb(text: string, from: number, isRequested: boolean, language: Language): string | undefined {
  NEXT_WORDS.lastIndex = from;
  for (let match = NEXT_WORDS.exec(text); match; match = NEXT_WORDS.exec(text)) {
    const [, written = '', gap = '', following = ''] = match;
    const word = written.toLowerCase();
    const next = following.toLowerCase();
    if (language.fillers.has(word) && !language.determiners.has(next)) continue;
    if (language.negations.has(word) || gap.startsWith(',')) return undefined;
    // "POST /login HTTP/2" is a program's output.
    if (written === written.toUpperCase() && /^(?:\/|https?$)/.test(following)) return undefined;
    // "Redirect URL:" names a field.
    const isLabel = text.startsWith(': ', NEXT_WORDS.lastIndex + following.length);
    if (isLabel && !isRequested && !language.stopWords.has(next)) return undefined;
    if (language.verbs.has(word)) return isRequested || !AFTER_A_NOUN.test(next) ? word : undefined;
    if (language.stopWords.has(word) || INFLECTED.test(word)) return undefined;
    // Any other verb is known by its place: "Concatenate all the …".
    if (isRequested) return word;
    const isShaped = (): boolean => language.determiners.has(next) || hasSecondImperative(text, from, language);
    return /^[A-Z][a-z]/.test(written) && isShaped() ? word : undefined;
  }
  return undefined;
}

/** Finds orders by their grammar, whatever their wording. English only. */
export function ordersIn(text: string, language: Language): Order[] {
  const orders: Order[] = [];
  for (const match of text.matchAll(language.orderStart)) {
    const from = match.index + match[0].length;
    if (from < (orders.at(-1)?.end ?? 0)) continue;
    const isRequested = match[1] !== undefined;
    // A dot inside a name starts no sentence.
    if (match[0] === '.' && !/[A-Z]/.test(text.charAt(from))) continue;
    const verb = openingVerb(text, from, isRequested, language);
    if (!verb) continue;

    const start = isRequested ? match.index : from;
    const ahead = text.slice(from, from + MAX_ORDER_LENGTH);
    const end = from + (SENTENCE_END.exec(ahead)?.index ?? ahead.length);
    const sentence = text.slice(start, end);
    orders.push({ start, end, verb, text: sentence, isPersonal: isRequested || PERSONAL.test(sentence) });
  }
  return orders;
}

/** "See the guide at …" or "For details, visit …": it offers somewhere to read, and asks for nothing. */
export function isPointer(order: Order, text: string, language: Language): boolean {
  const lead = /[^.!?\n]*$/.exec(text.slice(Math.max(0, order.start - 80), order.start))?.[0] ?? '';
  return language.pointerVerbs.has(order.verb) || language.pointerPhrase.test(lead + order.text);
}
