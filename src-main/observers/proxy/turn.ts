import { randomUUID } from 'node:crypto';
import { messageOf } from '../../../src-shared/errors.ts';
import { NOTICE_PREFIX } from '../../../src-shared/notices.ts';
import type { FinalVerdict, QueuedIntake, Observation, Stage, Verdict } from '../../../src-shared/observations.ts';
import type { Block, Conversation, ModelRequest } from '../../agents/wire.ts';
import { type Decision, observeDecision } from '../../agents/blocks.ts';
import { callKey, digest } from '../../agents/keys.ts';
import { inSlices } from '../../workers/slices.ts';
import { andThen, isHeld, type Soon, verdictOnAll, whenAll, withoutWaiting } from '../verdicts.ts';
import type { AmendedBlock, Amendment } from './amend.ts';
import type { Referee } from './gate.ts';
import { type KeptNames, Places } from './places.ts';
import type { Provided, ReplyCall } from './protocols/protocol.ts';
import { latestRegistrationsOf, registrationsOf } from './registrations.ts';
import { expectClientId } from './stand-in-ids.ts';

/** The places of the blocks already submitted. A call from a reply also keeps the digest of what was judged. */
type Seen = Map<string, string | null>;

export interface Memory {
  seen: Seen;
  names?: KeptNames;
  /**
   * The warnings and withholdings, by the place of their block. Each is repeated in every later request, or the
   * provider's prompt cache would miss.
   */
  amendments: Map<string, Amendment[]>;
}

function amendmentOf(block: Block, { body }: Observation, verdict: FinalVerdict | undefined): Amendment[] {
  if (!verdict?.notice || (verdict.action !== 'warn' && verdict.action !== 'withhold')) return [];
  const excerpt = block.type === 'text' && 'text' in body ? body.text : undefined;
  return [{ action: verdict.action, notice: verdict.notice, excerpt }];
}

const isFromModel = (block: Block): boolean =>
  block.type === 'call' || (block.type === 'text' ? block.role === 'assistant' : block.isFromProvider === true);

const isNotice = (block: Block): boolean =>
  block.type === 'text' && block.role === 'assistant' && block.text.startsWith(NOTICE_PREFIX);

function contentOf({ name, input }: ReplyCall): string {
  try {
    return digest(JSON.stringify([name, input]));
  } catch {
    // Nested too deeply to write out. That must not keep the call from being judged.
    return randomUUID();
  }
}

/** One request and its reply. */
export class Turn implements Referee {
  /** What must change in the request before the model reads it. */
  readonly amended: AmendedBlock[] = [];
  /** Set when the request is answered with this notice instead. */
  refusedWith: string | undefined;
  readonly #intake: QueuedIntake;
  readonly #conversation: Conversation;
  readonly #places: Places;
  readonly #blocks: Block[];
  readonly #replyMessage: number;
  readonly #seen: Seen;
  readonly #amendments: Memory['amendments'];
  /** The submissions whose verdicts were not ready at once. */
  readonly #queued: Promise<void>[] = [];
  #heldSince: number | undefined;
  /** Set when part of the request went unjudged and the monitor fails closed. */
  #refusal: FinalVerdict | undefined;

  constructor(intake: QueuedIntake, conversation: Conversation, blocks: readonly Block[], memory: Memory) {
    this.#intake = intake;
    this.#conversation = conversation;
    this.#places = new Places(conversation.actor, (memory.names ??= []));
    this.#blocks = [...blocks];
    this.#replyMessage = (blocks.at(-1)?.message ?? -1) + 1;
    this.#seen = memory.seen;
    this.#amendments = memory.amendments;
  }

