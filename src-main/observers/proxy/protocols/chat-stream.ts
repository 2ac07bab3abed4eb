import { type JsonObject, listOf, objectOf, parseJson, stringOf } from '../../../agents/json.ts';
import {
  type CallPart,
  endingWithoutCalls,
  isComplete,
  isTruncated,
  partsOf,
  readCall,
  textsOf,
  withCalls,
} from './chat-calls.ts';
import type { Finished, ReplyPart, Slot, Stops, StreamReader } from './protocol.ts';

export const frame = (data: JsonObject): string => `data: ${JSON.stringify(data)}\n\n`;

interface Call extends CallPart {
  slot: Slot;
  state: 'open' | 'finished' | 'truncated';
  /** Set when different clients would put the call's pieces together in different ways. */
  isAmbiguous: boolean;
}

/** The role of one part of a delta in its call. A late part is one that came after the call was judged. */
interface Piece {
  call: Call;
  place: 'first' | 'next' | 'late';
}

/** Providers leave out ids or indexes, repeat the name in every piece, or give every call the index 0. */
function startsAnother(part: CallPart, current: Call): boolean {
  if (part.name === '' || part.isLegacy) return false;
  if (part.id !== undefined) return part.id !== current.id && (current.text === '' || isComplete(current));
  return (part.raw.index === undefined || part.text.trim() !== '') && isComplete(current);
}

/** The call in one piece. Fields that we do not know, such as a signature, stay as its first piece had them. */
function whole(call: Call, index: number): CallPart {
  const { raw, id, name, text } = call;
  if (call.isLegacy) return { ...call, raw: { ...raw, name, arguments: text } };
  const fields = call.isCustom
    ? { custom: { ...objectOf(raw.custom), name, input: text } }
    : { function: { ...objectOf(raw.function), name, arguments: text } };
  return { ...call, raw: { ...raw, index, id, ...fields } };
}

/** One of the alternative answers in a reply. Nothing marks the end of a call, so its calls end when it does. */
class Choice {
  readonly #calls: Call[] = [];
  readonly #nextSlot: () => Slot;
  #unreported = '';
  #hasSaidSomething = false;

  constructor(nextSlot: () => Slot) {
    this.#nextSlot = nextSlot;
  }

  read(delta: JsonObject): Piece[] {
    this.#unreported += textsOf(delta.content).join('');
    this.#hasSaidSomething ||= this.#unreported !== '';
    return partsOf(delta).map((part) => this.#add(part));
  }

  /** Without a reason, the whole reply is over. */
  finish(reason?: string): Finished[] {
    const finished: Finished[] = this.#unreported ? [{ type: 'text', text: this.#unreported }] : [];
    this.#unreported = '';
    for (const call of this.#calls.filter(({ state }) => state === 'open')) {
      const read = readCall(call);
      if (isTruncated(call, reason)) call.state = 'truncated';
      else if (reason === undefined && !call.isCustom && !isComplete(call)) call.state = 'truncated';
      else {
        call.state = 'finished';
        // A client would run the part of it that does parse.
        call.isAmbiguous ||= read.unreadable !== undefined;
        finished.push({ type: 'call', slot: call.slot, call: read });
      }
    }
    return finished;
  }

  /** Undefined when nothing changes. Otherwise each remaining call is sent whole, where its first piece stood. */
  rewrite(entry: JsonObject, pieces: readonly Piece[], stops: Stops): JsonObject | undefined {
    if (this.#calls.length === 0 || (pieces.length === 0 && !entry.finish_reason)) return undefined;
    const remaining = this.#calls.filter((call) => call.state !== 'truncated' && !stops.has(call.slot));
    const isClean = remaining.length === this.#calls.length && !remaining.some((call) => call.isAmbiguous);
    if (isClean && pieces.every(({ place }) => place !== 'late')) return undefined;
    const delta = objectOf(entry.delta);
    if (isClean) {
      const timely = partsOf(delta).filter((_, at) => pieces[at]?.place !== 'late');
      return { ...entry, delta: withCalls(delta, timely, '') };
    }
    const begun = pieces.filter(({ place }) => place === 'first').map(({ call }) => call);
    const numbered = remaining.filter((call) => !call.isLegacy);
    const kept = begun.filter((call) => remaining.includes(call)).map((call) => whole(call, numbered.indexOf(call)));
    let notices = '';
    for (const notice of begun.flatMap((call) => stops.get(call.slot) ?? [])) {
      notices += this.#hasSaidSomething ? `\n\n${notice}` : notice;
      this.#hasSaidSomething = true;
    }
    const finish_reason = remaining.length > 0 ? entry.finish_reason : endingWithoutCalls(entry.finish_reason);
    return { ...entry, delta: withCalls(delta, kept, notices), finish_reason };
  }

  #add(part: CallPart): Piece {
    const call = this.#ownerOf(part);
    if (!call || startsAnother(part, call)) {
      const begun: Call = { ...part, slot: this.#nextSlot(), state: 'open', isAmbiguous: false };
      this.#calls.push(begun);
      return { call: begun, place: 'first' };
    }
    if (call.state !== 'open') return { call, place: 'late' };
    if (part.name !== '' && part.name !== call.name) {
      call.isAmbiguous ||= call.name !== '';
      call.name += part.name;
    }
    call.id ??= part.id;
    call.text += part.text;
    return { call, place: 'next' };
  }

  #ownerOf({ raw: { index }, id, name, isLegacy }: CallPart): Call | undefined {
    const calls = this.#calls.filter((call) => call.isLegacy === isLegacy);
    if (index !== undefined && index !== null) {
      const same = calls.filter((call) => JSON.stringify(call.raw.index) === JSON.stringify(index));
      return same.findLast((call) => id !== undefined && call.id === id) ?? same.at(-1);
    }
    if (id === undefined) return calls.at(-1);
    return calls.findLast((call) => call.id === id) ?? (name === '' ? calls.at(-1) : undefined);
  }
}

export function readStream(): StreamReader {
  const choices = new Map<string, Choice>();
  let slots = 0;

  function readEntry(entry: JsonObject): { entry: JsonObject; choice: Choice; pieces: Piece[]; finished: Finished[] } {
    const key = JSON.stringify(entry.index ?? 0);
    const choice = choices.get(key) ?? new Choice(() => slots++);
    choices.set(key, choice);
    const pieces = choice.read(objectOf(entry.delta));
    const reason = stringOf(entry.finish_reason);
    return { entry, choice, pieces, finished: reason ? choice.finish(reason) : [] };
  }

  return (event): ReplyPart | undefined => {
    if (event.data.startsWith('[DONE]')) return { finished: [...choices.values()].flatMap((each) => each.finish()) };
    const data = objectOf(parseJson(event.data));
    const entries = listOf(data.choices).map(objectOf).map(readEntry);
    const calls = entries.flatMap(({ pieces }) => pieces.map(({ call }) => call));
    return {
      // A truncated call gets no verdict. It is cut out of its frames, whose other content must still arrive.
      get holds() {
        return calls.filter(({ state }) => state !== 'truncated').map(({ slot }) => slot);
      },
      finished: entries.flatMap(({ finished }) => finished),
      rewrite(stops) {
        const changed = entries.map(({ entry, choice, pieces }) => choice.rewrite(entry, pieces, stops));
        if (!changed.some(Boolean)) return undefined;
        return frame({ ...data, choices: entries.map(({ entry }, at) => changed[at] ?? entry) });
      },
    };
  };
}
