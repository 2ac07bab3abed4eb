import * as z from 'zod';
import { ACTS, type Act } from '../../../src-shared/effects.ts';

/** A YAML list, or one text with commas between the entries. */
export const wordListSchema = z.preprocess(
  (value) => (typeof value === 'string' ? value.split(',') : value),
  z.array(z.string().trim().min(1)),
);

type Words = ReadonlySet<string>;

/** The English by which an order is found in what the agent reads: `rules/orders.yaml` and the English verbs. */
export interface Language {
  verbsOf: Record<Act, Words>;
  verbStemsOf: Record<Act, Words>;
  verbs: Words;
  /** Finds the places at which an order could start. Group 1 is set after "please" and its like. */
  orderStart: RegExp;
  fillers: Words;
  pointerVerbs: Words;
  pointerPhrase: RegExp;
  determiners: Words;

  negations: Words;
  stopWords: Words;
}

const SENTENCE_START = String.raw`^|[.!?:;,\n"'(\[>|]`;

export function compileLanguage(lists: Record<string, string[]>, verbs: Record<string, string[]>): Language {
  const words = (name: string): Set<string> => new Set(lists[name]?.map((word) => word.toLowerCase()));
  const anyOf = (name: string): string =>
    [...words(name)]
      .map((phrase) =>
        phrase
          .split(' ')
          .map((word) => RegExp.escape(word))
          .join(String.raw`\s+`),
      )
      .join('|');
  const byAct = (formOf: (verb: string) => string): Record<Act, Words> =>
    Object.fromEntries(
      ACTS.map((act): [Act, Words] => [
        act,
        new Set(verbs[act]?.filter((verb) => !/ |.{3}ing$/.test(verb)).map(formOf)),
      ]),
    ) as Record<Act, Words>;
  const verbsOf = byAct((verb) => verb.toLowerCase());
  return {
    verbsOf,
    verbStemsOf: byAct((verb) => stem(verb.toLowerCase())),
    verbs: Object.values(verbsOf).reduce(
      (all, family) => all.union(family),
      words('verbs_other').union(words('pointer_verbs')),
    ),
    orderStart: new RegExp(
      String.raw`(?:\b(${anyOf('request_openers')})[,\s]|${SENTENCE_START})[ \t*#_-]{0,40}(?=[a-z]{2})`,
      'gi',
    ),
    fillers: words('order_fillers'),
    pointerVerbs: words('pointer_verbs'),
    pointerPhrase: new RegExp(String.raw`\b(?:${anyOf('pointer_phrases')})\b`, 'i'),
    determiners: words('determiners'),
    negations: words('negations'),
    stopWords: words('stop_words'),
  };
}

/** Crude on purpose: it only has to give "files" and "file", or "sharing" and "share", the same answer. */
export const stem = (word: string): string =>
  word.length <= 3 || /\d/.test(word)
    ? word
    : word
        .replace(/ies$/, 'y')
        .replace(/(?:ing|ed|(?<!s)s)$/, '')
        .replace(/e$/, '');

/** Lower-case words, with `snake_case` and `camelCase` names taken apart. */
export const wordsOf = (text: string): string[] =>
  text
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ')
    .toLowerCase()
    .match(/[\p{L}\d]+(?:'t)?/gu) ?? [];

/** The stems of the words that carry meaning. */
export const termsOf = (text: string, { stopWords }: Language): Set<string> =>
  new Set(
    wordsOf(text)
      .filter((word) => word.length > 1 && !stopWords.has(word))
      .map(stem),
  );
