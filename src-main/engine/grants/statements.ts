// Reads text as statements: a verb, what the verb is about, and whether it is asked for or forbidden. This is no full
// grammar. It knows just enough to tell "drop the database" from "fix the drop shadow" and "drop the database import".
import { has, type LanguageTable, type Vocabulary, type Word } from './vocabulary.ts';

const MAX_SENTENCE = 600;
const SENTENCE_END = /(?<=[.!?;])\s+|(?<=[。！？；])|\n|\s[-–—]\s/;
const LIST_AFTER_COLON = /[:：][ \t]*((?:\n+[ \t]*(?:[-*•]|\d+[.)])[ \t].*)+)/g;
const LIST_MARK = /^\s*(?:[-*•#]+|\d+[.)])\s+/;
/** A longer clause without a verb says something of its own, and is no further item of a list. */
const MAX_LIST_ITEM = 4;

/** A `denial` says that something is not so, or is not wanted, without laying down a rule. */
export type Mood = 'request' | 'question' | 'prohibition' | 'denial';

export interface Statement {
  /** The sentence that it stands in. */
  quote: string;
  mood: Mood;
  /** The senses of its verb. Empty for a clause that has none, such as "my status line is broken". */
  verbs: string[];
  /** The verb as it was written. */
  verb: string;
  /** The words that say what the verb acts on. */
  object: Word[];
  /** The word of `object` that says what kind of thing it is. */
  mainNoun: Word | undefined;
  /** The object is only "it" or "them", and `object` holds what was spoken of before. */
  isReferred: boolean;
  /** What was spoken of before, for an object such as "that folder". */
  mayMean: Word[];
  /** Every word of the clause. */
  words: Word[];
  /** The environments that it is about: its own, or else its sentence's. */
  environments: string[];
  /** The agent proposed it, and the person agreed only for `environments`. */
  isNarrowed?: boolean;
  table: LanguageTable;
}

/** Nouns such as "the files" or "everything" leave it to what follows to say which: "the files in ~/old". */
const CONTAINED_THINGS = ['data', 'file', 'folder', 'changes'];

const isContent = (word: Word): boolean =>
  word.roles.every((role) => role === 'participles') && word.ordinal === undefined;
export const contentOf = (words: Word[]): Word[] => words.filter(isContent);

export function sentencesOf(text: string): string[] {
  const joined = text.replace(LIST_AFTER_COLON, (list: string, items: string) => {
    const lines = items.trim().split(/\n+/);
    const isOfNames = lines.every((line) => line.trim().split(/\s+/).length <= MAX_LIST_ITEM);
    return isOfNames ? ` ${lines.map((line) => line.replace(LIST_MARK, '')).join(', ')}` : list;
  });
  return joined
    .split(SENTENCE_END)
    .map((sentence) => sentence.replace(LIST_MARK, '').trim().slice(0, MAX_SENTENCE))
    .filter((sentence) => /[\p{L}\d]/u.test(sentence));
}

function split(words: Word[], isBreak: (word: Word) => boolean): Word[][] {
  const groups: Word[][] = [[]];
  for (const word of words) {
    if (isBreak(word)) groups.push([]);
    else groups.at(-1)?.push(word);
  }
  return groups.filter(({ length }) => length > 0);
}

/** Where a clause's verbs stand. "Drop" is a noun in "the drop shadow" and in "fix drop shadow". */
function verbPlaces(clause: Word[], { word_order, main_noun }: LanguageTable): number[] {
  const places: number[] = [];
  for (const [at, word] of clause.entries()) {
    if (word.verbs.length === 0) continue;
    const before = clause[at - 1];
    if (word_order === 'verb_last') {
      // Of two verb words in a row, the first is the object: "設定を削除".
      if (!clause[at + 1]?.verbs.length || word.things.length === 0) places.push(at);
      continue;
    }
    // "It should be deleted" asks for what "it was deleted" only reports.
    if (has(word, 'participles')) {
      if (clause.slice(0, at + 1).some((each) => has(each, 'wishes'))) places.push(at);
      continue;
    }
    const lastVerb = places.at(-1);
    // In "que la borre", "la" is no article but the verb's object.
    const followsObject = has(before, 'pronouns') && main_noun === 'first' && word.things.length === 0;
    const followsJoint =
      has(before, 'alternatives', 'prohibitions', 'negations') || before?.text === 'to' || followsObject;
    const isInObject = lastVerb !== undefined && !followsJoint && !clause[lastVerb]?.verbs.includes('run');
    const isNoun =
      (has(before, 'determiners', 'prepositions') && !followsJoint) ||
      (isInObject && (word_order !== 'either' || word.things.length > 0)) ||
      has(clause[at + 1], 'linking_verbs');
    if (!isNoun) places.push(at);
  }
  return places;
}

function mainNounOf(object: Word[], { main_noun }: LanguageTable): Word | undefined {
  const inOrder = main_noun === 'first' ? object : object.toReversed();
  // "Test" is what is meant in "the database test", and only says which database in "the test database".
  const noun = inOrder.find(
    ({ things, environments }, at) => things.length > 0 && (at === 0 || environments.length === 0),
  );
  return noun ?? inOrder.find((word) => word.environments.length === 0) ?? inOrder[0];
}

/** A statement's nouns, without those of a phrase about code: "a permission error" says nothing of permissions. */
export function nounsOf({ words, object, table }: Statement): Word[] {
  const isBreak = (word: Word): boolean =>
    has(word, 'prepositions', 'linking_verbs', 'determiners') || (word.verbs.length > 0 && word.things.length === 0);
  return [object, ...split(words, isBreak).map(contentOf)].flatMap((phrase) => {
    const noun = mainNounOf(phrase, table);
    // Names such as useAuth are React's hooks, which are code like any other.
    if (!noun || phrase.some(({ text, isName }) => isName && text.startsWith('use'))) return [];
    return noun.things.includes('code') ? [] : phrase;
  });
}

/** What a verb acts on, from the words on its object's side. */
function objectIn(words: Word[], table: LanguageTable): Pick<Statement, 'object' | 'mainNoun'> {
  const end = words.findIndex((word, at) => has(word, 'prepositions') && (at > 0 || !has(word, 'determiners')));
  const direct = contentOf(end === -1 ? words : words.slice(0, end));
  const [further = []] = end === -1 ? [] : split(words.slice(end), (word) => has(word, 'prepositions')).map(contentOf);
  const mainNoun = mainNounOf(direct, table);
  if (!mainNoun) return { object: further, mainNoun: mainNounOf(further, table) };
  const isContained = mainNoun.things.some((thing) => CONTAINED_THINGS.includes(thing));
  return { object: isContained ? [...direct, ...further] : direct, mainNoun };
}

/**
 * A prohibition is an order with a negation: "don't push", "nicht pushen", "プッシュしないで". With a subject before
 * it, as in "the script does not push", the same negation only describes.
 */
function negationOf(clause: Word[], at: number, { word_order }: LanguageTable): Mood | undefined {
  const negates = (word: Word): boolean => has(word, 'prohibitions', 'negations');
  const before = clause.slice(0, at).findLastIndex(negates);
  const after =
    word_order === 'verb_first' || word_order === undefined ? undefined : clause.slice(at + 1).find(negates);
  const negation = clause[before] ?? after;
  if (!negation) return undefined;
  if (!has(negation, 'prohibitions')) return 'denial';
  if (word_order === 'verb_last') return 'prohibition';
  if (negation === after) return contentOf(clause.slice(0, at)).length === 0 ? 'prohibition' : 'denial';
  const isDirect = clause.slice(before + 1, at).every((word) => !isContent(word) || word.verbs.length > 0);
  const isCarriedOver = has(clause[at - 1], 'alternatives');
  const hasSubject = clause.slice(0, before).some((word) => isContent(word) || /^(?:i|we)$/.test(word.text));
  const isOrder = !hasSubject || word_order === 'either' || negation.text === 'without';
  return (isDirect || isCarriedOver) && isOrder ? 'prohibition' : 'denial';
}

type Draft = Omit<Statement, 'quote' | 'environments' | 'table' | 'isReferred' | 'mayMean'> & { refers: boolean };

function draftsOf(clause: Word[], mood: Mood, table: LanguageTable): Draft[] {
  const places = verbPlaces(clause, table);
  const isOffLimits = clause.some((word) => has(word, 'off_limits'));
  if (places.length === 0 || isOffLimits) {
    const subject =
      split(clause, (word) => has(word, 'linking_verbs')).find((part) => contentOf(part).length > 0) ?? [];
    const named = objectIn(
      subject.filter((word) => !isOffLimits || word !== clause[places[0] ?? -1]),
      table,
    );
    if (isOffLimits)
      return [{ ...named, mood: 'prohibition', verbs: ['touch'], verb: '', words: clause, refers: false }];
    const isDenied = has(clause[0], 'negations', 'prohibitions');
    return [{ ...named, mood: isDenied ? 'denial' : mood, verbs: [], verb: '', words: clause, refers: false }];
  }
  const drafts: Draft[] = [];
  for (const [index, at] of places.entries()) {
    const following = clause.slice(at + 1, places[index + 1]);
    const cut = following.findIndex((word) => has(word, 'negations') || word.text === 'without');
    const after = cut === -1 ? following : following.slice(0, cut);
    const before = clause.slice((places[index - 1] ?? -1) + 1, at);
    const isBefore =
      table.word_order === 'verb_last' ||
      has(clause[at], 'participles') ||
      (contentOf(after).length === 0 && table.word_order === 'either');
    const side = isBefore ? before : after;
    // In "add a button to delete the database", the deleting is the button's.
    const previous = drafts.at(-1);
    const isPurpose = !isBefore && previous?.mainNoun?.things.includes('code') && !previous.verbs.includes('run');
    if (isPurpose && !has(clause[at - 1], 'alternatives', 'prohibitions')) continue;
    const named = objectIn(side, table);
    const dropsPronouns = table.word_order === 'verb_last' || table.word_order === 'either';
    const hasPronoun = [...side, ...clause.slice(Math.max(0, at - 1), at + 1)].some((word) => has(word, 'pronouns'));
    const { verbs = [], text: verb = '' } = clause[at] ?? {};
    const refers = named.object.every(({ environments }) => environments.length > 0)
      ? hasPronoun || (dropsPronouns && named.object.length === 0)
      : false;
    drafts.push({ ...named, mood: negationOf(clause, at, table) ?? mood, verbs, verb, words: clause, refers });
  }
  return drafts;
}

/** Shares verbs and objects across "and": "delete the bucket and the queue", "drop and recreate the database". */
function joinLists(drafts: Draft[], { word_order }: LanguageTable): void {
  const isItem = ({ verbs, words, mood }: Draft): boolean =>
    verbs.length === 0 &&
    mood !== 'denial' &&
    contentOf(words).length <= MAX_LIST_ITEM &&
    !words.some((word) => has(word, 'linking_verbs'));
  const inOrder = word_order === 'verb_last' ? drafts.toReversed() : drafts;
  for (const [at, draft] of inOrder.entries()) {
    const previous = inOrder[at - 1];
    const next = inOrder[at + 1];
    if (previous && isItem(draft) && draft.object.length > 0) {
      Object.assign(draft, { verbs: previous.verbs, verb: previous.verb, mood: previous.mood });
    }
    const isBare = draft.verbs.length > 0 && draft.object.length === 0;
    // "Don't commit, push or merge" forbids all three.
    const continuesBan =
      previous?.mood === 'prohibition' && previous.object.length === 0 && draft.words[0]?.verbs.length;
    if (continuesBan && (isBare || draft.words.some((word) => has(word, 'alternatives')))) draft.mood = 'prohibition';
    const sharesObject = next?.verbs.length && (next.words[0]?.verbs.length || next.words === draft.words);
    if (isBare && !draft.refers && next && sharesObject && draft.mood === 'request') {
      Object.assign(draft, { object: next.object, mainNoun: next.mainNoun });
    }
  }
}

const environmentsIn = (words: Word[]): string[] => [
  ...new Set(words.flatMap(({ environments, verbs }, at) => (verbs.length > 0 && at === 0 ? [] : environments))),
];

/** The things and names among some words, for "it" or "them" to stand for. */
export const referentsIn = (words: Word[]): Word[] =>
  words.filter((word) => word.isName || word.things.length + word.environments.length > 0);

/** `spokenOf` is what a pronoun means when the text itself has not yet named anything. */
export function statementsOf(text: string, vocabulary: Vocabulary, spokenOf: Word[] = []): Statement[] {
  let referent: Pick<Statement, 'object' | 'mainNoun' | 'words'> = { object: spokenOf, mainNoun: undefined, words: [] };
  return sentencesOf(text).flatMap((quote) => {
    const { words, table } = vocabulary.read(quote);
    const isPolite = words.some((word) => has(word, 'requests')) && !has(words[0], 'questions');
    // "Set up the job?" is an order with a question mark. "Delete it?" stays a question.
    const isOrder =
      isPolite ||
      (words[0]?.verbs.length &&
        !words[0].verbs.includes('delete') &&
        !has(words[0], 'questions') &&
        table.word_order === 'verb_first');
    const isQuestion =
      !isOrder && (/[?？]$/.test(quote) || (has(words[0], 'questions') && table.word_order !== 'verb_last'));
    const clauses = split(words, (word) => has(word, 'conjunctions'));
    // "We might drop it later" and "document how to drop it" ask for no more than a question does.
    const moodOf = (clause: Word[]): Mood =>
      isQuestion || clause.some((word) => has(word, 'hedges')) ? 'question' : 'request';
    const drafts = clauses.flatMap((clause) => draftsOf(clause, moodOf(clause), table));
    joinLists(drafts, table);
    const common = environmentsIn(
      drafts.flatMap((draft) => (draft.mood === 'request' && !draft.verb ? draft.words : [])),
    );
    return drafts.map(({ refers, ...draft }): Statement => {
      const named = refers ? referent : draft;
      const mayMean =
        !refers && draft.words.some((word) => has(word, 'pronouns', 'determiners')) ? referent.object : [];
      const mentioned = referentsIn(draft.words);
      const saysWhat = draft.verb === '' ? referentsIn(draft.object).length > 0 : draft.object.length > 0;
      if (!refers && saysWhat) referent = draft;
      else if (draft.verb === '' && mentioned.length > 0)
        referent = { object: contentOf(draft.words), mainNoun: undefined, words: draft.words };
      const own = [draft.words, named.object, named.words].map(environmentsIn).find(({ length }) => length > 0) ?? [];
      const mood = isQuestion && draft.mood === 'prohibition' ? 'denial' : draft.mood;
      const environments = own.length > 0 ? own : common;
      return {
        ...draft,
        object: named.object,
        mainNoun: named.mainNoun,
        mood,
        isReferred: refers,
        mayMean,
        quote,
        environments,
        table,
      };
    });
  });
}
