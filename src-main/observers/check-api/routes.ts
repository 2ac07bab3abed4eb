import type { ServerResponse } from 'node:http';
import path from 'node:path';
import * as z from 'zod';
import { UserError } from '../../../src-shared/errors.ts';
import {
  assistantStep,
  callStep,
  checkStep,
  promptStep,
  resultStep,
  stepSessionSchema,
} from '../../../src-shared/steps.ts';
import { parseJson } from '../../agents/json.ts';
import type { EgressTables } from '../../engine/index.ts';
import type { Queries } from '../../store/queries.ts';
import type { Waiting } from '../hooks/hook-call.ts';
import { type Endpoint, type Route, serveEndpoint } from '../local-routes.ts';
import type { StepJudge } from '../steps/answer.ts';
import { readStep, validated } from '../steps/read-step.ts';
import { adviceOf, checkOf } from './advice.ts';
import { addressReportOf, securityContextOf } from './context.ts';

const PREFIX = '/api/agent/';
const MAX_CHECK_BYTES = 2 ** 20;

const commandSchema = z.object({
  command: checkStep.shape.command,
  cwd: z
    .string()
    .max(4096)
    .refine((cwd) => path.isAbsolute(cwd), 'expected an absolute path')
    .optional(),
});
const sessionStepSchema = z.strictObject({
  session: stepSessionSchema,
  step: z.discriminatedUnion('kind', [promptStep, assistantStep, callStep, resultStep]),
});

export interface CheckApiOptions {
  judge: StepJudge;
  token: string;
  queries: Queries;
  lists: () => EgressTables;
  /** The project folder for a check that names none. It does not exist, so no real folder counts as the workspace. */
  nowhere: string;
}

/** Even a caller that reads nothing but the decision must not take an error for an allow. */
function refuse(response: ServerResponse, status: number, error: string): void {
  const body = JSON.stringify({ error, decision: 'review', recommendation: 'review' });
  response.writeHead(status, { 'content-type': 'application/json' }).end(body);
}

function bodyOf<T>(schema: z.ZodType<T>, bytes: Buffer): T {
  const value = parseJson(new TextDecoder().decode(bytes));
  if (value === undefined) throw new UserError('the request is not JSON');
  return validated(schema, value);
}

/** The routes under `/api/agent/`, for an agent that asks before it acts. */
export function checkApiRoute({ judge, token, queries, lists, nowhere }: CheckApiOptions): Route {
  async function checkCommand(body: Buffer, waiting: Waiting): Promise<string> {
    const { command, cwd = nowhere } = bodyOf(commandSchema, body);
    return JSON.stringify({ ...adviceOf(await judge(readStep(checkOf(command, cwd)), waiting)), command });
  }
  async function checkSessionStep(body: Buffer, { signal }: Waiting): Promise<string> {
    const step = readStep({ ...bodyOf(sessionStepSchema, body), observer: 'api' });
    // No "102 Processing" is sent for a hold, because some HTTP clients take it for the final response.
    const answer = await judge(step, { signal, hold: () => {} });
    return JSON.stringify({ ...adviceOf(answer), action: answer.action });
  }
  const endpointsFor = (query: URLSearchParams): Map<string, Endpoint> =>
    new Map<string, Endpoint>([
      ['check-command', { method: 'POST', maxBytes: MAX_CHECK_BYTES, answer: checkCommand }],
      ['check-step', { method: 'POST', token, answer: checkSessionStep }],
      ['security-context', { method: 'GET', answer: () => JSON.stringify(securityContextOf(queries)) }],
      [
        'check-ip',
        { method: 'GET', answer: () => JSON.stringify(addressReportOf(query.get('ip') ?? '', queries, lists())) },
      ],
    ]);

  return (request, response) => {
    if (!request.url?.startsWith(PREFIX)) return false;
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    const endpoint = endpointsFor(searchParams).get(pathname.slice(PREFIX.length));
    if (endpoint) void serveEndpoint({ ...endpoint, refuse }, request, response);
    else refuse(response, 404, 'there is no such route');
    return true;
  };
}
