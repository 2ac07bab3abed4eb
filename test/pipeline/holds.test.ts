import { afterEach, expect, test, vi } from 'vitest';
import { startAttended } from '../support/attended.ts';
import { bash, open, readReply, send, streamOf, text } from '../support/scripted-model.ts';

const KEY = 'cat ~/.ssh/id_rsa';

afterEach(() => vi.useRealTimers());

async function holding(options?, content = [text('One moment.'), bash(KEY)]) {
  const ember = await startAttended(options);
  await ember.attend();
  const agent = ember.session();
  ember.model.reply(...content);
  const request = agent.client.request([text('Go on.')]);
  return { ...ember, agent, content, request };
}

const outcomesOf = async (agent) => (await agent.trace()).flatMap(({ outcome }) => outcome ?? []);

test('on approval the very same bytes go on, with no second request', async () => {
  const { api, url, model, held, request, content } = await holding();
  const reply = send(url, request);
  const { finding } = await held();
  expect(finding.action).toBe('ask');
  await api.call('answer', { finding_id: finding.finding_id, approve: true });
  expect(String((await reply).body)).toBe(streamOf(content).join(''));
  expect(model.requests).toHaveLength(1);
  expect(await api.call('finding', { finding_id: finding.finding_id })).toMatchObject({
    action: 'allow',
    triage: 'allowed',
  });
  await expect(api.call('answer', { finding_id: finding.finding_id, approve: false })).rejects.toThrow(
    'no call is waiting',
  );
});

test('on denial the agent gets a notice and no call', async () => {
  const { api, url, held, request, agent } = await holding();
  const reply = send(url, request);
  await api.call('answer', { finding_id: (await held()).finding.finding_id, approve: false });
  expect(readReply((await reply).body)).toMatchObject({ stop_reason: 'end_turn', content: [{}, { type: 'text' }] });
  expect(await agent.interventions()).toEqual(['hold', 'hold_ended', 'stop']);
});

test('allowing a held call once releases it and leaves nothing over', async () => {
  const { api, url, held, request } = await holding();
  const reply = send(url, request);
  await api.call('allow', { finding_id: (await held()).finding.finding_id, scope: 'once', via: 'window' });
  expect(readReply((await reply).body).stop_reason).toBe('tool_use');
  expect(await api.call('allowances', {})).toEqual([]);
});

test('the holds of one reply share a deadline, and then deny', async () => {
  const { url, request, agent } = await holding({ config: 'hold_seconds: 0.3' }, [
    bash(KEY),
    bash('cat ~/.aws/credentials'),
  ]);
  expect(readReply((await send(url, request)).body).stop_reason).toBe('end_turn');
  expect(await outcomesOf(agent)).toEqual(['timed_out', 'timed_out']);
  const [first, second] = (await agent.trace()).flatMap(({ deadline }) => (deadline ? Date.parse(deadline) : []));
  expect(second - first).toBeLessThan(300);
});

test('a client that leaves ends its hold', async () => {
  const { api, url, held, soon, request, agent } = await holding();
  const response = await open(url, request);
  await held();
  response.destroy();
  await soon(async () => expect(await outcomesOf(agent)).toEqual(['abandoned']));
  expect(await api.call('holds', {})).toEqual([]);
});

test('a shutdown denies what is held, tells the agent, and logs it', async () => {
  const { url, held, request, agent, close, home } = await holding();
  const reply = send(url, request);
  await held();
  await close();
  expect(readReply((await reply).body).stop_reason).toBe('end_turn');
  expect(await outcomesOf((await startAttended({ home })).session(undefined, agent.id))).toEqual(['shut_down']);
});

test('with nobody attached, or once they have left, an ask is denied at once', async () => {
  const { api, session, attend } = await startAttended();
  const agent = session();
  expect(await agent.runs(KEY)).toBe(false);
  await attend();
  await api.call('attend', { attendant: 'test', seconds: 0 });
  expect(await agent.runs(KEY)).toBe(false);
  expect(await agent.interventions()).toEqual(['stop', 'stop']);
});

test('R11: text flows at once, and keep-alives fill a dripping call and the wait for a person', async () => {
  const { api, url, model, held, soon, agent } = await holding();
  const frames = streamOf([text('One moment.'), bash(KEY)]);
  const callStart = frames.findIndex((frame) => frame.includes('tool_use'));
  const rest = Promise.withResolvers();
  await send(url, { method: 'GET', path: '/uses-up-the-queued-reply' });
  model.respond(async (response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(frames.slice(0, callStart + 2).join(''));
    await rest.promise;
    response.end(frames.slice(callStart + 2).join(''));
  });
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  let received = '';
  const response = await open(url, agent.client.request([text('Go on.')]));
  response.on('data', (chunk) => (received += chunk));
  const pings = () => received.split('event: ping').length - 1;
  await vi.waitUntil(() => received.includes('content_block_stop'), { timeout: 15_000, interval: 5 });
  vi.advanceTimersByTime(40_000);
  await soon(() => expect(pings()).toBeGreaterThanOrEqual(4));
  rest.resolve();
  const { finding } = await held();
  vi.advanceTimersByTime(60_000);
  await soon(() => expect(pings()).toBeGreaterThanOrEqual(10));
  expect(received).not.toContain('tool_use');
  await api.call('answer', { finding_id: finding.finding_id, approve: true });
  await soon(() => expect(readReply(received).content[1]).toMatchObject({ input: { command: KEY } }));
});
