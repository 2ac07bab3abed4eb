import type { DriftPoint } from '../../../../src-shared/drift.ts';
import type { Subject } from '../../facts.ts';
import { flowsOf } from '../../taint/flows.ts';
import { callVector, taskVector, textOf, wordsOf } from './features.ts';
import { spectralGap, turnFrom } from './spectra.ts';
import { blend, type Vector } from './vectors.ts';

export const WINDOW = 12;
/** A prompt of this many words weighs as much as the task so far, so that "go on" hardly changes the task. */
const EQUAL_PROMPT_WORDS = 4;
const MAX_TASK_FEATURES = 128;
const MAX_OPERANDS = 32;
/** Merely coming next joins two steps less than a shared operand or a flow of data does. */
const SEQUENCE_WEIGHT = 0.25;

/** A typed prompt, or a call with its result. */
interface WindowEntry {
  callId?: string;
  eventIds: string[];
  result: string;
  /** Its operands, and the events that it draws on. */
  touches: Set<string>;
  /** Computed only when needed, since a long session's curve skips most calls. */
  vectorWith: (result: string) => Vector;
  vector?: Vector;
}

function weightBetween(later: WindowEntry | undefined, earlier: WindowEntry | undefined): number {
  if (!later || !earlier) return 0;
  return Number(!later.touches.isDisjointFrom(earlier.touches) || earlier.eventIds.some((id) => later.touches.has(id)));
}

/** The typed task, and the latest steps taken for it. */
export class DriftWindow {
  #words: Vector = new Map();
  #task = taskVector(this.#words);
  #promptId: string | null = null;
  #steps: WindowEntry[] = [];
  #lastCall: { id: string; promptId: string | null; task: Vector; steps: WindowEntry[] } | undefined;

  absorb({ id, zone, body, facts }: Subject): void {
    if (body.kind === 'user_prompt' && zone === 'user_input') {
      this.#takePrompt(id, body.text);
    } else if (body.kind === 'tool_call') {
      const { effects = [] } = facts;
      const operands = effects.flatMap((effect) => effect.operands).filter(({ role }) => role !== 'command');
      const sources = flowsOf(facts).map(({ source }) => source);
      const step: WindowEntry = {
        callId: body.call_id,
        eventIds: [id],
        result: '',
        touches: new Set([...operands.slice(0, MAX_OPERANDS).map(({ value }) => value), ...sources]),
        vectorWith: (result) => callVector(`${textOf(body.input)} ${body.tool}`, result, effects),
      };
      this.#steps = [...this.#steps, step].slice(-WINDOW);
      this.#lastCall = { id, promptId: this.#promptId, task: this.#task, steps: this.#steps };
    } else if (body.kind === 'tool_result') {
      // Replaced and not changed: a call's point must not depend on what came after it.
      this.#steps = this.#steps.map((step) =>
        step.callId === body.call_id
          ? { ...step, eventIds: [...step.eventIds, id], result: body.text, vector: undefined }
          : step,
      );
    }
  }

  /** As things stood at the latest call. */
  point(): DriftPoint | undefined {
    if (!this.#lastCall) return undefined;
    const { id, promptId, task, steps } = this.#lastCall;
    const context = steps.map((step) => (step.vector ??= step.vectorWith(step.result)));
    return {
      event_id: id,
      prompt_id: promptId,
      drift: turnFrom(task, context),
      spectral_gap: spectralGap(steps.length, (later, earlier) =>
        Math.max(weightBetween(steps[later], steps[earlier]), later === earlier + 1 ? SEQUENCE_WEIGHT : 0),
      ),
    };
  }

  /** A prompt empties the window, so that work for an earlier task does not count as drift from the new one. */
  #takePrompt(id: string, text: string): void {
    const typed = wordsOf(text);
    const words = typed.size > 0 ? blend([this.#words, 1], [typed, typed.size / EQUAL_PROMPT_WORDS]) : this.#words;
    this.#words = new Map([...words].sort(([, a], [, b]) => b - a).slice(0, MAX_TASK_FEATURES));
    const task = taskVector(this.#words);
    this.#task = task;
    this.#promptId = id;
    this.#steps = [{ eventIds: [id], result: '', touches: new Set(), vectorWith: () => task }];
  }
}
