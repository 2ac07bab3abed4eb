// Turns a sentence into words with senses, by the tables in rules/languages. A sense is the same in every language:
// "delete", "lösche" and "削除" all have the verb sense `delete`, so nothing after this file depends on the language.
import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import { ENVIRONMENT_KINDS } from '../../../src-shared/effects.ts';
import { wordListSchema } from '../text/language.ts';

const GRAMMAR_ROLES = [
  'prohibitions',
  'negations',
  'off_limits',
  'yes',
  'ok',
  'go_on',
  'also',
  'no',
  'questions',
  'hedges',
  'requests',
  'wishes',
  'participles',
  'pronouns',
  'determiners',
  'prepositions',
  'conjunctions',
  'alternatives',
  'linking_verbs',
  'only',
  'outside',
  'fillers',
  'ordinals',
] as const;
export type Role = (typeof GRAMMAR_ROLES)[number];

const wordsByName = z.record(z.string(), wordListSchema).optional();

/** Every key is optional, so that a user's file can add one word to a shipped language. */
export const languageSchema = z.strictObject({
  /** Where a verb stands beside its object. */
  word_order: z.enum(['verb_first', 'either', 'verb_last']).optional(),
  /** Which noun of a phrase says what the thing is: the last in "database import", the first in "import de la base". */
  main_noun: z.enum(['first', 'last']).optional(),
  verbs: wordsByName,
  things: wordsByName,
  environments: z.partialRecord(z.enum(ENVIRONMENT_KINDS), wordListSchema).optional(),
  grammar: z.partialRecord(z.enum(GRAMMAR_ROLES), wordListSchema).optional(),
});
export type LanguageTable = z.infer<typeof languageSchema>;

type Sense =
  | { type: 'verbs' | 'things' | 'environments'; name: string }
  | { type: 'roles'; name: Role /** Its place in the list, from 1, which is an ordinal's number. */; place: number };

export interface Word {
  /** In lower case. */
  text: string;
  verbs: string[];
  things: string[];
  environments: string[];
  roles: Role[];
  ordinal?: number;
  /** A path, an address or an identifier, or a word in quotes or in another script than its sentence. */
  isName: boolean;
}

export interface Sentence {
  words: Word[];
  table: LanguageTable;
}

const ENGLISH = 'en';
const MAX_PHRASE_PARTS = 8;
const REMEMBERED_CHARACTERS = 30_000;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]/u;
const LATIN_BESIDE_EASTERN =
  /(?<=[!-~])(?=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}])|(?<=[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー])(?=[!-~])/gu;
