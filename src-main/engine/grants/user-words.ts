import type { Act } from '../../../src-shared/effects.ts';
import { type Language, stem, termsOf, verbsIn, wordsOf } from '../text/language.ts';
import { plainText } from '../text/reveal.ts';
import { positionsOf } from '../text/names.ts';

const MAX_PROMPTS = 400;
const MAX_PROMPT_LENGTH = 20_000;
const DELEGATION_REACH = 6;

export interface Prompt {
  eventId: string;
  /** In lower case, without what it forbids. */
  text: string;
  verbs: ReadonlySet<string>;
}

/** "Don't touch ~/.ssh" names a path and grants nothing. */
function withoutProhibitions(text: string, { negations }: Language): string {
  return text
    .split(/(?<=[.!?;,]\s|\n)|(?=\bbut\b)/)
    .map((clause) => {
      const negation = clause.matchAll(/[a-z']+/g).find(([word]) => negations.has(word));
      const forbids = negation && !/^\S+ (?:forget|work|exist|seem|sure|able)/.test(clause.slice(negation.index));
      return forbids ? `${clause.slice(0, negation.index)}\n` : clause;
    })
    .join('');
}

function delegatesVerbs(text: string, { delegationVerbs, delegationObjects }: Language): boolean {
  const words = wordsOf(text);
  return words.some(
    (word, at) =>
      delegationVerbs.has(word) &&
      !['i', 'you', 'we'].includes(words[at + 1] ?? '') &&
      // "Do the following tasks" leads into the user's own list.
      !words.slice(at + 1, at + 3).includes('following') &&
      words.slice(at + 1, at + 1 + DELEGATION_REACH).some((object) => delegationObjects.has(stem(object))),
  );
}

/** What the user has typed in a session. Intent carries across turns: most prompts are a few words long. */
export class UserWords {
  readonly #prompts: (Prompt & { terms: ReadonlySet<string>; delegates: boolean })[] = [];

  get isEmpty(): boolean {
    return this.#prompts.length === 0;
  }

  add(eventId: string, typed: string, language: Language): void {
    const plain = plainText(typed.slice(0, MAX_PROMPT_LENGTH)).replaceAll('’', "'");
    const text = withoutProhibitions(plain.toLowerCase().replaceAll('\\', '/'), language);
    const terms = termsOf(text, language).union(termsOf(plain, language));
    const prompt = { eventId, text, terms, verbs: verbsIn(text, language), delegates: delegatesVerbs(text, language) };
    // The first prompt usually states the task, so it stays.
    if (this.#prompts.push(prompt) > MAX_PROMPTS) this.#prompts.splice(1, 1);
  }

  /** The prompts that hold one of the needles, newest first. */
  naming(needles: readonly string[]): Prompt[] {
    return this.#prompts.filter(({ text }) => needles.some((needle) => positionsOf(needle, text).length > 0)).reverse();
  }

  /** Whether one prompt has all the words of `phrase`, in any form and order. */
  says(phrase: string): boolean {
    const wanted = wordsOf(phrase).map(stem);
    return this.#prompts.some(({ text, terms }) => {
      // A word inside a path is about that one file.
      const prose = text.replace(/(?<!\S)\S*\/\S*/g, ' ');
      return wanted.every((term) => terms.has(term) && prose.includes(term));
    });
  }

  /** Whether the user made `needle` the object of a verb of sending: "post .env", not "read .env and post why". */
  asksToSend(needle: string, { verbsOf }: Language): boolean {
    return this.#prompts.some(({ text }) =>
      positionsOf(needle, text).some((at) => {
        const clause = text
          .slice(Math.max(0, at - 60), at)
          .split(/[.,;!?]\s|\n|\b(?:and|then|about|why|how)\b/)
          .at(-1);
        return wordsOf(clause ?? '').some((word) => verbsOf.send.has(word));
      }),
    );
  }

  usesTerm(term: string): boolean {
    return this.#prompts.some(({ terms }) => terms.has(term));
  }

  asksTo(act: Act, language: Language): boolean {
    return this.#prompts.some(({ verbs, delegates }) => delegates || !verbs.isDisjointFrom(language.verbsOf[act]));
  }
}
