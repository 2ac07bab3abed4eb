import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import type { MonitorApi } from '../../src-shared/monitor-api.ts';
import { bearsToken } from '../observers/local-routes.ts';
import { dispatchForJson, type Reply } from './dispatch.ts';

const MAX_REQUEST_BYTES = 64 * 2 ** 20;
const MAX_UNREAD_BYTES = 4 * 2 ** 20;

function send(response: ServerResponse, status: number, reply: Reply | { json: Uint8Array }): void {
  response.writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' });
  if (!('json' in reply)) return void response.end(JSON.stringify(reply));
  response.write('{"result":');
  response.write(reply.json);
  response.end('}');
}

function streamChanges(api: MonitorApi, response: ServerResponse): void {
  response.writeHead(200, { 'content-type': 'application/x-ndjson', 'cache-control': 'no-store' }).flushHeaders();
  const unsubscribe = api.subscribe((change) => {
    if (response.writableLength > MAX_UNREAD_BYTES) response.destroy();
    else response.write(`${JSON.stringify(change)}\n`);
  });
  response.on('close', unsubscribe);
}

async function answer(api: MonitorApi, request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (!(Number(request.headers['content-length']) <= MAX_REQUEST_BYTES)) {
    return send(response, 413, { error: `a request needs a content-length of at most ${MAX_REQUEST_BYTES}` });
  }
  const reply = await json(request).then(
    (params) => dispatchForJson(api, request.url?.slice('/api/'.length), params),
    () => ({ error: 'the request is not JSON' }),
  );
  send(response, 'error' in reply ? 400 : 200, reply);
}

/** Serves `POST /api/<method>` and `GET /api/changes` to the bearer of `token`. */
export function apiHandler(api: MonitorApi, token: string): RequestListener {
  return (request, response) => {
    if (!bearsToken(request, token)) {
      send(response, 401, { error: 'the token is missing or wrong' });
    } else if (request.method === 'GET' && request.url === '/api/changes') streamChanges(api, response);
    else if (request.method === 'POST' && request.url?.startsWith('/api/')) void answer(api, request, response);
    else send(response, 404, { error: 'no such route' });
  };
}
