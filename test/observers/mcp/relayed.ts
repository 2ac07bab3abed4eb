import { PassThrough } from 'node:stream';
import { onTestFinished } from 'vitest';
import { Relay } from '../../../src-main/observers/mcp/relay.ts';
import { StepClient } from '../../../src-main/host/step-client.ts';

const MODES = { advisory: 'observe', guard: 'warn', kill: 'block' };

export const line = (message) => `${JSON.stringify(message)}\n`;
export const request = (id, name, input) => ({
  jsonrpc: '2.0',
  id,
  method: 'tools/call',
  params: { name, arguments: input },
});
export const response = (id, text) => ({ jsonrpc: '2.0', id, result: { content: [{ type: 'text', text }] } });

/** The relay on a real monitor. The test plays both the client and the server. */
export function relayOn(monitor, mode = 'guard', options = {}) {
  const client = new StepClient({ ...monitor, onProblem: (problem) => console.error(problem) });
  const session = { id: crypto.randomUUID(), agent: 'mcp', cwd: monitor.workspace };
  const seen = { server: [], client: [], judged: [], kills: 0 };
  const relay = new Relay({
    server: 'work',
    async report(step, patience) {
      const answer = await client.report(
        { session, observer: 'mcp', mode: MODES[mode], stands_in: true, step },
        patience,
      );
      seen.judged.push({ step, answer });
      return answer;
    },
    toServer: async (bytes) => void seen.server.push(Buffer.from(bytes)),
    toClient: async (bytes) => void seen.client.push(Buffer.from(bytes)),
    isStrict: mode !== 'advisory',
    ...(mode === 'kill' && { onRefusal: () => seen.kills++ }),
    ...options,
  });
  const textOf = (chunks) => Buffer.concat(chunks.splice(0)).toString();
  const taken = () => ({ server: textOf(seen.server), client: textOf(seen.client) });
  const streamOf = async function* (chunks) {
    for (const chunk of chunks) yield Buffer.from(chunk);
  };
  return {
    seen,
    session,
    taken,
    /** Each gives what the two sides then received. */
    fromClient: (...chunks) => relay.pumpClient(streamOf(chunks)).then(taken),
    fromServer: (...chunks) => relay.pumpServer(streamOf(chunks)).then(taken),
    /** A client that stays connected. */
    connect: () => {
      const stream = new PassThrough();
      const pumped = relay.pumpClient(stream);
      onTestFinished(() => stream.end() && pumped);
      return stream;
    },
    findings: () => monitor.api.call('findings', { session_id: session.id }),
  };
}
