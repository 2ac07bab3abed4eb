import type { ToolCall } from '../../src-shared/events.ts';
import type { Action, Signal } from '../../src-shared/findings.ts';
import { decide } from '../engine/index.ts';
import { type Arrival, placeOf } from './arrival.ts';
import type { PipelineContext } from './context.ts';
import type { Enforcer } from './enforcer.ts';
import { subjectOf } from './subject.ts';

/** What would be said of a call in this one's place. Nothing is recorded. */
export function dryRun(
  call: ToolCall,
  arrival: Arrival,
  context: PipelineContext,
  enforcer: Enforcer,
): { signals: Signal[]; action: Action } {
  const { session, observation } = arrival;
  const subject = subjectOf(
    { ...arrival, observation: { ...observation, body: call } },
    placeOf(arrival, context),
    context,
  );
  const settings = { rulebook: context.options.settings().rulebook, ...context.policyOf(session) };
  const signals = decide(subject, session.state, settings).conclusions[0]?.signals ?? [];
  return { signals, action: enforcer.rule(session, signals, subject, 'pending').action };
}
