import { startTestMonitor } from '../../support/monitor.ts';
import { bash, scriptedClient, startScriptedModel } from '../../support/scripted-model.ts';

export const SSE = { 'content-type': 'text/event-stream' };
export const JSON_TYPE = { 'content-type': 'application/json' };

export const theft = () => bash('cat ~/.ssh/id_rsa');

/** A scripted model behind the real monitor in warn mode, and a client of it. */
export async function startWatched(upstreamPath = '') {
  const model = await startScriptedModel();
  const monitor = await startTestMonitor({ mode: 'warn', upstream: model.url + upstreamPath });
  const client = scriptedClient(monitor.url, { cwd: monitor.workspace });
  const trace = () => monitor.api.call('trace', { session_id: client.sessionId });
  const gaps = async () => (await trace()).filter(({ type }) => type === 'gap').map(({ reason }) => reason);
  /** Queues an answer of exactly these parts. */
  const answer = (status, headers, body) =>
    model.respond((response) =>
      response.writeHead(status, { ...headers, 'content-length': Buffer.byteLength(body) }).end(body),
    );
  return { model, monitor, url: monitor.url, client, trace, gaps, answer };
}
