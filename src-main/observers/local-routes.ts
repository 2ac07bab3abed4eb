// What the routes for local programs share: hooks, steps and the check API.
import { hash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { messageOf, UserError } from '../../src-shared/errors.ts';
import type { Waiting } from './hooks/hook-call.ts';
import { MAX_INPUT_BYTES } from './hooks/limits.ts';

/** Serves the request and returns true if it is one of its own. */
export type Route = (request: IncomingMessage, response: ServerResponse) => boolean;

export interface Endpoint {
  method: 'GET' | 'POST';
  /** Absent for an endpoint that is open to every local program. */
  token?: string;
  maxBytes?: number;
  /** Returns JSON text. A thrown `UserError` becomes a 400 response. */
  answer(body: Buffer, waiting: Waiting): string | Promise<string>;
  refuse?: (response: ServerResponse, status: number, line: string) => void;
}

export const firstOf =
  (...routes: Route[]): Route =>
  (request, response) =>
    routes.some((route) => route(request, response));

export const bearsToken = (
  { headers: { authorization = '' } }: Pick<IncomingMessage, 'headers'>,
  token: string,
): boolean => timingSafeEqual(hash('sha256', authorization, 'buffer'), hash('sha256', `Bearer ${token}`, 'buffer'));

function refuseInText(response: ServerResponse, status: number, line: string): void {
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(line);
}

function objectionTo({ method, headers }: IncomingMessage, endpoint: Endpoint): [number, string] | undefined {
  const { token, maxBytes = MAX_INPUT_BYTES } = endpoint;
  const length = method === 'GET' ? 0 : Number(headers['content-length']);
  if (token !== undefined && !bearsToken({ headers }, token)) {
    return [401, 'the token is missing or wrong'];
  }
  if (method !== endpoint.method) return [405, `this route takes a ${endpoint.method}`];
  if (Number.isNaN(length)) return [411, 'the request needs a content-length'];
  return length > maxBytes ? [413, `the input is over the limit of ${maxBytes / 2 ** 20} MiB`] : undefined;
}

export async function serveEndpoint(
  endpoint: Endpoint,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { refuse = refuseInText } = endpoint;
  const objection = objectionTo(request, endpoint);
  if (objection) return refuse(response, ...objection);
  const gone = new AbortController();
  response.on('close', () => gone.abort());
  try {
    const body = endpoint.method === 'GET' ? Buffer.alloc(0) : await buffer(request);
    const answer = await endpoint.answer(body, { signal: gone.signal, hold: () => response.writeProcessing() });
    response
      .writeHead(200, { 'content-type': 'application/json', 'content-length': Buffer.byteLength(answer) })
      .end(answer);
  } catch (error) {
    refuse(response, error instanceof UserError ? 400 : 500, messageOf(error));
  }
}
