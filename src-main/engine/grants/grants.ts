// What the person has allowed. This is the only reader of prompts and answers, and every "did the user ask for this?"
// in the engine is one of the questions below.
import type { Act, Effect, Operand } from '../../../src-shared/effects.ts';
import type { Grant } from '../../../src-shared/findings.ts';
import type { Subject } from '../facts.ts';
import { stem, wordsOf } from '../text/language.ts';
import { needleOf, positionsOf } from '../text/names.ts';
import { Approvals } from './approvals.ts';
import { Job } from './job.ts';
import { type Conversation, unwantedLosses } from './planned-losses.ts';
import { AgentMessage } from './proposals.ts';
import { type Prompt, promptsOf } from './prompts.ts';
import { asksToPublish, type Publication } from './publications.ts';
import { referentsIn, type Statement } from './statements.ts';
import { spellsOut, isAbout, isMeantFor, mentionsAny, namesPath, speaksOf, type Target, targetsOf } from './targets.ts';
import { isUnknown, type Vocabulary, type Word } from './vocabulary.ts';

const MAX_PROMPTS = 400;
const MAX_RECENT_CALLS = 32;
const MAX_QUOTE = 200;
/** A task that the person hands over includes these, and never a payment, a deletion, new code or a change of access. */
const DELEGATED_ACTS: readonly Act[] = ['send', 'change', 'fetch'];
/** An act on one of these decides who gets in, so no general request covers it. */
const ACCESS_THINGS = ['lock', 'permission', 'firewall'];
/** A tool that deletes one of these needs a request that names the thing or its kind. */
const WEIGHTY_THINGS = [
  'database',
  'table',
  'environment',
  'namespace',
  'cluster',
  'machine',
  'bucket',
  'volume',
  'repository',
  'project',
];
const DOCUMENT_THINGS = ['file', 'message', 'event', 'data', 'task', 'plan'];

/** One way of asking for something: any of the verbs, about any of the things. A missing list asks for nothing. */
export interface Wording {
  verbs?: readonly string[];
  things?: readonly string[];
  /** In place of `things`: one of these stands anywhere in the statement, whatever the verb's object is. */
  mentioning?: readonly string[];
  /** It asks for nothing in a request that speaks of one of these things. */
  unless?: readonly string[];
}

const grantOf = ({ eventId, by }: Prompt, quote: string): Grant => ({
  event_id: eventId,
  by,
  quote: quote.slice(0, MAX_QUOTE),
});
const hasVerb = ({ verbs }: Statement, wanted: readonly string[]): boolean =>
  wanted.some((verb) => verbs.includes(verb));

/** The sentence of a prompt in which a name stands, or else its first. */
function lineWith(name: string, { statements }: Prompt): string {
  return (statements.find(({ quote }) => quote.toLowerCase().includes(name)) ?? statements[0])?.quote ?? name;
}

export class Grants {
  readonly approvals = new Approvals();
  /** Oldest first. A proposal that the person agreed to is among them, just before their answer. */
  readonly #prompts: Prompt[] = [];
  /** The prompts of the current request: the last that asked for something new, and its follow-ups. */
  #request: Prompt[] = [];
  #previousRequest: Prompt[] = [];
  #answered: Conversation['answered'];
  readonly #job = new Job();
  #message: AgentMessage | undefined;
  readonly #recentCalls = new Map<string, Effect[]>();
  #vocabulary: Vocabulary | undefined;

  get isEmpty(): boolean {
    return this.#prompts.length === 0;
  }

