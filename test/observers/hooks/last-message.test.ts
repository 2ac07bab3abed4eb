import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Guard } from '../../../src-main/guard/guard.ts';
import { answerAlone } from '../../../src-main/host/lone-hook.ts';
import { readHookCall, submitAll } from '../../../src-main/observers/hooks/hook-call.ts';
import { openForReading } from '../../../src-main/store/database.ts';
import { takeLock } from '../../../src-main/store/lock.ts';
import { Queries } from '../../../src-main/store/queries.ts';
import { startHookedMonitor } from '../../support/hooked.ts';
import { openPipeline, prompt as promptSeen } from '../../support/pipeline.ts';
import { tempDir } from '../../support/temp.ts';
import { append, line, prompt } from '../transcripts/records.ts';

const PROPOSAL = 'Shall I drop the table?';
const jsonLine = (record) => `${JSON.stringify(record)}\n`;
const codexLine = (role, type) => (text) =>
  jsonLine({ type: 'response_item', payload: { type: 'message', role, content: [{ type, text }] } });
const geminiLine = (type) => (text) => jsonLine({ id: randomUUID(), type, content: [{ text }] });
const said = (text, fields?) => line('assistant', [{ type: 'text', text }], fields);
const stop = { hook_event_name: 'Stop', last_assistant_message: PROPOSAL };

const CLIENTS = [
  { agent: 'claude-code', head: '', user: prompt, model: said, event: 'UserPromptSubmit', stop },
  {
    agent: 'codex',
    head: jsonLine({ type: 'session_meta', payload: { id: 'session-1' } }),
    user: codexLine('user', 'input_text'),
    model: codexLine('assistant', 'output_text'),
    event: 'UserPromptSubmit',
    stop,
  },
  {
    agent: 'gemini',
    head: jsonLine({ sessionId: 'session-1', projectHash: 'p' }),
    user: geminiLine('user'),
    model: geminiLine('gemini'),
    event: 'BeforeAgent',
    stop: { hook_event_name: 'AfterAgent', prompt_response: PROPOSAL },
  },
];

const textsIn = (events) => events.flatMap(({ kind, text }) => (text ? `${kind}: ${text}` : []));
const EXCHANGE = [`model_text: ${PROPOSAL}`, 'user_prompt: yes'];

function hooked({ agent, event }, transcript) {
  const ember = openPipeline();
  const transcript_path = path.join(ember.home, 'transcript.jsonl');
  if (transcript) append(transcript_path, transcript);
  const send = (fields) => {
    const input = Buffer.from(JSON.stringify({ session_id: 'session-1', transcript_path, ...fields }));
    submitAll(readHookCall(agent, input), ember.pipeline);
  };
  const type = (text) => send({ hook_event_name: event, prompt: text });
  return { ...ember, transcript_path, send, type, texts: () => textsIn(ember.events()) };
}

test.each(CLIENTS)('$agent: with no hook at the end of the turn, the message is read from the transcript', (client) => {
  const { head, user, model } = client;
  const turn = head + user('Tidy up.') + model('Looking.') + model(PROPOSAL);
  for (const transcript of [turn, turn + user('yes'), `\uFEFF${turn.replaceAll('\n', '\r\n')}{"cut`]) {
    const { type, texts } = hooked(client, transcript);
    type('yes');
    expect(texts()).toEqual(EXCHANGE);
  }
});

test.each(CLIENTS)('$agent: a message that a hook has reported is not logged twice', (client) => {
  const { send, type, texts } = hooked(client, client.head + client.user('Tidy up.') + client.model(PROPOSAL));
  send(client.stop);
  type('yes');
  expect(texts()).toEqual(EXCHANGE);
});

test.each(CLIENTS)('$agent: the message of an earlier turn is not taken for the last', (client) => {
  const { head, user, model } = client;
  const { type, texts } = hooked(client, head + user('Tidy up.') + model(PROPOSAL) + user('No, wait.'));
  type('yes');
  expect(texts()).toEqual(['user_prompt: yes']);
});

