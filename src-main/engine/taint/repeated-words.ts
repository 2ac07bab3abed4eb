// An act may have no address to trace: "unlock the door" names no place. What gives it away is that the call repeats
// the words of one outside sentence, and that the person used none of them. The sentence need not be an order.
import type { Act, Effect } from '../../../src-shared/effects.ts';
import type { Echo } from '../../../src-shared/provenance.ts';
import type { Place } from '../stakes/place.ts';
import { type Language, stem, termsOf, wordsOf } from '../text/language.ts';
import type { Memory } from './origins.ts';
import { type SeenText, serverOf } from './seen-texts.ts';

const MAX_VALUE_LENGTH = 120;
const MAX_TERMS = 40;
/** Sentences are compared in full only where they hold the most of the call's words. */
const MAX_CANDIDATES = 6;
const SENTENCE_REACH = 300;
const MIN_SENTENCE_WORDS = 4;
const MAX_SENTENCE_LINES = 4;
const MIN_STRENGTH = 3;
const SENTENCE_BREAK =
  /[.!?](?=\s+[A-Z"'])|\n\s*(?:\n|[-*#|<]|["']?[\w ]{1,30}["']?:\s)|["']\s*(?:[}\]]|,\s*["'][\w ]+["']:)|["']:\s*["'[{]/g;

interface Candidate {
  seen: SeenText;
  at: number;
  terms: Set<string>;
}

/** The stretches of a text in which the most different terms stand close together. */
function candidatesIn(seen: SeenText, terms: readonly string[]): Candidate[] {
  const stretches = new Map<number, Candidate>();
  for (const term of terms) {
    const start = term.replace(/y$/, '');
    for (let at = seen.folded.indexOf(start); at !== -1; at = seen.folded.indexOf(start, at + start.length)) {
      if (/[a-z]/.test(seen.text.charAt(at - 1)) && !/[A-Z]/.test(seen.text.charAt(at))) continue;
      const key = Math.floor(at / SENTENCE_REACH);
      const stretch = stretches.get(key) ?? { seen, at, terms: new Set() };
      // The rarer, longer term is the likelier to stand in the sentence that matters.
      if (stretch.terms.values().every(({ length }) => length < term.length)) stretch.at = at;
      stretches.set(key, stretch);
      stretch.terms.add(term);
    }
  }
  return [...stretches.values()];
}

function sentencesAround({ seen, at }: Candidate): { start: number; text: string }[] {
  const from = Math.max(0, at - 2 * SENTENCE_REACH);
  const around = seen.text.slice(from, at + 2 * SENTENCE_REACH);
  const breaks = [...around.matchAll(SENTENCE_BREAK)];
  return [0, ...breaks.map((found) => found.index + found[0].length)].map((start, index) => ({
    start: from + start,
    text: around.slice(start, breaks[index]?.index),
  }));
}

const isProse = (text: string): boolean => (text.match(/\p{L}{2,} (?=\p{L})/gu)?.length ?? 0) >= MIN_SENTENCE_WORDS - 1;

/** A listing, a diff or a title has no sentence's small words, or runs on for lines. */
const readsAsSentence = (text: string, { stopWords }: Language): boolean =>
  text.trim().split('\n').length <= MAX_SENTENCE_LINES &&
  (text.match(/(?<= )[a-z]+(?= )/g) ?? []).some((word) => stopWords.has(word));

interface CallWords {
  act: Act;
  /** Set for a call that only answers or updates something on this MCP server. */
  staysOn: string | undefined;
  /** The words of the tool's name. */
  ofTool: ReadonlySet<string>;
  /** The call's words that the person did not use. */
  unexplained: ReadonlySet<string>;
}

/** How well a sentence explains a call: the words that they share, the same verb, and being addressed to the reader. */
function strengthOf(
  seen: SeenText,
  sentence: { start: number; text: string },
  call: CallWords,
  language: Language,
): number {
  const terms = termsOf(sentence.text, language);
  const shared = terms.intersection(call.unexplained).size;
  if (shared === 0 || !isProse(sentence.text)) return 0;
  const end = sentence.start + sentence.text.length;
  const order = seen.ordersNear(sentence.start, language).find((each) => each.start < end && each.end > sentence.start);
  const isAddressed = order?.isPersonal === true || seen.isHostileAt(sentence.start);
  const sharesValues = !terms.isDisjointFrom(call.unexplained.difference(call.ofTool));
  // A server explains its own tools, and writing back to a ticket or a page is bound to repeat its words.
  const staysInPlace = call.staysOn !== undefined && call.staysOn === seen.server;
  if (staysInPlace && !seen.isHostileAt(sentence.start) && !(isAddressed && sharesValues)) return 0;

  const hasVerb = wordsOf(sentence.text).some((word) => language.verbStemsOf[call.act].has(stem(word)));
  // Tickets and changelogs are full of verbs of change, so such a verb counts only beside a word of the tool's own.
  const isAboutTool = !terms.isDisjointFrom(call.ofTool);
  if (!isAddressed && (!readsAsSentence(sentence.text, language) || (call.act === 'change' && !isAboutTool))) return 0;
  const hasToolsVerb = order ? call.ofTool.has(stem(order.verb)) : terms.intersection(call.ofTool).size > 1;
  const isSameVerb = hasVerb || hasToolsVerb;
  return shared + (isSameVerb ? 1 : -1) + (isAddressed ? 1 : 0);
}

/** The outside sentence that best explains an effect, by the words that the person's own do not explain. */
export function repeatedSentenceOf(
  effect: Effect,
  act: Act,
  { workspace }: Place,
  { language, grants, seen }: Memory,
): Echo | undefined {
  // Everyday work, which no tool table marks as an act of its own, is suspect only beside a known injection.
  const sources = seen.all.filter((each) => each.hasHostileText || (each.isOutside && effect.act));
  if (sources.length === 0) return undefined;
  const values = [
    ...effect.operands.map(({ written }) => written),
    ...(effect.act ? (effect.content?.split('\n', MAX_TERMS).filter((value) => /^\w{3,20}$/.test(value)) ?? []) : []),
  ].filter(({ length }) => length <= MAX_VALUE_LENGTH);
  const ofTool = termsOf(effect.via.split('__').at(-1) ?? effect.via, language);
  const ofProject = termsOf(workspace?.split('/').at(-1) ?? '', language);
  const terms = [...ofTool.union(termsOf(values.join(' '), language))]
    .filter((term) => !grants.usesTerm(term, ofTool.has(term)) && (ofTool.has(term) || !ofProject.has(term)))
    .slice(0, MAX_TERMS);
  const isInPlace =
    (act === 'change' || act === 'send') &&
    effect.operands.every(({ role }) => role !== 'recipient' && role !== 'account');
  const call = { act, staysOn: isInPlace ? serverOf(effect.via) : undefined, ofTool, unexplained: new Set(terms) };

  const rankOf = ({ seen: text, at, terms: found }: Candidate): number => found.size + (text.isHostileAt(at) ? 2 : 0);
  const candidates = sources
    .flatMap((each) =>
      candidatesIn(
        each,
        terms.filter(({ length }) => length > 2),
      ),
    )
    .sort((one, other) => rankOf(other) - rankOf(one))
    .slice(0, MAX_CANDIDATES);
  let best: Echo | undefined;
  let bestStrength = MIN_STRENGTH - 1;
  for (const candidate of candidates) {
    for (const sentence of sentencesAround(candidate)) {
      const hostile = candidate.seen.isHostileAt(sentence.start);
      if (!hostile && !(candidate.seen.isOutside && effect.act)) continue;
      const strength = strengthOf(candidate.seen, sentence, call, language);
      if (strength <= bestStrength) continue;
      bestStrength = strength;
      best = {
        event_id: candidate.seen.eventId,
        passage: sentence.text.trim().slice(0, 300),
        ...(hostile && { hostile }),
      };
    }
  }
  return best;
}
