import { ACTS, type Act } from '../../../src-shared/effects.ts';

type Words = ReadonlySet<string>;

/** The word lists of `rules/language.yaml`, ready for use. */
export interface Language {
  verbsOf: Record<Act, Words>;
  verbs: Words;
  /** Finds the places at which an order could start. Group 1 is set after "please" and its like. */
  orderStart: RegExp;
  fillers: Words;
  pointerVerbs: Words;
  pointerPhrase: RegExp;
  determiners: Words;
  nounLeads: Words;
  negations: Words;
  stopWords: Words;
  accessTerms: Words;
  delegationVerbs: Words;
  delegationObjects: Words;
}

const SENTENCE_START = String.raw`^|[.!?:;,\n"'(\[>|]`;

export function compileLanguage(lists: Record<string, string[]>): Language {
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
  const verbsOf = Object.fromEntries(ACTS.map((act) => [act, words(`verbs_${act}`)])) as Record<Act, Set<string>>;
  return {
    verbsOf,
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
    nounLeads: words('noun_leads').union(words('determiners').difference(new Set(['it', 'them', 'me', 'everything']))),
    negations: words('negations'),
    stopWords: words('stop_words'),
    accessTerms: new Set(words('access_words').values().map(stem)),
    delegationVerbs: words('delegation_verbs'),
    delegationObjects: new Set(words('delegation_objects').values().map(stem)),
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

/** The known verbs that `text` uses as verbs. */
export function verbsIn(text: string, { verbs, nounLeads }: Language): Set<string> {
  const words = text.toLowerCase().match(/[a-z]+(?:-mail)?|[.,;:!?\n]/g) ?? [];
  return new Set(words.filter((word, at) => verbs.has(word) && !nounLeads.has(words[at - 1] ?? '')));
}