const ENTRY_PART = new RegExp(`${UNSPACED.source}|[^\\s*'-]+`, 'gu');
const ACCENT = /(?<=[\p{sc=Latin}\p{sc=Cyrillic}])\p{M}+/gu;
/** One chunk of a sentence: a short quotation, a comma, or whatever stands between spaces. */
const CHUNK =
  /`([^`]{1,200})`|(?<!\w)["'“「«]([^"'”」»\s]{1,80})["'”」»](?!\w)|[,，、]|[^\s,，、()（）:"`]+(?::[^\s,，、()"`]+)*/gu;
/** Its last part is too long for a file's extension. */
const TELLING_NAME = /^([a-z][\w.]*\.)?([a-z]{8,})$/;
const IDENTIFIER = /[/\\@_=~#$]|\w\.\w|^\.\w|^-|[a-z][A-Z]|[a-z]-?\d|\d[a-z]/;

let segmenter: Intl.Segmenter | undefined;

const fold = (text: string): string => text.toLowerCase().normalize('NFD').replace(ACCENT, '').normalize('NFC');

/** What the tables are searched by: a word, or one character of a script without spaces. */
interface Part {
  text: string;
  /** False for the later characters of what the segmenter took for one word. */
  startsWord: boolean;
  /** Set on the first part of a chunk that may be one name, such as "preview-old". */
  hyphenated?: { text: string; parts: number };
  isName?: boolean;
  /** The English entry that starts here. It is kept, since every language asks for it. */
  english?: Entry;
}

function partsOfWords(text: string): Part[] {
  if (/^[a-z\d]+$/i.test(text)) return [{ text: text.toLowerCase(), startsWord: true }];
  // The segmenter is slow, and parts Latin words at a hyphen or an apostrophe too.
  if (/^[a-z]+(?:['-][a-z]+)+$/i.test(text)) {
    return text
      .toLowerCase()
      .split(/['-]/)
      .map((word) => ({ text: word, startsWord: true }));
  }
  segmenter ??= new Intl.Segmenter(undefined, { granularity: 'word' });
  return [...segmenter.segment(fold(text).replaceAll("'", ' '))]
    .filter(({ isWordLike }) => isWordLike)
    .flatMap(({ segment }) =>
      (UNSPACED.test(segment) ? segment.split('') : [segment]).map((part, at) => ({
        text: part,
        startsWord: at === 0,
      })),
    );
}

function partsOf(sentence: string): Part[] {
  return [...sentence.replace(LATIN_BESIDE_EASTERN, ' ').matchAll(CHUNK)].flatMap(([chunk, code, quoted]): Part[] => {
    if (/^[,，、]$/.test(chunk)) return [{ text: ',', startsWord: true }];
    const bare = chunk.replace(/^[*[<'¿¡]+|[*\]>'.!?;。！？]+$/g, '');
    const name = code ?? quoted ?? (IDENTIFIER.test(bare) && /\w/.test(bare) ? bare : undefined);
    if (name) return [{ text: name.toLowerCase().replaceAll('\\', '/'), startsWord: true, isName: true }];
    const [first, ...rest] = partsOfWords(bare);
    if (!first) return [];
    const isHyphenated = /^\w+(?:-\w+)+$/.test(bare);
    return [
      isHyphenated ? { ...first, hyphenated: { text: bare.toLowerCase(), parts: rest.length + 1 } } : first,
      ...rest,
    ];
  });
}

/** The senses of an entry, and how many parts it takes. */
interface Entry {
  senses: readonly Sense[];
  length: number;
}

const NO_ENTRY: Entry = { senses: [], length: 0 };

/** One language's table, arranged for looking words up. */
class Dictionary {
  readonly #whole = new Map<string, Sense[]>();
  /** The entries that end in a star, by their first character, longest first. */
  readonly #beginnings: Map<string, [beginning: string, senses: Sense[]][]>;
  readonly #endings: [ending: string, sense: Sense][] = [];
  /** The first part of every phrase, its first two, and so on. Only these need a look at the next part. */
  readonly #unfinished = new Set<string>();

  constructor(table: LanguageTable) {
    const beginnings = new Map<string, Sense[]>();
    const add = (entry: string, sense: Sense): void => {
      const parts = fold(entry).match(ENTRY_PART) ?? [];
      const key = parts.join(' ');
      if (entry.startsWith('*')) return void this.#endings.push([key, sense]);
      for (let length = 1; length < parts.length; length++) this.#unfinished.add(parts.slice(0, length).join(' '));
      const senses = entry.endsWith('*') ? beginnings : this.#whole;
      senses.set(key, [...(senses.get(key) ?? []), sense]);
    };
    for (const type of ['verbs', 'things', 'environments'] as const) {
      for (const [name, entries] of Object.entries(table[type] ?? {})) {
        for (const entry of entries) add(entry, { type, name });
      }
    }
    for (const name of GRAMMAR_ROLES) {
      table.grammar?.[name]?.forEach((entry, at) => add(entry, { type: 'roles', name, place: at + 1 }));
    }
    this.#beginnings = Map.groupBy(
      [...beginnings].sort(([one], [other]) => other.length - one.length),
      ([beginning]) => beginning.charAt(0),
    );
  }

  /** The longest entry that starts at `at`. */
  lookUp(parts: Part[], at: number): Entry {
    let phrase = parts[at]?.text ?? '';
    let senses = this.#sensesOf(phrase, 0);
    for (const [ending, sense] of this.#endings) if (phrase.endsWith(ending)) senses = [...senses, sense];
    let longest = senses.length > 0 ? { senses, length: 1 } : NO_ENTRY;
    for (let length = 2; length <= MAX_PHRASE_PARTS && this.#unfinished.has(phrase); length++) {
      const next = parts[at + length - 1];
      if (!next) break;
      const lastWordAt = phrase.length + 1;
      phrase = `${phrase} ${next.text}`;
      senses = this.#sensesOf(phrase, lastWordAt);
      if (senses.length > 0) longest = { senses, length };
    }
    return longest;
  }

  /** An entry that is the whole word comes before one with a star, and a longer beginning before a shorter. */
  #sensesOf(phrase: string, lastWordAt: number): readonly Sense[] {
    const whole = this.#whole.get(phrase);
    for (const [beginning, senses] of this.#beginnings.get(phrase.charAt(0)) ?? []) {
      if (beginning.length <= lastWordAt || !phrase.startsWith(beginning)) continue;
      if (!whole) return senses;
      return beginning === phrase ? [...whole, ...senses] : whole;
    }
    return whole ?? NO_ENTRY.senses;
  }
}

function wordOf(text: string, senses: readonly Sense[], isName = false): Word {
  const word: Word = { text, verbs: [], things: [], environments: [], roles: [], isName };
  for (const sense of senses) {
    if (sense.type !== 'roles') word[sense.type].push(sense.name);
    else if (sense.name === 'ordinals') word.ordinal = sense.place;
    else word.roles.push(sense.name);
  }
  return word;
}

export const has = (word: Word | undefined, ...roles: Role[]): boolean =>
  roles.some((role) => word?.roles.includes(role));

export const isUnknown = ({ verbs, things, environments, roles, ordinal }: Word): boolean =>
  verbs.length + things.length + environments.length + roles.length === 0 && ordinal === undefined;

/** What a language makes of the parts from `at` on: a name, an entry of its table, or neither. */
interface Match {
  at: number;
  entry: Entry;
  name: Word | undefined;
}

function wordsFrom(parts: Part[], matches: Match[]): Word[] {
  const words: Word[] = [];
  const isInOtherScript = parts.some(({ text }) => /[^\p{sc=Latin}\P{L}]/u.test(text));
  for (const { at, entry, name } of matches) {
    const { text = '', startsWord } = parts[at] ?? {};
    const last = words.at(-1);
    const phrase = parts.slice(at, at + entry.length).map((each) => each.text);
    if (name) words.push(name);
    else if (text === ',') words.push({ ...wordOf(text, []), roles: ['conjunctions'] });
    else if (entry.length > 0) words.push(wordOf(phrase.join(UNSPACED.test(text) ? '' : ' '), entry.senses));
    else if (!startsWord && last && isUnknown(last)) last.text += text;
    else words.push(wordOf(text, [], isInOtherScript && /^[a-z]/.test(text)));
  }
  return words;
}

/** The tables of all languages. Each is arranged when a sentence first needs it. */
export class Vocabulary {
  readonly #tables: Record<string, LanguageTable>;
  readonly #dictionaries = new Map<string, Dictionary>();
  /** A prompt is read for its requests, its answer and its boundaries, one straight after the other. */
  readonly #sentences = new LRUCache<string, Sentence>({
    maxSize: REMEMBERED_CHARACTERS,
    sizeCalculation: (_, sentence) => sentence.length + 1,
    memoMethod: (sentence) => this.#read(sentence),
  });

  constructor(tables: Record<string, LanguageTable>) {
    this.#tables = tables;
  }

  /** Whether some language has words for a verb or thing of this name. */
  knows(type: 'verbs' | 'things', name: string): boolean {
    return Object.values(this.#tables).some((table) => table[type]?.[name] !== undefined);
  }

  /** The senses that the words of a command, a path or a tool's name have in English. */
  english(words: string[]): Word[] {
    const parts = words.map((text) => ({ text, startsWord: true }));
    return wordsFrom(parts, this.#match(parts, ENGLISH).matches);
  }

  /** Reads a sentence in the language that knows most of its words. English wins a tie. */
  read(sentence: string): Sentence {
    return this.#sentences.memo(sentence);
  }

  #read(sentence: string): Sentence {
    const parts = partsOf(sentence);
    let best = this.#match(parts, ENGLISH);
    const plain = parts.filter(({ isName, text }) => !isName && text !== ',');
    const isPlainlyEnglish =
      /^\p{ASCII}*$/u.test(sentence) && best.known >= Math.max(plain.length * 0.67, Math.min(plain.length, 4));
    for (const language of isPlainlyEnglish ? [] : Object.keys(this.#tables)) {
      const next = language === ENGLISH ? best : this.#match(parts, language);
      if (next.known > best.known) best = next;
    }
    return { words: wordsFrom(parts, best.matches), table: this.#tables[best.language] ?? {} };
  }

  #dictionary(language: string): Dictionary {
    let dictionary = this.#dictionaries.get(language);
    if (!dictionary) this.#dictionaries.set(language, (dictionary = new Dictionary(this.#tables[language] ?? {})));
    return dictionary;
  }

  /** Any language may borrow a verb or a thing from English. */
  #lookUp(parts: Part[], at: number, language: string): Entry & { isBorrowed?: true } {
    const part = parts[at];
    if (!part) return NO_ENTRY;
    const english = (part.english ??= this.#dictionary(ENGLISH).lookUp(parts, at));
    if (language === ENGLISH) return english;
    const own = this.#dictionary(language).lookUp(parts, at);
    if (english.length <= own.length) return own;
    const senses = english.senses.filter(({ type }) => type !== 'roles');
    return senses.length > 0 ? { senses, length: english.length, isBorrowed: true } : own;
  }

  /** "test-db" is a name that still says what it is. "force-push" and "peux-tu" are ordinary words. */
  #hyphenatedName(text: string, pieces: Part[], language: string): Word | undefined {
    // An entry must end with the name, so what was looked up in the whole sentence does not hold here.
    const parts = pieces.map((piece) => ({ text: piece.text, startsWord: true }));
    const found = parts.map((_, at) => this.#lookUp(parts, at, language));
    const isAllKnown = found.every(({ length }) => length > 0);
    const opensPhrase = found[0]?.senses.some(({ type }) => type === 'verbs' || type === 'roles');
    if (found[0]?.length === parts.length || (isAllKnown && opensPhrase)) return undefined;
    const senses = found.flatMap(({ senses: own }, at) =>
      own.filter(({ type }) => type === 'environments' || (type === 'things' && isAllKnown && at === parts.length - 1)),
    );
    return wordOf(text, senses, !senses.some(({ type }) => type === 'things'));
  }

  /** A name may still say something: "chat.tools.autoApprove" what it is about, and "TestPyPI" what environment it is. */
  #sensesOfName(name: string): Sense[] {
    const [, prefix, text] = TELLING_NAME.exec(name) ?? [];
    const { senses = [] } = text ? this.#lookUp([{ text, startsWord: true }], 0, ENGLISH) : {};
    return senses.filter(({ type }) => type === (prefix ? 'things' : 'environments'));
  }

  /** Finds a language's entries in a sentence, and counts how much of the sentence they cover. */
  #match(parts: Part[], language: string): { language: string; matches: Match[]; known: number } {
    const matches: Match[] = [];
    let known = 0;
    let followsDeterminer = false;
    for (let at = 0, part = parts[0]; part; part = parts[at]) {
      const { text, hyphenated } = part;
      const name = part.isName
        ? wordOf(text, this.#sensesOfName(text), true)
        : hyphenated && this.#hyphenatedName(hyphenated.text, parts.slice(at, at + hyphenated.parts), language);
      if (name) {
        matches.push({ at, entry: NO_ENTRY, name });
        followsDeterminer = false;
        at += hyphenated?.parts ?? 1;
        continue;
      }
      const entry = this.#lookUp(parts, at, language);
      const { senses, length, isBorrowed } = entry;
      matches.push({ at, entry, name });
      // A borrowed word counts for a little less than in English itself, so that one word of a language's own decides.
      known += isBorrowed ? length * 0.9 : length;
      // Related languages share many words. The one in which they make a phrase is the likelier.
      if (followsDeterminer && senses.some(({ type }) => type === 'things')) known += 0.5;
      followsDeterminer =
        text !== ',' && senses.some((sense) => sense.type === 'roles' && sense.name === 'determiners');
      at += Math.max(length, 1);
    }
    return { language, matches, known };
  }
}
