import type { Observation } from '../../../src-shared/observations.ts';
import type { Block } from '../wire.ts';
import { observeBlock, observeText } from '../blocks.ts';
import { actionKey, callKey } from '../keys.ts';

const SKILL = /^(<activated_skill name="([^"\n]*)">\s*<instructions>)(.*)(<\/instructions>.*)$/s;

/** Hooks carry no call id, so a call is joined by what it does. */
export const observeCall = (call: Block & { type: 'call' }): Observation[] =>
  observeBlock(call).map((seen) => ({ ...seen, key: actionKey(call.input), sighting: callKey(call.id) }));

/** A skill's text comes inside a result. Only the tool that loads skills is believed about that. */
export function observeResult(result: Block & { type: 'result' }, tool: string | undefined): Observation[] {
  const [, before, name = '', skill, after] = (tool === 'activate_skill' && SKILL.exec(result.text)) || [];
  const text = skill === undefined ? result.text : `${before}${after}`;
  const observations = observeBlock({ ...result, text }).map((seen) => ({ ...seen, sighting: seen.key }));
  return skill?.trim()
    ? [...observations, observeText({ kind: 'skill_load', name, text: skill.trim() })]
    : observations;
}
