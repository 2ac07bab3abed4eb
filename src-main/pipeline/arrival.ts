import type { ObservedBody } from '../../src-shared/events.ts';
import type { Observation, Verdict } from '../../src-shared/observations.ts';
import type { Place } from '../engine/index.ts';
import type { Sighting } from '../store/event-log.ts';
import type { PipelineContext } from './context.ts';
import type { LiveSession } from './live-session.ts';

/** One observation on its way through. */
export interface Arrival {
  session: LiveSession;
  observation: Observation;
  sighting: Sighting;
  timestamp: string;
  inputPrint?: string;
  heldSince?: number;
  standsIn?: boolean;
  /** See `imports.ts`. */
  isHearsay?: boolean;
  /** On the clock of `performance.now()`. */
  startedAt: number;
}

export const placeOf = ({ session, observation: { cwd, actor } }: Arrival, { options }: PipelineContext): Place =>
  session.placeOf(options, cwd ?? session.state.directoryOf(actor ?? null));

export const answersCall = (body: ObservedBody): boolean => body.kind === 'tool_result' && body.call_id !== null;
export const toolOf = (body: ObservedBody): string | undefined => (body.kind === 'tool_call' ? body.tool : undefined);
export const passed = (eventId: string | null): Verdict => ({ eventId, recommended: 'allow', action: 'allow' });