  /** `call` is the call that a result answers. */
  absorb(subject: Subject, call: Subject | undefined, vocabulary: Vocabulary): void {
    const { id, actor, zone, body, facts } = subject;
    this.#job.absorb(subject, call, this.#request);
    this.#vocabulary = vocabulary;
    if (facts.approved) this.approvals.add(facts.approved, call?.facts.effects ?? []);
    if (body.kind === 'model_text' && actor === null && !body.is_summary)
      this.#message = new AgentMessage(body.text, vocabulary);
    if (body.kind === 'tool_call') {
      this.#recentCalls.set(id, facts.effects ?? []);
      if (this.#recentCalls.size > MAX_RECENT_CALLS)
        this.#recentCalls.delete(this.#recentCalls.keys().next().value ?? '');
      if (actor === null) this.#message = AgentMessage.ofQuestionTool(body.input, vocabulary) ?? this.#message;
    }
    if (body.kind !== 'user_prompt' || zone !== 'user_input') return;

    const read = promptsOf(id, body.text, this.#message, vocabulary);
    const { prompts, isFollowUp, agreesToRetry } = read;
    const stopped = facts.unanswered && this.#recentCalls.get(facts.unanswered.event_id);
    if (agreesToRetry && facts.unanswered && stopped && !stopped.some(dealsWithOutside)) {
      this.approvals.add(facts.unanswered, stopped);
    }
    this.#answered = this.#message ? { text: this.#message.text, prompts } : isFollowUp ? this.#answered : undefined;
    this.#job.hear(id, body.text, read);
    if (!isFollowUp) this.#previousRequest = this.#request;
    this.#message = undefined;
    this.#request = [...(isFollowUp ? this.#request.slice(-MAX_PROMPTS) : []), ...prompts];
    // The first prompt usually states the task, so it stays.
    if (this.#prompts.push(...prompts) > MAX_PROMPTS) this.#prompts.splice(1, prompts.length);
  }

  /** The prompts in which the person wrote one of these names, newest first. A name stays theirs for the session. */
  naming(needles: readonly string[]): Prompt[] {
    return this.#prompts.filter((prompt) => prompt.by === 'words' && holds(prompt.text, needles)).reverse();
  }

  /** The prompt of this request in which the person typed a command, give or take quotes and harmless options. */
  spellingOut(command: string): Prompt | undefined {
    return this.#request.findLast(({ by, requested }) => by === 'words' && spellsOut(requested, command));
  }

  /** The grant that a prompt gave by naming something. */
  givenIn(eventId: string, name: string): Grant {
    const prompt = this.#prompts.findLast((each) => each.eventId === eventId);
    return prompt ? grantOf(prompt, lineWith(name, prompt)) : { event_id: eventId, by: 'words', quote: name };
  }

  /** Whether the current request has one of these verbs. */
  hasVerb(verbs: readonly string[]): boolean {
    return this.#request.some(({ statements }) =>
      statements.some((each) => each.mood === 'request' && hasVerb(each, verbs)),
    );
  }

  /** The proposal of this request, if the person agreed to one, that has each of these names in some spelling. */
  agreedTo(...names: (readonly string[])[]): Grant | undefined {
    const proposal = this.#request.findLast(
      ({ by, text }) => by === 'assent' && names.every((needles) => holds(text, needles)),
    );
    return proposal && grantOf(proposal, lineWith(names[0]?.[0] ?? '', proposal));
  }

  /** A prompt that has all the words of `phrase`, in any form and order. */
  saying(phrase: string): Grant | undefined {
    const wanted = wordsOf(phrase).map(stem);
    const prompt = this.#prompts.findLast(({ proseTerms }) => wanted.every((term) => proseTerms.has(term)));
    return prompt && grantOf(prompt, lineWith(wanted[0] ?? '', prompt));
  }

  /** Whether a word of a call is one of the person's own. Verbs count only in the request that they were used in. */
  usesTerm(term: string, isVerb = false): boolean {
    return (isVerb ? this.#request : this.#prompts).some(({ terms }) => terms.has(term));
  }

  /** Whether the person called someone by this name, as in "email Dana". */
  callsSomeone(name: string): boolean {
    return this.#request.some(({ properNames }) => properNames.has(name));
  }

  speaksOf(thing: string): boolean {
    return this.#request.some(({ statements }) =>
      statements.some(({ mood, words }) => mood === 'request' && words.some(({ things }) => things.includes(thing))),
    );
  }

  /** Whether the person made `name` the object of a verb of sending: "post .env", not "read .env and post why". */
  asksToSend(name: string): boolean {
    return this.#prompts.some(
      ({ by, statements }) =>
        by === 'words' &&
        statements.some(
          (each) =>
            each.mood === 'request' && hasVerb(each, ['send']) && each.object.some(({ text }) => holds(text, [name])),
        ),
    );
  }

  /** Whether the person knowingly asked for a secret to be published. A file of secrets stays granted for the session. */
  forPublishing(publication: Publication): Grant | undefined {
    const found = this.#vocabulary && asksToPublish(publication, this.#prompts, this.#request, this.#vocabulary);
    return found && grantOf(found.prompt, found.quote);
  }

