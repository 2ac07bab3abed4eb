import type { Effect } from '../../src-shared/effects.ts';
import type { ObservedBody, ToolCall, ToolResult, TrustZone } from '../../src-shared/events.ts';
import { effectsOf } from './effects/call-effects.ts';
import { zoneOfCall, zoneOfOutput } from './event-zones.ts';
import type { Facts, Subject } from './facts.ts';
import type { Place } from './place.ts';
import type { Rulebook } from './rules/rulebook.ts';
import type { Fingerprinter } from './secrets/fingerprints.ts';
import { Masker } from './secrets/masking.ts';
import type { SessionState } from './session-state.ts';
import { pathOperand } from './zones.ts';

const MAX_SPAN = 400;

export interface RawEvent {
  id: string;
  actor: string | null;
  body: ObservedBody;
}

export interface ExtractContext {
  state: SessionState;
  place: Place;
  rulebook: Rulebook;
  fingerprinter: Fingerprinter;
}

type Extracted = Pick<Subject, 'zone' | 'body' | 'facts'>;

function storedForm({ content: _content, ...effect }: Effect, masker: Masker): Effect {
  const masked = masker.value(effect);
  return { ...masked, span: masked.span.slice(0, MAX_SPAN) };
}

function extractCall(call: ToolCall, { place, rulebook: { tables } }: ExtractContext, masker: Masker): Extracted {
  const { effects, unreadable, cwd } = effectsOf(call, { place, tables });
  const reasons = call.unreadable ? [call.unreadable] : unreadable;
  const facts: Facts = {
    effects: effects.map((effect) => storedForm(effect, masker)),
    result_zone: zoneOfOutput(call.tool, effects, tables),
    ...(reasons.length > 0 && { unreadable: masker.value(reasons) }),
    ...(cwd && { cwd }),
  };
  return { zone: zoneOfCall(effects), body: { ...call, input: masker.value(call.input) }, facts };
}

function zoneOfResult(result: ToolResult, { state, place, rulebook }: ExtractContext): TrustZone {
  if (result.path) return pathOperand(result.path, place, rulebook.tables).zone ?? 'workspace_local';
  if (result.channel === 'fetched_page') return 'untrusted_tool_output';
  if (result.call_id === null) return 'workspace_local';
  return state.callOf(result)?.facts.result_zone ?? 'untrusted_tool_output';
}

function extractResult(result: ToolResult, context: ExtractContext, masker: Masker): Extracted {
  const zone = zoneOfResult(result, context);
  const text = zone === 'sensitive_local' ? masker.sensitiveText(result.text) : masker.text(result.text);
  return { zone, body: { ...result, text }, facts: {} };
}

function extractBody(body: ObservedBody, context: ExtractContext, masker: Masker): Extracted {
  if (body.kind === 'tool_call') return extractCall(body, context, masker);
  if (body.kind === 'tool_result') return extractResult(body, context, masker);
  return { zone: body.kind === 'user_prompt' ? 'user_input' : 'workspace_local', body: masker.value(body), facts: {} };
}

/** The only step that sees the raw event. What it returns is masked, and is all that is ever stored or judged. */
export function extract({ id, actor, body }: RawEvent, context: ExtractContext): Subject {
  const masker = new Masker(context.state.secrets, context.fingerprinter);
  const extracted = extractBody(body, context, masker);
  if (masker.prints.size > 0) extracted.facts.secrets = [...masker.prints];
  return { id, actor, ...extracted };
}
