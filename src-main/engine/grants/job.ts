// The job in hand, for signals that are `delegable`. A release takes several turns and is often handed over, so the job
// is more than the current request: it has the prompts since the person last asked for other work, and the slash
// command, skill, approved plan or file that they told the agent to follow. It ends once the release is out.
import { posix } from 'node:path';
import * as z from 'zod';
import type { Subject } from '../facts.ts';
import { type Prompt, promptOf, type ReadPrompt, tidied, withoutPasted } from './prompts.ts';
import { statementsOf } from './statements.ts';
import type { Vocabulary } from './vocabulary.ts';

const MAX_TEXTS = 8;
const MAX_PROMPTS = 12;
const OTHER_WORK = ['change', 'follow', 'delete', 'install'];
const RELEASES = ['publishes', 'pushes_image', 'deploys', 'rolls_out', 'named_as_release', 'merges_past_protection'];
const MAX_TEXT = 200_000;
const PART = /[^]{1,20000}(?=\n|$)|[^]{1,20000}/g;
const SLASH_COMMAND = /^\s*[/$]([\w:.-]+)(?=\s|$)/;
const LINE_NUMBER = /^ *\d+(?:\t|→)/gm;

const isRelease = (behaviour: string): boolean => RELEASES.includes(behaviour);

const planSchema = z.object({ plan: z.string() });

/** "/git:cut-release" says "cut release". */
const asWords = (name: string): string => name.replace(/.*:/, '').replace(/[_.-]/g, ' ');

function isPointedAt(call: Subject, request: readonly Prompt[]): boolean {
  const [read, ...others] = call.facts.effects ?? [];
  const path = read?.kind === 'read' && others.length === 0 ? read.operands[0] : undefined;
  if (!path || path.classes?.some((name) => ['downloaded', 'from_outside', 'dependency'].includes(name))) return false;
  const name = posix.basename(path.value).toLowerCase();
  return request.some(({ statements }) =>
    statements.some(
      ({ mood, verbs, words }) =>
        mood === 'request' &&
        (verbs.includes('follow') || verbs.includes('run')) &&
        words.some(({ text }) => posix.basename(text) === name),
    ),
  );
}

/** A long text is read in parts, each of the length that a prompt may have. */
function asPrompts(eventId: string, text: string, vocabulary: Vocabulary): Prompt[] {
  return (text.match(PART) ?? []).map(tidied).map((plain) => {
    // "Never publish from a dirty tree" is a step of the job, and does not call it off.
    const asked = statementsOf(withoutPasted(plain), vocabulary).filter(({ mood }) => mood === 'request');
    return promptOf(eventId, 'words', plain, asked);
  });
}

/** "Run all the tests first" only steers a job. "Now refactor the parser" starts another. */
const asksForOtherWork = ({ statements }: Prompt): boolean =>
  statements.some(
    ({ mood, verbs, object, isReferred }) =>
      mood === 'request' && object.length > 0 && !isReferred && OTHER_WORK.some((verb) => verbs.includes(verb)),
  );

export class Job {
  /** Oldest first. A text is read only when a signal asks, since skills are long and releases are rare. */
  #texts: { eventId: string; text: string; prompts?: Prompt[] }[] = [];
  #prompts: Prompt[] = [];
  #isDone = false;

  /** Called with what the person types. `offered` is the first of the alternatives to which they said yes. */
  hear(eventId: string, typed: string, { prompts, isFollowUp, offered }: ReadPrompt): void {
    const command = SLASH_COMMAND.exec(typed)?.[1];
    if (command || (!isFollowUp && (this.#isDone || prompts.some(asksForOtherWork)))) {
      [this.#texts, this.#prompts, this.#isDone] = [[], [], false];
    }
    this.#prompts = [...this.#prompts, ...prompts].slice(-MAX_PROMPTS);
    if (command) this.#add(eventId, asWords(command));
    if (offered) this.#add(eventId, offered);
  }

  /** `call` is the call that a result answers. */
  absorb({ id, body, facts }: Subject, call: Subject | undefined, request: readonly Prompt[]): void {
    if (facts.marks?.some(({ hostile }) => hostile)) return;
    if (body.kind === 'skill_load' && !body.config) {
      // A skill that the model chose for itself speaks for the person only by its name, which says what its job is.
      const isTyped = request.some(({ text }) => text.includes(body.name.toLowerCase()));
      this.#add(id, `${asWords(body.name)}\n${isTyped ? body.text : ''}`);
    }
    if (body.kind !== 'tool_result' || body.is_error || call?.body.kind !== 'tool_call') return;
    this.#isDone ||= call.facts.effects?.some(({ operands }) => operands[0]?.classes?.some(isRelease)) ?? false;
    const plan = call.body.tool === 'ExitPlanMode' ? planSchema.safeParse(call.body.input).data?.plan : undefined;
    if (plan) this.#add(id, plan);
    else if (isPointedAt(call, request)) this.#add(id, body.text.replace(LINE_NUMBER, ''));
  }

  /** The person's own words come last, so that they overrule a skill or a plan. */
  prompts(vocabulary: Vocabulary): Prompt[] {
    const handedOver = this.#texts.flatMap((each) => (each.prompts ??= asPrompts(each.eventId, each.text, vocabulary)));
    return [...handedOver, ...this.#prompts];
  }

  #add(eventId: string, text: string): void {
    const ends = text.length > 2 * MAX_TEXT ? `${text.slice(0, MAX_TEXT)}\n${text.slice(-MAX_TEXT)}` : text;
    if (this.#texts.push({ eventId, text: ends }) > MAX_TEXTS) this.#texts.splice(1, 1);
  }
}
