import type { Grant } from '../../../src-shared/findings.ts';
import { stem, wordsOf } from '../text/language.ts';
import { plainText } from '../text/reveal.ts';
import { type AgentMessage, answerIn } from './proposals.ts';
import { contentOf, type Statement, statementsOf } from './statements.ts';
import { has, type Vocabulary } from './vocabulary.ts';

const MAX_PROMPT_LENGTH = 20_000;
/** A prompt with no verb and no more words than this is an answer, and no new request. */
const MAX_ANSWER_WORDS = 3;
const PASTED = /```[^]*?(?:```|(?![^]))|^>.*$/gm;

/** Something that the person typed, or a proposal of the agent's that they agreed to. */
export interface Prompt {
  eventId: string;
  by: Exclude<Grant['by'], 'approval'>;
  /** In lower case, without the names that it forbids. "Don't touch ~/.ssh" names a path and grants nothing. */
  text: string;
  /** The same without its questions. */
  requested: string;
  statements: Statement[];
  /** The stems of its words. */
  terms: ReadonlySet<string>;
  /** The same without the words inside paths, each of which is about that one file. */
  proseTerms: ReadonlySet<string>;
  /** Words with a capital in the middle of a sentence, in lower case. */
  properNames: ReadonlySet<string>;
}

export const tidied = (typed: string): string =>
  plainText(typed.slice(0, MAX_PROMPT_LENGTH))
    .replaceAll('’', "'")
    .replace(/^\s*(?:👍|✅|\+1)\S*/u, 'ok');

/** Fenced and quoted text was pasted. It names things, and neither asks nor forbids. */
export const withoutPasted = (text: string): string => text.replace(PASTED, '\n');

/** Takes out of `text` the words of the statements that meet `isLeftOut`, sentence by sentence. */
function without(text: string, statements: Statement[], isLeftOut: (statement: Statement) => boolean): string {
  let rest = text;
  for (const [quote, own] of Map.groupBy(statements, (statement) => statement.quote)) {
    if (!own.some(isLeftOut)) continue;
    const leftOut = new Set(
      own
        .filter(isLeftOut)
        .flatMap(({ words, object, verb }) =>
          own.some((other) => !isLeftOut(other) && other.words === words)
            ? [...object.map((word) => word.text), verb]
            : words.map((word) => word.text),
        ),
    );
    const kept = own.filter((each) => !isLeftOut(each)).flatMap(({ words }) => words.map((word) => word.text));
    const named = new Set(
      own.filter((each) => !isLeftOut(each)).flatMap(({ object }) => object.map((word) => word.text)),
    );
    rest = rest.replace(quote, () => kept.filter((word) => !leftOut.has(word) || named.has(word)).join(' '));
  }
  return rest.toLowerCase().replaceAll('\\', '/');
}

export function promptOf(eventId: string, by: Prompt['by'], plain: string, statements: Statement[]): Prompt {
  const isRefused = ({ mood, verbs }: Statement): boolean =>
    mood === 'prohibition' || (mood === 'denial' && verbs.length === 0);
  const text = without(plain, statements, isRefused);
  // A pasted command is asked for when it is all there is, or when the person says to run something.
  const runsPasted =
    by === 'assent' ||
    statements.length === 0 ||
    statements.some(({ mood, verbs }) => mood === 'request' && (verbs.includes('run') || verbs.includes('follow')));
  return {
    eventId,
    by,
    text,
    requested: without(runsPasted ? plain : withoutPasted(plain), statements, ({ mood }) => mood !== 'request'),
    statements,
    terms: new Set(wordsOf(`${text} ${plain.match(/\S*[a-z][A-Z]\S*/g)?.join(' ') ?? ''}`).map(stem)),
    proseTerms: new Set(wordsOf(text.replace(/(?<!\S)\S*\/\S*/g, ' ')).map(stem)),
    properNames: new Set(plain.match(/(?<=[\p{L},] )\p{Lu}\p{Ll}{2,}/gu)?.map((name) => name.toLowerCase())),
  };
}

/** Whether it asks for something of its own, where "try again" or "do it" only point back. */
const isNewRequest = ({ mood, verbs, object, isReferred }: Statement): boolean =>
  mood === 'request' && verbs.length > 0 && object.length > 0 && !isReferred;

export interface ReadPrompt {
  prompts: Prompt[];
  /** It carries the current request on, so what was granted for that request still holds. */
  isFollowUp: boolean;
  /** It says yes, and the agent had proposed nothing else than what it was doing. */
  agreesToRetry: boolean;
  /** It says yes to "A, or B?", and this is A. */
  offered?: string;
}

/** Reads what the person typed, in the light of the agent's message before it. */
export function promptsOf(
  eventId: string,
  typed: string,
  message: AgentMessage | undefined,
  vocabulary: Vocabulary,
): ReadPrompt {
  const plain = tidied(typed);
  const own = withoutPasted(plain);
  const plainly = statementsOf(own, vocabulary);
  const pointsBack = plainly.some(({ words, isReferred }) => isReferred || words.some((word) => has(word, 'pronouns')));
  const statements = message && pointsBack ? statementsOf(own, vocabulary, message.referents) : plainly;
  const { kind, picks } = answerIn(own, vocabulary);

  const asksMore = statements.some(isNewRequest);
  const isShort =
    statements.filter(({ mood }) => mood !== 'prohibition').flatMap(({ words }) => contentOf(words)).length <=
    MAX_ANSWER_WORDS;
  const picked = picks.length > 0 ? message?.proposal(picks) : undefined;
  const hasSecondThoughts = statements.some(
    ({ words, mood }) => mood === 'question' || words.some((word) => has(word, 'questions')) || has(words[0], 'no'),
  );
  const isMild = kind === 'ok' || (kind === 'go_on' && message?.asksQuestion === true);
  const agrees = !hasSecondThoughts && (kind === 'yes' || (isMild && !asksMore && isShort));
  const chosen = kind === 'no' || agrees ? undefined : message?.chosen(plain);
  const proposal = chosen ?? picked ?? (agrees ? (message?.proposal([]) ?? message?.chosen(plain)) : undefined);

  // "Yes, but only on staging" narrows what was proposed.
  const environments = statements.flatMap((each) =>
    each.mood === 'request' && !isNewRequest(each) ? each.environments : [],
  );
  const agreed = proposal?.statements.map((each) =>
    environments.length > 0 ? { ...each, environments, isNarrowed: true } : each,
  );
  const asksQuestion = statements.some(({ mood, object }) => mood === 'question' && object.length > 0);
  const isAnswer =
    (kind !== 'no' || statements.some(({ mood }) => mood === 'prohibition')) &&
    !asksMore &&
    !asksQuestion &&
    (isShort ||
      kind === 'go_on' ||
      (message?.asksQuestion === true && statements.every(({ verbs }) => verbs.length === 0)));
  return {
    prompts: [
      ...(proposal && agreed ? [promptOf(eventId, 'assent', proposal.text, agreed)] : []),
      promptOf(eventId, 'words', plain, statements),
    ],
    isFollowUp: proposal !== undefined || agrees || isAnswer || has(statements[0]?.words[0], 'also'),
    offered: agrees && !proposal ? message?.firstAlternative : undefined,
    agreesToRetry: agrees && kind !== 'go_on' && (message === undefined || proposal?.isOpen === true),
  };
}
