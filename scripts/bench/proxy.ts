import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { frame } from '../../src-main/observers/proxy/protocols/anthropic-reply.ts';
import { quantile, report, startDaemon, startServer, throwawayHome, timed } from './harness.ts';
import { resultsOf, type Workload } from './workload.ts';

const WARM_UP_TURNS = 60;
const TURNS = 300;
const BYTE_PIPE = `const http = require('node:http');
http.createServer((asked, answer) => {
  const { method, headers } = asked;
  asked.pipe(http.request(process.argv[1] + asked.url, { method, headers }, (reply) => reply.pipe(answer.writeHead(200, reply.headers))));
}).listen(0, '127.0.0.1', function () { console.log('http://127.0.0.1:' + this.address().port); });`;

function framesOf(call: { id: string; input: object }): string[] {
  const block = (index: number, content_block: object, deltas: object[]): object[] => [
    { type: 'content_block_start', index, content_block },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
  return [
    { type: 'message_start', message: { role: 'assistant', content: [] } },
    ...block(
      0,
      { type: 'text', text: '' },
      Array.from({ length: 190 }, () => ({ type: 'text_delta', text: call.id.slice(-8) })),
    ),
    ...block(1, { ...call, input: {} }, [{ type: 'input_json_delta', partial_json: JSON.stringify(call.input) }]),
    { type: 'message_delta', delta: { stop_reason: 'tool_use' } },
    { type: 'message_stop' },
  ].map((event) => frame({ ...event }));
}

export interface Turns {
  upstream: string;
  /** Sends the next turn by each route, and gives the milliseconds to the reply's last byte. */
  take(routes: string[]): Promise<number[]>;
}

/** A scripted model, and a conversation that is cut back now and then, so that it keeps its size. */
export async function startTurns(workload: Workload, kilobytes: number, parts: AsyncDisposableStack): Promise<Turns> {
  const results = resultsOf(workload).filter(({ length }) => length > 1000 && length < 4000);
  let frames: string[] = [];
  const model = http.createServer((request, response) => {
    void buffer(request).then(() => {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      for (const each of frames) response.write(each);
      response.end();
    });
  });
  await once(model.listen(0, '127.0.0.1'), 'listening');
  parts.defer(() => model.close().closeAllConnections());

  const headers = { 'x-api-key': 'dummy', 'x-claude-code-session-id': randomUUID() };
  const history: string[] = [];
  let count = 0;
  function addTurn(): void {
    const input = { command: `grep -rn name${count} src | head -40` };
    const call = { type: 'tool_use', id: `toolu_${randomUUID()}`, name: 'Bash', input };
    const result = { type: 'tool_result', tool_use_id: call.id, content: results[count++ % results.length] };
    frames = framesOf(call);
    history.push(
      JSON.stringify([
        { role: 'assistant', content: [call] },
        { role: 'user', content: [result] },
      ]).slice(1, -1),
    );
  }
  const size = (): number => history.reduce((sum, { length }) => sum + length, 0) / 1000;
  while (size() < kilobytes) addTurn();

  async function take(routes: string[]): Promise<number[]> {
    if (size() > kilobytes + 80) while (size() > kilobytes) history.shift();
    const system = '"system":"Working directory: /home/dev/project"';
    const body = Buffer.from(
      `{"messages":[{"role":"user","content":"Fix the tests."},${history.join()}],${system},"stream":true}`,
    );
    addTurn();
    const times: number[] = [];
    for (const route of routes) {
      const send = (): Promise<http.IncomingMessage[]> =>
        once(http.request(`${route}/v1/messages`, { method: 'POST', headers }).end(body), 'response');
      times.push(await timed(() => send().then(([reply]) => reply && buffer(reply))));
    }
    return times;
  }
  return { upstream: `http://127.0.0.1:${(model.address() as AddressInfo).port}`, take };
}

export async function benchProxy(workload: Workload): Promise<void> {
  for (const kilobytes of [200, 2000]) {
    await using parts = new AsyncDisposableStack();
    const home = throwawayHome(parts);
    const turns = await startTurns(workload, kilobytes, parts);
    const pipe = await startServer(['-e', BYTE_PIPE, turns.upstream], home, parts);
    const daemon = await startDaemon(home, turns.upstream, parts);
    const times: number[][] = [];
    while (times.length < WARM_UP_TURNS + TURNS) times.push(await turns.take([pipe.url, daemon.url]));
    const at = (route: number, share: number): number =>
      quantile(
        times.slice(WARM_UP_TURNS).map((each) => each[route] ?? 0),
        share,
      );
    report(`A ${kilobytes} KB turn, p50`, at(1, 0.5), 'ms');
    report('  against a bare pipe, p50', at(1, 0.5) / at(0, 0.5), '×', '≤ 2');
    report('  against a bare pipe, p95', at(1, 0.95) / at(0, 0.95), '×', kilobytes === 200 ? '≤ 2.5' : '');
  }
}
