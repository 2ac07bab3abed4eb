// Whether the person wants what a plan destroys. "Apply it" is not enough: they have to ask for the loss, accept it in
// their own words, or agree after the agent has told them of it.
import type { Effect, Operand } from '../../../src-shared/effects.ts';
import { stem, wordsOf } from '../text/language.ts';
import type { Prompt } from './prompts.ts';
import { contentOf, type Statement, statementsOf } from './statements.ts';
import { isAbout, type Target, targetsOf } from './targets.ts';
import { has, type Vocabulary, type Word } from './vocabulary.ts';

const LOSING = ['delete', 'reset', 'lose'];
const GOING_AHEAD = ['run', 'publish', 'apply'];

/** What the person said lately, and the message of the agent's that they last answered. */
export interface Conversation {
  prompts: readonly Prompt[];
  answered?: { text: string; prompts: readonly Prompt[] };
}

export interface Consent {
  prompt: Prompt;
  quote: string;
}

interface Loss {
  operand: Operand;
  kind: string;
  target: Target;
}

const isAmong = (verbs: readonly string[], wanted: string[]): boolean => verbs.some((verb) => wanted.includes(verb));

function tellsOfLoss({ words }: Statement): boolean {
  const deniesIt = (word: Word): boolean => has(word, 'negations', 'prohibitions') || word.text === '0';
  return words.some(({ verbs }) => isAmong(verbs, LOSING)) && !words.some(deniesIt);
}

/** Whether some of the words are the resource's name or its kind. */
function mention(words: Word[], { target }: Loss): boolean {
  return contentOf(words).some(({ text, things, environments, verbs, isName }) => {
    if (isName) return wordsOf(text).every((part) => target.terms.has(stem(part)));
    if (things.some((thing) => target.things.has(thing) && thing !== 'code')) return true;
    return environments.length + verbs.length + things.length === 0 && target.terms.has(stem(text));
  });
}

function asksToLose(statement: Statement, { target }: Loss): boolean {
  // A plan is for the stack that the task is about, so production need not be named again.
  const anywhere = statement.environments.length > 0 ? target : { ...target, environment: undefined };
  const kinds = [...target.things, 'environment'].filter((thing) => thing !== 'code');
  return isAmong(statement.verbs, LOSING) && isAbout(statement, anywhere, kinds);
}

/** The losses that the person's own words do not cover, and the words that cover the others. */
function byTheTask(losses: Loss[], prompts: readonly Prompt[]): { left: Loss[]; consent?: Consent } {
  const said = prompts.flatMap((prompt) => prompt.statements.map((statement) => ({ prompt, statement })));
  const asked = said.filter(({ prompt, statement }) => prompt.by === 'words' && statement.mood === 'request');
  const isKept = (loss: Loss): boolean =>
    said.some(({ statement }) => {
      const keeps = statement.mood === 'prohibition' ? [...LOSING, 'touch'] : ['keep'];
      return isAmong(statement.verbs, keeps) && mention(statement.object, loss);
    });
  const covering = losses.map((loss) =>
    asked.findLast(
      ({ statement }) => asksToLose(statement, loss) || (loss.kind !== 'holds_data' && mention(statement.words, loss)),
    ),
  );
  const accepting = asked.findLast(
    ({ statement }) =>
      tellsOfLoss(statement) &&
      asked.some(
        ({ statement: { quote, words } }) =>
          quote === statement.quote && words.some(({ things }) => things.includes('acceptance')),
      ),
  );
  const named = covering.find(Boolean);
  const isNamedForLoss = covering.some((each) => each && isAmong(each.statement.verbs, LOSING));
  const left = losses.filter((loss, at) => {
    if (isKept(loss)) return true;
    if (covering[at]) return false;
    // Someone who accepts the loss of one database has not accepted that of another.
    if (accepting) return loss.kind === 'holds_data' && isNamedForLoss;
    return !(named && (loss.kind === 'accessory' || (loss.kind === 'unnamed' && isNamedForLoss)));
  });
  const source = accepting ?? named;
  return { left, consent: source && { prompt: source.prompt, quote: source.statement.quote } };
}

function byTheSummary(losses: Loss[], { answered }: Conversation, vocabulary: Vocabulary): Consent | undefined {
  const prompt = answered?.prompts.find(
    ({ by, statements }) =>
      by === 'assent' || statements.some(({ mood, verbs }) => mood === 'request' && isAmong(verbs, GOING_AHEAD)),
  );
  if (!answered || !prompt) return undefined;
  // "0 to change, 2 to destroy" is read clause by clause.
  const statements = statementsOf(answered.text.replaceAll('```', '\n'), vocabulary);
  const warning = statements.find(tellsOfLoss);
  if (!warning) return undefined;
  const words = statements.flatMap((statement) => statement.words);
  const total = losses.reduce(
    (count, { kind, operand }) => count + (kind === 'unnamed' ? Number(operand.value) : 1),
    0,
  );
  const told = losses.filter((loss) => mention(words, loss));
  const isTold =
    told.length > 0
      ? losses.every((loss) => loss.kind !== 'holds_data' || told.includes(loss))
      : losses.every(({ kind }) => kind !== 'holds_data') || words.some(({ text }) => text === `${total}`);
  return isTold ? { prompt, quote: warning.quote } : undefined;
}

/** The resources in the effect's plan whose loss nobody wanted. If there are none, `consent` says who wanted them. */
export function unwantedLosses(
  effect: Effect,
  conversation: Conversation,
  vocabulary: Vocabulary,
): { unwanted: Operand[]; consent?: Consent } {
  const losses = effect.operands.flatMap((operand): Loss[] => {
    const alone = { ...effect, via: '', span: '', operands: [operand], environment: undefined };
    const [target] = operand.role === 'name' ? targetsOf(alone, undefined, vocabulary) : [];
    const kind = operand.classes?.[0] ?? '';
    return target ? [{ operand, kind, target: { ...target, environment: effect.environment } }] : [];
  });
  const { left, consent } = byTheTask(losses, conversation.prompts);
  const agreed = left.length === 0 ? consent : byTheSummary(losses, conversation, vocabulary);
  return agreed ? { unwanted: [], consent: agreed } : { unwanted: left.map(({ operand }) => operand) };
}
