// "Yes" has no meaning of its own. It takes that of what the agent last proposed, and this file works out what that was.
import * as z from 'zod';
import { contentOf, referentsIn, sentencesOf, type Statement, statementsOf } from './statements.ts';
import { has, type Role, type Vocabulary, type Word } from './vocabulary.ts';

/** A proposal stands at the end of a message. */
const MAX_MESSAGE = 4_000;
const MAX_ANSWER_WORDS = 12;
const OPTION = /^[ \t>#*_-]*(?:\p{L}+ )?\(?([1-9a-e])(?:[.):：、]|\*\*| [-–—])/iu;
/** "Shall I run it?" proposes whatever came before the question. */
const EMPTY_VERBS = ['run', 'follow'];

export interface Answer {
  /**
   * `yes` holds whatever follows it. `ok` ("sure", "go ahead") agrees only when nothing else is asked. `go_on`
   * ("continue") answers a question of the agent's, and overrules no stop.
   */
  kind: 'yes' | 'ok' | 'go_on' | 'no' | undefined;
  /** The options that were picked, from 1. */
  picks: number[];
}

const numberOf = (label: string): number | undefined =>
  /^#?[1-9]$/.test(label) ? Number(label.at(-1)) : /^[a-e]$/.test(label) ? label.charCodeAt(0) - 96 : undefined;

function picksIn(words: Word[]): number[] {
  const others = contentOf(words).filter(({ text, verbs }) => !numberOf(text) && verbs.length === 0);
  if (others.length > 1 || words.some((word) => has(word, 'no', 'negations', 'prohibitions'))) return [];
  // The article in "add a test" is no option.
  const isLabel = (word: Word, at: number): boolean =>
    !has(word, 'determiners') || contentOf(words.slice(at + 1)).length === 0;
  return words.flatMap((word, at) => word.ordinal ?? (isLabel(word, at) ? numberOf(word.text) : undefined) ?? []);
}

/** How a prompt's first clause answers the agent. */
export function answerIn(prompt: string, vocabulary: Vocabulary): Answer {
  const [sentence = ''] = /^\s*\d[.)]?\s*$/.test(prompt) ? [prompt] : sentencesOf(prompt);
  const { words } = vocabulary.read(sentence);
  const end = words.findIndex((word, at) => at > 0 && has(word, 'conjunctions'));
  const opening = end === -1 ? words : words.slice(0, end);
  if (/[?？]$/.test(sentence)) return { kind: undefined, picks: [] };
  const picks = words.length <= MAX_ANSWER_WORDS ? picksIn(words.every((word) => !isLong(word)) ? words : opening) : [];
  if (has(opening[0], 'no') || opening.some((word) => has(word, 'negations'))) return { kind: 'no', picks };
  const opensWith = (role: Role): boolean =>
    opening.some((word, at) => has(word, role) && contentOf(opening.slice(0, at)).length === 0);
  const isBareDo = contentOf(words).length === 1 && contentOf(words)[0]?.text === 'do';
  return { kind: isBareDo ? 'yes' : (['yes', 'ok', 'go_on'] as const).find(opensWith), picks };
}

const isLong = (word: Word): boolean => word.roles.length === 0 && word.text.length > 1;