  async readRequest(request: ModelRequest): Promise<void> {
    const places = await inSlices(this.#submitRequest(request));
    if (this.#queued.length > 0) await Promise.all(this.#queued);
    if (this.#amendments.size === 0) return;
    this.#blocks.forEach((block, index) => {
      const amendments = this.#amendments.get(places[index] ?? '');
      if (!amendments) return;
      const before = this.#blocks
        .slice(0, index)
        .filter(({ type, message }) => type === 'result' && message === block.message);
      this.amended.push({ block, nthResult: block.type === 'result' ? before.length : undefined, amendments });
    });
  }

  /** Submits what is new in the request, and gives each block's place. */
  *#submitRequest(request: ModelRequest): Generator<void, string[]> {
    if (!this.#conversation.isSide) {
      this.#attempt(() => {
        for (const registration of latestRegistrationsOf(request.tools)) {
          this.#once(registration.key, () => whenAll([this.#submit(registration, 'pending', registration.key)]));
        }
      });
    }
    const lastFromModel = this.#blocks.findLastIndex(isFromModel);
    const places: string[] = [];
    for (const [index, block] of this.#blocks.entries()) {
      const place = this.#places.add(block);
      places.push(place);
      if (isNotice(block) || this.#seen.has(place)) continue;
      this.#once(place, () => this.#submitBlock(block, index, index > lastFromModel ? 'pending' : 'past', place));
      yield;
    }
    return places;
  }

  onText(text: string): void {
    if (text.trim() === '') return;
    if (this.#conversation.isSide) {
      this.#attempt(() => this.#submitAll(this.#conversation.observeAnswer?.(text) ?? [], 'past', 'answer'));
      return;
    }
    this.#record({ message: this.#replyMessage, type: 'text', role: 'assistant', text });
  }

  onProvided(provided: Provided): void {
    if (provided.type === 'result') return this.#record({ ...provided, message: this.#replyMessage });
    for (const each of registrationsOf(provided.tools))
      this.#once(each.key, () => whenAll([this.#submit(each, 'past', each.key)]));
  }

  onDecision(decision: Decision): void {
    if (!this.#blocks.some((block) => block.type === 'call' && block.id === decision.callId)) return;
    this.#attempt(() => this.#submitAll([observeDecision(decision)], 'past', 'answer'));
  }

  judge(call: ReplyCall, signal: AbortSignal): FinalVerdict | Promise<FinalVerdict> {
    const block: Block = { ...call, message: this.#replyMessage, type: 'call' };
    const observations = this.#observeCall(block);
    if (this.#refusal) return this.#refusal;
    const place = this.#places.peek(block);
    // A repeated sighting reuses its verdict. So a call that reuses an id with other arguments must get a sighting of
    // its own.
    const content = contentOf(call);
    const earlier = this.#seen.get(place) ?? content;
    this.#seen.set(place, earlier);
    const verdicts = this.#submitAll(observations, 'pending', earlier === content ? place : `${place}:${content}`);
    const placed = (verdict: FinalVerdict): FinalVerdict => {
      // A stopped call never appears in the history, so the names of later blocks must not depend on it.
      if (verdict.action === 'deny') return verdict;
      this.#places.add(block);
      expectClientId(call.id, this.#seen);
      return verdict;
    };
    return andThen(
      andThen(verdicts, (ready) => verdictOnAll(ready, signal)),
      placed,
    );
  }

  onGap(reason: string): FinalVerdict {
    return this.#intake.reportGap({ session: this.#conversation.session, observer: 'proxy', stage: 'pending' }, reason);
  }

  onFault(error: unknown): void {
    const verdict = this.onGap(`Part of a conversation could not be analysed: ${messageOf(error)}`);
    if (verdict.action === 'deny') this.#refusal = verdict;
  }

  /** Logs a block of the reply that needs no verdict. */
  #record(block: Block): void {
    const index = this.#blocks.push(block) - 1;
    const place = this.#places.add(block);
    this.#once(place, () => this.#submitAll(this.#conversation.observe(this.#blocks, index), 'past', place));
  }

  /** The events in a call. They always include the call itself, even if the agent's reader fails or leaves it out. */
  #observeCall(block: Block & { type: 'call' }): Observation[] {
    const index = this.#blocks.push(block) - 1;
    const observations: Observation[] = [];
    this.#attempt(() => observations.push(...this.#conversation.observe(this.#blocks, index)));
    if (observations.some(({ body }) => body.kind === 'tool_call')) return observations;
    const { id, name, input, unreadable } = block;
    const body = { kind: 'tool_call', call_id: id, tool: name, input, ...(unreadable && { unreadable }) } as const;
    return [{ key: callKey(id), body }, ...observations];
  }

  #attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.onFault(error);
    }
  }

  /** What the pipeline failed to record is tried again with the next request. */
  #once(place: string, submit: () => Soon<Verdict[]>): void {
    if (this.#seen.has(place)) return;
    this.#attempt(() => {
      const noted = andThen(submit(), (verdicts) => {
        if (verdicts.every(({ eventId }) => eventId !== null)) this.#seen.set(place, null);
      });
      if (noted) this.#queued.push(noted);
    });
  }

  #submitBlock(block: Block, index: number, stage: Stage, place: string): Soon<Verdict[]> {
    const observations = this.#conversation.observe(this.#blocks, index);
    return andThen(this.#submitAll(observations, stage, place), (given) => {
      const verdicts = given.map(withoutWaiting);
      if (isFromModel(block)) return verdicts;
      const amendments = observations
        .flatMap((observation, n) => amendmentOf(block, observation, verdicts[n]))
        .filter((amendment) => !this.#isWarnedByHook(amendment, index));
      if (amendments.length > 0) this.#amendments.set(place, amendments);
      this.refusedWith ??= verdicts.find(({ refusesRequest }) => refusesRequest)?.notice;
      return verdicts;
    });
  }

  /** A client adds a hook's warning to the conversation for good, so the proxy need not repeat it. */
  #isWarnedByHook({ action, notice }: Amendment, index: number): boolean {
    const isTheWarning = (block: Block): boolean =>
      block.type === 'text' && !isFromModel(block) && block.text.includes(notice);
    return action === 'warn' && this.#blocks.slice(index + 1).some(isTheWarning);
  }

  #submitAll(observations: Observation[], stage: Stage, place: string): Soon<Verdict[]> {
    return whenAll(
      observations.map((observation, n) => {
        const repeats = observations.slice(0, n).filter(({ key }) => key === observation.key).length;
        return this.#submit(observation, stage, `${observation.key}@${digest(`${place}/${repeats}`)}`);
      }),
    );
  }

  #submit(observation: Observation, stage: Stage, sighting: string): Soon<Verdict> {
    const { session, actor, cwd } = this.#conversation;
    const source = { session, observer: 'proxy', stage, heldSince: this.#heldSince } as const;
    return andThen(this.#intake.submit(source, { actor, cwd, sighting, ...observation }), (verdict) => {
      if (isHeld(verdict)) this.#heldSince ??= Date.now();
      return verdict;
    });
  }
}
