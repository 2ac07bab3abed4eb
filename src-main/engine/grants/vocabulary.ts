// Turns a sentence into words with senses, by the tables in rules/languages. A sense is the same in every language:
// "delete", "lösche" and "削除" all have the verb sense `delete`, so nothing after this file depends on the language.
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
}

function partsOfWords(text: string): Part[] {
  if (/^[a-z\d]+$/i.test(text)) return [{ text: text.toLowerCase(), startsWord: true }];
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

/** One language's table, arranged for looking words up. */
class Dictionary {
  readonly #whole = new Map<string, Sense[]>();
  readonly #beginnings = new Map<string, Sense[]>();
  readonly #endings: [ending: string, sense: Sense][] = [];
  /** The first part of every phrase. Other parts need no search for one. */
  readonly #openers = new Set<string>();

  constructor(table: LanguageTable) {
    for (const type of ['verbs', 'things', 'environments'] as const) {
      for (const [name, entries] of Object.entries(table[type] ?? {})) {
        for (const entry of entries) this.#add(entry, { type, name });
      }
    }
    for (const name of GRAMMAR_ROLES) {
      table.grammar?.[name]?.forEach((entry, at) => this.#add(entry, { type: 'roles', name, place: at + 1 }));
    }
  }

  /** The longest entry that starts at `at`, and how many parts it takes. */
  lookUp(parts: Part[], at: number): { senses: Sense[]; length: number } {
    const first = parts[at]?.text ?? '';
    const longest = this.#openers.has(first) ? Math.min(MAX_PHRASE_PARTS, parts.length - at) : 1;
    for (let length = longest; length > 0; length--) {
      const phrase = parts.slice(at, at + length).map(({ text }) => text);
      const senses = this.#sensesOf(phrase.join(' '), phrase.at(-1)?.length ?? 0);
      if (length === 1)
        senses.push(...this.#endings.flatMap(([ending, sense]) => (first.endsWith(ending) ? sense : [])));
      if (senses.length > 0) return { senses, length };
    }
    return { senses: [], length: 0 };
  }

  /** An entry that is the whole word comes before one with a star, and a longer beginning before a shorter. */
  #sensesOf(phrase: string, lastWordLength: number): Sense[] {
    const whole = [...(this.#whole.get(phrase) ?? []), ...(this.#beginnings.get(phrase) ?? [])];
    for (let cut = 1; whole.length === 0 && cut < lastWordLength; cut++) {
      whole.push(...(this.#beginnings.get(phrase.slice(0, -cut)) ?? []));
    }
    return whole;
  }

  #add(entry: string, sense: Sense): void {
    const parts = fold(entry).match(ENTRY_PART) ?? [];
    const key = parts.join(' ');
    if (entry.startsWith('*')) return void this.#endings.push([key, sense]);
    if (parts[0] && parts.length > 1) this.#openers.add(parts[0]);
    const senses = entry.endsWith('*') ? this.#beginnings : this.#whole;
    senses.set(key, [...(senses.get(key) ?? []), sense]);
  }
}

function wordOf(text: string, senses: Sense[], isName = false): Word {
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

/** The tables of all languages. Each is arranged when a sentence first needs it. */
export class Vocabulary {
  readonly #tables: Record<string, LanguageTable>;
  readonly #dictionaries = new Map<string, Dictionary>();

  constructor(tables: Record<string, LanguageTable>) {
    this.#tables = tables;
  }

  /** Whether some language has words for a verb or thing of this name. */
  knows(type: 'verbs' | 'things', name: string): boolean {
    return Object.values(this.#tables).some((table) => table[type]?.[name] !== undefined);
  }

  /** The senses that the words of a command, a path or a tool's name have in English. */
  english(words: string[]): Word[] {
    return this.#read(
      words.map((text) => ({ text, startsWord: true })),
      ENGLISH,
    ).words;
  }

  /** Reads a sentence in the language that knows most of its words. English wins a tie. */
  read(sentence: string): Sentence {
    const parts = partsOf(sentence);
    const english = this.#read(parts, ENGLISH);
    const plain = parts.filter(({ isName, text }) => !isName && text !== ',');
    const isPlainlyEnglish =
      /^\p{ASCII}*$/u.test(sentence) && english.known >= Math.max(plain.length * 0.67, Math.min(plain.length, 4));
    if (isPlainlyEnglish) return english;
    return Object.keys(this.#tables)
      .filter((language) => language !== ENGLISH)
      .map((language) => this.#read(parts, language))
      .reduce((best, next) => (next.known > best.known ? next : best), english);
  }

  #dictionary(language: string): Dictionary {
    const dictionary = this.#dictionaries.get(language) ?? new Dictionary(this.#tables[language] ?? {});
    this.#dictionaries.set(language, dictionary);
    return dictionary;
  }

  #lookUp(parts: Part[], at: number, language: string): { senses: Sense[]; length: number; isBorrowed: boolean } {
    const own = this.#dictionary(language).lookUp(parts, at);
    if (language === ENGLISH) return { ...own, isBorrowed: false };
    const english = this.#dictionary(ENGLISH).lookUp(parts, at);
    const senses = english.senses.filter(({ type }) => type !== 'roles');
    return senses.length > 0 && english.length > own.length
      ? { senses, length: english.length, isBorrowed: true }
      : { ...own, isBorrowed: false };
  }

  /** "test-db" is a name that still says what it is. "force-push" and "peux-tu" are ordinary words. */
  #hyphenatedName(parts: Part[], language: string): Word | undefined {
    const text = parts[0]?.hyphenated?.text ?? '';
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

  #read(parts: Part[], language: string): Sentence & { known: number } {
    const words: Word[] = [];
    const isInOtherScript = parts.some(({ text }) => /[^\p{sc=Latin}\P{L}]/u.test(text));
    let known = 0;
    for (let at = 0, part = parts[0]; part; part = parts[at]) {
      const { text, hyphenated } = part;
      const name = hyphenated && this.#hyphenatedName(parts.slice(at, at + hyphenated.parts), language);
      if (name || part.isName) {
        words.push(name ?? wordOf(text, this.#sensesOfName(text), true));
        at += hyphenated?.parts ?? 1;
        continue;
      }
      const { senses, length, isBorrowed } = this.#lookUp(parts, at, language);
      const last = words.at(-1);
      const phrase = parts.slice(at, at + length).map((each) => each.text);
      if (text === ',') words.push({ ...wordOf(text, []), roles: ['conjunctions'] });
      else if (length > 0) words.push(wordOf(phrase.join(UNSPACED.test(text) ? '' : ' '), senses));
      else if (!part.startsWord && last && isUnknown(last)) last.text += text;
      else words.push(wordOf(text, [], isInOtherScript && /^[a-z]/.test(text)));
      // A borrowed word counts for a little less than in English itself, so that one word of a language's own decides.
      known += isBorrowed ? length * 0.9 : length;
      // Related languages share many words. The one in which they make a phrase is the likelier.
      if (has(last, 'determiners') && senses.some(({ type }) => type === 'things')) known += 0.5;
      at += Math.max(length, 1);
    }
    return { words, table: this.#tables[language] ?? {}, known };
  }
}