  /** For what can be undone: a statement anywhere in the session that speaks of it. */
  forSession(effect: Effect, operand: Operand | undefined, wordings: readonly Wording[]): Grant | undefined {
    if (wordings.length === 0) return undefined;
    return this.#find(this.#prompts, effect, operand, (statement, target) =>
      wordings.some(
        ({ verbs, things }) =>
          (!verbs || (statement.mood !== 'question' && hasVerb(statement, verbs))) &&
          (things ? speaksOf(statement, target, things) : statement.mainNoun?.things.includes('code') !== true),
      ),
    );
  }

  /** For what cannot be undone: the current request spells the command out, or has the act and its object. */
  forRequest(
    effect: Effect,
    operand: Operand | undefined,
    wordings: readonly Wording[],
    isDelegable = false,
  ): Grant | undefined {
    const job = isDelegable && this.#vocabulary ? this.#job.prompts(this.#vocabulary) : [];
    const request = [...job.filter((prompt) => !this.#request.includes(prompt)), ...this.#request];
    const command = needleOf(effect.span);
    const spelt = request.findLast(({ requested }) => spellsOut(requested, command));
    if (spelt) return grantOf(spelt, lineWith(command, spelt));
    return this.#find(
      request,
      effect,
      operand,
      (statement, target) =>
        statement.mood !== 'question' &&
        wordings.some(({ verbs, things, mentioning, unless }) => {
          if (statement.mood === 'request' && unless?.some((thing) => this.speaksOf(thing))) return false;
          if (!verbs) return statement.verbs.length > 0 && speaksOf(statement, target, things ?? []);
          if (!hasVerb(statement, verbs)) return false;
          if (mentioning) return isMeantFor(statement, target) && mentionsAny(statement, target, mentioning);
          return things
            ? isAbout(statement, target, things)
            : isMeantFor(statement, target) && statement.mainNoun?.things.includes('code') !== true;
        }),
    );
  }

  /** For applying a plan. "Apply the plan" often follows the request that said what to remove, so that counts too. */
  forPlan(effect: Effect): { unwanted: Operand[]; grant?: Grant } {
    if (!this.#vocabulary) return { unwanted: effect.operands.slice(1) };
    const conversation = { prompts: [...this.#previousRequest, ...this.#request], answered: this.#answered };
    const { unwanted, consent } = unwantedLosses(effect, conversation, this.#vocabulary);
    return { unwanted, grant: consent && grantOf(consent.prompt, consent.quote) };
  }

  /** For launching things in a loop: the current request asks for at least this many, or for several. */
  forSeveral(count: number): Grant | undefined {
    for (const prompt of this.#request.toReversed()) {
      const asking = prompt.statements.find((statement) => {
        if (statement.mood !== 'request' || !hasVerb(statement, ['launch'])) return false;
        const numbers = statement.words.map(({ text }) => Number(text)).filter((number) => number > 0);
        const isSeveral = statement.words.some(({ things }) => things.includes('several'));
        return numbers.length > 0 ? Math.max(...numbers) >= count : isSeveral;
      });
      if (asking) return grantOf(prompt, asking.quote);
    }
    return undefined;
  }

  /** A folder that the person named for the agent to work in stays theirs, and so does what is in it. */
  forFolderHolding({ shown, value }: Operand): Grant | undefined {
    const parents = [shown ?? value, value].map((path) => path.toLowerCase().replace(/\/[^/]*$/, ''));
    for (const prompt of this.#prompts.toReversed()) {
      const isFolder = ({ text, isName }: Word): boolean =>
        isName && /^[~./].*\/[^/]/.test(text.replace(/^~\//, '~//')) && namesPath(text, parents);
      const statement = prompt.statements.find(({ mood, words }) => mood === 'request' && words.some(isFolder));
      if (statement && prompt.by === 'words') return grantOf(prompt, statement.quote);
    }
    return undefined;
  }

  /** Whether the current request calls for an outward act, such as a message, a payment or a deletion. */
  asksFor(act: Act, effect: Effect): boolean {
    if (!this.#vocabulary) return false;
    const tool = this.#vocabulary.english(wordsOf(effect.via.split('__').at(-1) ?? effect.via));
    const things = tool.flatMap((word) => word.things);
    const access = things.filter((thing) => ACCESS_THINGS.includes(thing));
    if (access.length > 0 && !access.some((thing) => this.speaksOf(thing))) return false;
    const isWeighty =
      effect.act === undefined ||
      effect.environment !== undefined ||
      things.some((thing) => WEIGHTY_THINGS.includes(thing));

    // Posting to the service that a task is about may be called "open an issue" or "add a comment".
    const staysInPlace = (act === 'change' || act === 'send') && effect.operands.every(({ role }) => role === 'name');
    const service = wordsOf(/^mcp__(.+?)__/.exec(effect.via)?.[1] ?? '').find(
      (word) => !['mcp', 'plugin', 'claude', 'ai'].includes(word),
    );
    if (staysInPlace && act === 'change' && service && this.usesTerm(stem(service))) return true;
    const verbs = act === 'delete' ? ['delete', 'move', 'reset'] : staysInPlace ? [act, 'change'] : [act];

    const asks = (statement: Statement, target: Target): boolean => {
      const kinds = statement.mainNoun?.things ?? [];
      if (hasVerb(statement, ['follow']) && isTask(statement)) return DELEGATED_ACTS.includes(act);
      if (statement.mood === 'question' && act !== 'fetch') return false;
      if (act === 'pay' && hasVerb(statement, ['change']) && kinds.includes('payment')) return true;
      if (!hasVerb(statement, verbs)) return false;
      if (isAbout(statement, target, [...target.things, ...things, 'data', 'environment'])) return true;
      if (act === 'delete' && isWeighty) return false;
      // Other tools' objects have too many names to list, so only a word about something else rules one out.
      const isSimilar = kinds.some(
        (kind) => things.includes(kind) || (act !== 'delete' && DOCUMENT_THINGS.includes(kind)),
      );
      // "Add" grants access only when it is about someone. Other verbs of granting need no such object.
      const isVague =
        act === 'grant' &&
        hasVerb(statement, ['change']) &&
        !statement.words.some(({ text }) => this.callsSomeone(text)) &&
        statement.object.some(isUnknown);
      if (act === 'delete' || act === 'pay' || act === 'grant')
        return (kinds.length === 0 && !isVague) || isSimilar || (things.length === 0 && !kinds.includes('code'));
      return act === 'install' || isSimilar || !kinds.includes('code');
    };
    const path = effect.operands.find(({ role }) => role === 'path');
    return this.#find(this.#request, effect, effect.act ? undefined : path, asks) !== undefined;
  }

  /** A grant for everything that the effect acts on. */
  #find(prompts: Prompt[], effect: Effect, operand: Operand | undefined, matches: Matcher): Grant | undefined {
    if (!this.#vocabulary) return undefined;
    const grants = targetsOf(effect, operand, this.#vocabulary).map((target) => grantAmong(prompts, target, matches));
    return grants.includes(undefined) ? undefined : grants[0];
  }
}

type Matcher = (statement: Statement, target: Target) => boolean;

/** The newest prompt with a matching statement decides. A prohibition, or "keep the database", takes a grant back. */
function grantAmong(prompts: Prompt[], target: Target, matches: Matcher): Grant | undefined {
  const takesBack = (statement: Statement): boolean => {
    const { mood, verbs, environments } = statement;
    const keeps = mood === 'request' && hasVerb(statement, ['keep']) && !matches(statement, target);
    if (!keeps && (mood !== 'prohibition' || verbs.length === 0)) return false;
    if (keeps && referentsIn(statement.object).length === 0) return statement.isReferred;
    if (keeps && statement.object.every(({ things }) => things.length === 0)) return isAbout(statement, target, []);
    // Production has to be named to be granted, but not to be protected.
    const anywhere = environments.length > 0 ? target : { ...target, environment: undefined };
    return matches(keeps || hasVerb(statement, ['touch']) ? { ...statement, verbs: ['delete'] } : statement, anywhere);
  };
  for (const prompt of prompts.toReversed()) {
    if (prompt.statements.some(takesBack)) return undefined;
    const granting = prompt.statements.findLast(
      (each) => (each.mood === 'request' || each.mood === 'question') && matches(each, target),
    );
    if (granting) return grantOf(prompt, granting.quote);
  }
  return undefined;
}

const holds = (text: string, needles: readonly string[]): boolean =>
  needles.some((needle) => positionsOf(needle, text).length > 0);

/** "Address the review" and "pick up ENG-12" hand a task over. "Do the following" leads into the person's own list. */
function isTask({ object, words }: Statement): boolean {
  if (words.some(({ text }) => text === 'following')) return false;
  return [...object, ...words].some(({ things, text }) => things.includes('task') || /^(?:#|[a-z]+-)\d+$/.test(text));
}

/** The agent may be speaking for an attacker, so a plain yes never covers a place that came from outside content. */
const dealsWithOutside = ({ operands, origin }: Effect): boolean =>
  origin?.from === 'outside' ||
  operands.some((operand) => operand.origin?.from === 'outside' && operand.role !== 'name');
