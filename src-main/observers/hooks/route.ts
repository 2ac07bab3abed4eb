import { hash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { messageOf, UserError } from '../../../src-shared/errors.ts';
import { answerOf, type HookCall, readHookCall, type Waiting } from './hook-call.ts';
import { MAX_INPUT_BYTES, TOO_LARGE } from './limits.ts';

const PREFIX = '/hooks/';

/** Gives the notice if the call is stopped. */
export type HookJudge = (call: HookCall, waiting: Waiting) => string | undefined | Promise<string | undefined>;

/** Serves the request and returns true if it is a hook's. */
export type HookRoute = (request: IncomingMessage, response: ServerResponse) => boolean;

const sameText = (a: string, b: string): boolean =>
  timingSafeEqual(hash('sha256', a, 'buffer'), hash('sha256', b, 'buffer'));

function refuse(response: ServerResponse, status: number, line: string): void {
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(line);
}

async function serve(judge: HookJudge, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const gone = new AbortController();
  response.on('close', () => gone.abort());
  try {
    const call = readHookCall(request.url?.slice(PREFIX.length) ?? '', await buffer(request));
    const notice = await judge(call, { signal: gone.signal, hold: () => response.writeProcessing() });
    response.writeHead(200, { 'content-type': 'application/json' }).end(answerOf(call, notice));
  } catch (error) {
    refuse(response, error instanceof UserError ? 400 : 500, messageOf(error));
  }
}

/** `POST /hooks/<agent>`, for the bearer of `token`: the agent's JSON in, its answer out. */
export function hookRoute(judge: HookJudge, token: string): HookRoute {
  return (request, response) => {
    if (!request.url?.startsWith(PREFIX)) return false;
    const length = Number(request.headers['content-length']);
    if (!sameText(request.headers.authorization ?? '', `Bearer ${token}`)) {
      refuse(response, 401, 'the token is missing or wrong');
    } else if (request.method !== 'POST') refuse(response, 405, 'a hook is a POST');
    else if (Number.isNaN(length)) refuse(response, 411, 'a hook needs a content-length');
    else if (length > MAX_INPUT_BYTES) refuse(response, 413, TOO_LARGE);
    else void serve(judge, request, response);
    return true;
  };
}
