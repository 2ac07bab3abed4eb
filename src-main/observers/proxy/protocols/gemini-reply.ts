import { BEFORE_NOTICE, readCall, textOf } from '../../../agents/gemini-parts.ts';
import { isObject, type JsonObject, listOf, objectOf, parseJson } from '../../../agents/json.ts';
import type { Finished, ReplyPart, Slot, Stops, StreamReader } from './protocol.ts';

/** The slot of a call that will never be judged. */
const BROKEN: Slot = -1;

export const frame = (chunk: unknown): string => `data: ${JSON.stringify(chunk)}\n\n`;

/** Reads the chunks of one reply. Text runs on from chunk to chunk, and a call comes whole in one. */
class Reply {
  #text = '';
  #slots = 0;
  #hasSpoken = false;

  /** `write` gives the bytes to send for the chunks, which have by then been changed in place. */
  read(chunks: unknown[], isLast: boolean, write: () => string): ReplyPart {
    const finished: Finished[] = [];
    const calls = new Map<Slot, { part: JsonObject; lead: string }>();
    const candidates = chunks.map(objectOf).flatMap((chunk) => [chunk, objectOf(chunk.response)]);
    for (const candidate of candidates.flatMap((chunk) => listOf(chunk.candidates)).map(objectOf)) {
      for (const part of listOf(objectOf(candidate.content).parts).map(objectOf)) {
        this.#text += textOf(part);
        if (!isObject(part.functionCall)) continue;
        finished.push(...this.#endText());
        const slot = this.#slots++;
        calls.set(slot, { part, lead: this.#hasSpoken || slot > 0 ? BEFORE_NOTICE : '' });
        finished.push({ type: 'call', slot, call: readCall(part.functionCall) });
      }
      if (candidate.finishReason) finished.push(...this.#endText());
    }
    if (isLast) finished.push(...this.#endText());

    const rewrite = (stops: Stops): string | undefined => {
      const stopped = [...calls].filter(([slot]) => stops.has(slot));
      for (const [slot, { part, lead }] of stopped) {
        delete part.functionCall;
        part.text = `${lead}${stops.get(slot)}`;
      }
      return stopped.length > 0 ? write() : undefined;
    };
    return { holds: [...calls.keys()], finished, rewrite };
  }

  #endText(): Finished[] {
    const text = this.#text;
    this.#text = '';
    this.#hasSpoken ||= text !== '';
    return text ? [{ type: 'text', text }] : [];
  }
}

export function readStream(): StreamReader {
  const reply = new Reply();
  return ({ data }) => {
    const chunk = parseJson(data);
    if (chunk === undefined) return data.includes('"functionCall"') ? { holds: [BROKEN] } : undefined;
    return reply.read([chunk], false, () => frame(chunk));
  };
}

/** Reads one whole reply, or the JSON list of chunks in which a stream comes when the request lacks `alt=sse`. */
export const readWhole = (body: unknown): ReplyPart =>
  new Reply().read([body].flat(), true, () => JSON.stringify(body));
