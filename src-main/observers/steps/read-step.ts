import { randomUUID } from 'node:crypto';
import type { z } from 'zod';
import { UserError } from '../../../src-shared/errors.ts';
import { inertLine } from '../../../src-shared/inert-text.ts';
import type { Observation, Source, Stage } from '../../../src-shared/observations.ts';
import { stepReportSchema } from '../../../src-shared/steps.ts';
import { observeText } from '../../agents/blocks.ts';
import { callKey, digest, resultKey } from '../../agents/keys.ts';

type CheckedStep = z.output<typeof stepReportSchema>['step'];

export interface StepObservation {
  source: Source;
  observation: Observation;
}

const MAX_UNREADABLE_KEPT = 2000;

/** Throws a `UserError` that names the first field that is wrong. */
export function validated<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new UserError(inertLine(`${issue?.path.join('.') || 'the request'}: ${issue?.message}`));
}

function observationOf(step: CheckedStep, delivery: string): Observation {
  switch (step.kind) {
    case 'prompt':
      return { ...observeText({ kind: 'user_prompt', text: step.text }), sighting: delivery };
    case 'assistant':
      return { ...observeText({ kind: 'model_text', text: step.text }), sighting: delivery };
    case 'guidance':
      return observeText({ kind: 'skill_load', name: step.name, text: step.text });
    case 'call': {
      const { call_id, tool, input } = step;
      return { key: callKey(call_id), body: { kind: 'tool_call', call_id, tool, input } };
    }
    case 'check': {
      const call_id = delivery;
      const body = { kind: 'tool_call', call_id, tool: 'Bash', input: { command: step.command } } as const;
      return { key: callKey(call_id), body, standsAlone: true };
    }
    case 'result': {
      const { call_id, text, is_error } = step;
      const body = { kind: 'tool_result', call_id, text, is_error } as const;
      if (call_id === null) return observeText({ ...body, channel: 'server_output' });
      // A second answer to one call is new text, and must not inherit the first one's verdict.
      return { key: resultKey(call_id), sighting: digest(text), body };
    }
    case 'tools': {
      const { server, tools } = step;
      return { key: `tools:${digest(JSON.stringify(tools))}`, body: { kind: 'mcp_registration', server, tools } };
    }
    case 'server': {
      const { server, command } = step;
      const config = { id: `mcp-proxy:${server}:${digest(command)}`, scope: 'user', digest: digest(command) } as const;
      const launch = { command, env: [], headers: [] };
      return { key: config.id, pin: config.id, body: { kind: 'mcp_registration', server, tools: [], launch, config } };
    }
    case 'unreadable': {
      const call_id = delivery;
      const input = step.text.slice(0, MAX_UNREADABLE_KEPT);
      const body = { kind: 'tool_call', call_id, tool: 'unknown', input, unreadable: step.reason } as const;
      return { key: callKey(call_id), body, isRefused: true };
    }
    case 'end':
      return { key: 'end', sighting: delivery, body: { kind: 'session_end', reason: step.reason } };
  }
}

const stageOf = (step: CheckedStep): Stage =>
  step.kind === 'call' || step.kind === 'unreadable' || (step.kind === 'result' && !step.is_past) ? 'pending' : 'past';

/** `delivery` is the id of this report, and serves as the id of a step that has none of its own. */
export function readStep(report: unknown, delivery: string = randomUUID()): StepObservation {
  const { session, observer, mode, stands_in, step } = validated(stepReportSchema, report);
  return {
    source: { session, observer, mode, standsIn: stands_in, stage: stageOf(step) },
    observation: observationOf(step, delivery),
  };
}