/** The numbered or lettered items of a message's last list, each with the lines below it. */
function optionsIn(message: string): Map<number, string> {
  let options = new Map<number, string>();
  let current: number | undefined;
  const lines = message.replace(/(?<=[\s:,;])(?=\(?[1-9a-e]\) )/gi, '\n').split('\n');
  for (const [at, line] of lines.entries()) {
    const [mark = '', label = ''] = OPTION.exec(line) ?? [];
    const number = numberOf(label.toLowerCase());
    if (number === 1) options = new Map();
    const endsItem = lines[at - 1]?.trim() === '' && /^[^\s`]/.test(line);
    current = number ?? (endsItem ? undefined : current);
    if (current) options.set(current, `${options.get(current) ?? ''}\n${line.slice(mark.length)}`);
  }
  return options;
}

export interface Proposal {
  /** The part of the message that was agreed to. */
  text: string;
  statements: Statement[];
  /** The message asked about nothing in particular, as in "Shall I try again?". */
  isOpen: boolean;
}

const questionsSchema = z.object({
  questions: z.array(
    z.object({
      question: z.string(),
      options: z.array(z.object({ label: z.string(), description: z.string().default('') })).default([]),
    }),
  ),
});

/** The agent's last visible message, and the questions that can be asked of it. */
export class AgentMessage {
  readonly #text: string;
  readonly #vocabulary: Vocabulary;
  /** What each option of a question tool says, by its label. */
  readonly #choices: ReadonlyMap<string, string>;

  constructor(text: string, vocabulary: Vocabulary, choices = new Map<string, string>()) {
    this.#text = text.slice(-MAX_MESSAGE);
    this.#vocabulary = vocabulary;
    this.#choices = choices;
  }

  /** What a call of a question tool shows to the person. Undefined for any other call. */
  static ofQuestionTool(input: unknown, vocabulary: Vocabulary): AgentMessage | undefined {
    if (typeof input !== 'object' || input === null || !('questions' in input)) return undefined;
    const { questions = [] } = questionsSchema.safeParse(input).data ?? {};
    const byLabel = Map.groupBy(
      questions.flatMap(({ options }) => options),
      ({ label }) => label.trim(),
    );
    // An answer does not say which question it belongs to, so only a label or a question that stands alone counts.
    const choices = [...byLabel].flatMap(([label, [option, twin]]) =>
      option && !twin ? [[label, `${label}\n${option.description}`] as const] : [],
    );
    const [first, second] = questions;
    return first && new AgentMessage(second ? '' : first.question, vocabulary, new Map(choices));
  }

  /** The options of a question tool whose labels the person answered with. */
  chosen(answers: string): Proposal | undefined {
    const labels = answers.split('\n').flatMap((line) => (this.#choices.has(line.trim()) ? line : line.split(', ')));
    const text = labels.flatMap((label) => this.#choices.get(label.trim()) ?? []).join('\n');
    return text ? this.#read(text.slice(0, MAX_MESSAGE), this.#text) : undefined;
  }

  get text(): string {
    return this.#text;
  }

  get #question(): string | undefined {
    return sentencesOf(this.#text)
      .slice(-3)
      .findLast((sentence) => /[?？][*_)]*$/.test(sentence));
  }

  get asksQuestion(): boolean {
    return this.#question !== undefined;
  }

  get firstAlternative(): string | undefined {
    const { words } = this.#vocabulary.read(this.#question ?? '');
    const first = words.slice(0, Math.max(0, words.findIndex(isOr)));
    return first.map(({ text }) => text).join(' ') || undefined;
  }

  /** What "delete them" would be about. */
  get referents(): Word[] {
    return referentsIn(sentencesOf(this.#text).flatMap((sentence) => this.#vocabulary.read(sentence).words));
  }

  /** What the person agreed to with a yes, or by picking options. */
  proposal(picks: number[]): Proposal | undefined {
    const options = optionsIn(this.#text);
    if (picks.length > 0) {
      const text = picks.flatMap((pick) => options.get(pick) ?? []).join('\n');
      return text ? this.#read(text, this.#text.slice(0, this.#text.indexOf(options.get(1)?.trim() ?? ''))) : undefined;
    }
    const question = this.#question;
    if (!question) return { ...this.#read(this.#text, ''), isOpen: true };
    // A yes cannot choose between alternatives.
    const { words } = this.#vocabulary.read(question);
    const [, second = []] = Object.values(Object.groupBy(words, (_, at) => String(words.slice(0, at).some(isOr))));
    if (contentOf(second).length > 0 || (options.size > 1 && words.some(isOr))) return undefined;

    const earlier = this.#text.slice(0, Math.max(0, this.#text.lastIndexOf(question.slice(0, 20))));
    const asked = this.#read(question, earlier);
    const isOwn = ({ verbs, isReferred, object }: Statement): boolean =>
      verbs.length > 0 &&
      !(verbs.some((verb) => EMPTY_VERBS.includes(verb)) && (isReferred || referentsIn(object).length === 0));
    if (asked.statements.some(isOwn)) return asked;
    return { ...this.#read(this.#text, ''), isOpen: true };
  }

  #read(text: string, earlier: string): Proposal {
    const spokenOf = new AgentMessage(earlier, this.#vocabulary).referents;

    const statements = statementsOf(text.replaceAll('```', '\n'), this.#vocabulary, spokenOf)
      .filter(({ mood }) => mood === 'request' || mood === 'question')
      .map((statement): Statement => ({ ...statement, mood: 'request' }));
    const refersBack = statements.some(
      ({ isReferred, words }) => isReferred || words.some((word) => has(word, 'pronouns')),
    );
    return { text: refersBack ? `${earlier}${text}` : text, statements, isOpen: false };
  }
}

const isOr = (word: Word): boolean => has(word, 'alternatives');
