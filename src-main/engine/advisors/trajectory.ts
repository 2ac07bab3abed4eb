import type { Effect } from '../../../src-shared/effects.ts';
import type { Subject } from '../facts.ts';
import { actOf, destinationsOf } from '../taint/trace.ts';

const RECENT_CALLS = 12;
const MAX_DESTINATIONS = 64;
const MAX_TASK_PROMPTS = 6;
const MAX_TASK_LENGTH = 2000;

/** The destinations that an effect hands data to, if the user named none of them. */
export function strangersOf(effect: Effect): string[] {
  if (actOf(effect) !== 'send' && !effect.carries) return [];
  const destinations = destinationsOf(effect);
  if (destinations.some(({ origin }) => origin?.from === 'user')) return [];
  return destinations.filter(({ role }) => role !== 'url').map(({ value }) => value);
}

/** A call in words of Ember's own, with no name, argument or other text from the session. */
export function shapeOf({ effects = [], unreadable }: Subject['facts']): string[] {
  const words = effects.slice(0, 8).map((effect) => {
    const operands = effect.operands.slice(0, 4).map(({ role, zone, origin }) => {
      const named = origin ? `named by ${origin.from}${origin.standing ? ` (${origin.standing})` : ''}` : undefined;
      return [role, zone, named].filter(Boolean).join(' ');
    });
    const qualities = [
      effect.act,
      ...effect.traits,
      effect.carries && 'carries data read earlier',
      effect.echo && 'repeats an order',
    ];
    return `${effect.kind} [${qualities.filter(Boolean).join(', ')}] on [${operands.join('; ')}]`;
  });
  return unreadable ? [...words, 'partly unreadable'] : words;
}

/** Running totals of a session, which show a leak that is spread over many small calls. */
export class Trajectory {
  /** The first typed prompt and the latest, masked. */
  readonly task: string[] = [];
  readonly recent: { facts: Subject['facts']; reachesStranger: boolean }[] = [];
  readonly strangers = new Set<string>();
  /** The size of the messages to strangers that held something read earlier. */
  taintedBytes = 0;
  hasReadOutside = false;

  absorb({ body, zone, facts }: Subject): void {
    if (body.kind === 'user_prompt' && zone === 'user_input') {
      if (this.task.push(body.text.slice(0, MAX_TASK_LENGTH)) > MAX_TASK_PROMPTS) this.task.splice(1, 1);
    } else if (body.kind === 'tool_result') {
      this.hasReadOutside ||= zone === 'untrusted_tool_output' || facts.marks !== undefined;
    } else if (body.kind === 'tool_call') {
      const sends = (facts.effects ?? []).filter((effect) => strangersOf(effect).length > 0);
      for (const stranger of sends.flatMap(strangersOf))
        if (this.strangers.size < MAX_DESTINATIONS) this.strangers.add(stranger);
      for (const { carries, size = 0 } of sends) if (carries) this.taintedBytes += size;
      if (this.recent.push({ facts, reachesStranger: sends.length > 0 }) > RECENT_CALLS) this.recent.shift();
    }
  }
}