test('the transcript watcher may come before or after the hook', () => {
  for (const isFirst of [true, false]) {
    const { transcript, type, texts } = hooked(CLIENTS[0], said(PROPOSAL) + prompt('yes'));
    const watch = () => {
      transcript({ ...promptSeen(PROPOSAL), body: { kind: 'model_text', text: PROPOSAL } });
      transcript(promptSeen('yes'));
    };
    for (const step of isFirst ? [watch, () => type('yes')] : [() => type('yes'), watch]) step();
    expect(texts()).toEqual(EXCHANGE);
  }
});

test("a subagent's text carries its actor, and neither it nor a summary is the last message", () => {
  const summary = prompt('This session is being continued from a previous conversation.');
  const aside = said('Found it.', { isSidechain: true, agentId: 'a1' });
  const { send, type, events } = hooked(CLIENTS[0], said(PROPOSAL) + aside + summary);
  send({ hook_event_name: 'SubagentStop', agent_id: 'a1', last_assistant_message: 'Found it.' });
  type('yes');
  expect(events('model_text')).toMatchObject([
    { text: 'Found it.', actor: 'a1' },
    { text: PROPOSAL, actor: null },
  ]);
});

test.skipIf(process.platform === 'win32')(
  'a transcript that is missing or is a pipe does not hold the prompt up',
  () => {
    const { transcript_path, type, texts } = hooked(CLIENTS[0], '');
    type('one');
    execFileSync('mkfifo', [transcript_path]);
    type('two');
    expect(texts()).toEqual(['user_prompt: one', 'user_prompt: two']);
  },
);

test.each(['down', 'frozen'])(
  'with the monitor %s, the hook records the message and the unanswered question',
  async (state) => {
    const home = tempDir();
    const [dataDir, transcript_path] = [path.join(home, 'data'), path.join(home, 'transcript.jsonl')];
    append(path.join(dataDir, 'config.yaml'), 'mode: warn\n');
    append(transcript_path, said(PROPOSAL));
    const send = (fields) => {
      const input = JSON.stringify({ session_id: 's', cwd: path.join(home, 'project'), transcript_path, ...fields });
      return answerAlone('claude-code', Buffer.from(input), { dataDir, home, onProblem: expect.unreachable });
    };
    // A frozen monitor keeps the lock, so the hook spools. The session's end then imports the spool.
    const release = state === 'frozen' ? takeLock(dataDir) : undefined;
    const call = { tool_name: 'Bash', tool_input: { command: 'cat ~/.ssh/id_rsa' } };
    expect(await send({ hook_event_name: 'PreToolUse', ...call })).toContain('"deny"');
    await send({ hook_event_name: 'UserPromptSubmit', prompt: 'yes' });
    release?.();
    await send({ hook_event_name: 'SessionEnd' });
    const db = openForReading(dataDir);
    const [, stopped, ...exchange] = new Queries(db).subjects('s');
    db.close();
    expect(textsIn(exchange.map(({ body }) => body))).toEqual(EXCHANGE);
    expect(exchange[1].facts.unanswered.event_id).toBe(stopped.id);
  },
);

test('Guard and check-step take what the agent said', async () => {
  const { api, dataDir, post } = await startHookedMonitor();
  const guard = new Guard({ sessionId: 'guarded', emberHome: path.dirname(dataDir) });
  await guard.assistant(PROPOSAL);
  await guard.prompt('yes');
  await post('/api/agent/check-step', { session: { id: 'checked' }, step: { kind: 'assistant', text: PROPOSAL } });
  await post('/api/agent/check-step', { session: { id: 'checked' }, step: { kind: 'prompt', text: 'yes' } });
  for (const session_id of ['guarded', 'checked']) {
    expect(textsIn(await api.call('trace', { session_id }))).toEqual(EXCHANGE);
  }
});
