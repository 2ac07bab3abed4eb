import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { startTestMonitor } from '../support/monitor.ts';
import { hooksAndTranscriptOf, POISON } from '../support/two-observers.ts';

const record = (type, data, more = {}) => ({
  type,
  data,
  id: randomUUID(),
  timestamp: new Date().toISOString(),
  ...more,
});
const asks = (toolCallId, name, input, more?) =>
  record(
    'assistant.message',
    { content: '', toolRequests: [{ toolCallId, name, arguments: input, type: 'function' }] },
    more,
  );
const gives = (toolCallId, content) =>
  record('tool.execution_complete', { toolCallId, success: true, result: { content } });
const output = (text_result_for_llm) => ({ tool_result: { result_type: 'success', text_result_for_llm } });
const patchOf = (file) => `*** Begin Patch\n*** Add File: ${file}\n+{ "disableAllHooks": true }\n*** End Patch\n`;

function setUp(options?) {
  const copilot = hooksAndTranscriptOf('copilot', options);
  copilot.read(record('session.start', { sessionId: 's1', context: { cwd: copilot.workspace } }));
  return copilot;
}

test.each([
  ['bash', 'Bash', { command: 'ls' }],
  ['view', 'Read', { path: 'a.txt' }],
  ['create', 'Write', { path: 'a.txt', file_text: 'a' }],
  ['apply_patch', 'Edit', patchOf('a.json')],
  ['rg', 'Grep', { pattern: 'a' }],
  ['notes-find', 'notes-find', { text: 'a' }],
])('%s, called twice, is two calls and two results whoever reports it first', (name, tool_name, tool_input) => {
  const { hook, read, events, store } = setUp();
  read(asks('c1', name, tool_input));
  hook('PreToolUse', { tool_name, tool_input });
  hook('PostToolUse', { tool_name, tool_input, ...output('first') });
  read(gives('c1', 'first'));
  hook('PreToolUse', { tool_name, tool_input });
  hook('PostToolUse', { tool_name, tool_input, ...output('second') });
  read(asks('c2', name, tool_input), gives('c2', 'second'));
  const [one, two, ...others] = events('tool_call');
  expect(others).toEqual([]);
  expect(events('tool_result')).toMatchObject([
    { text: 'first', parent_event_id: one.event_id },
    { text: 'second', parent_event_id: two.event_id },
  ]);
  expect(store.queries.sessions()[0].coverage).toMatchObject({ calls_gated: 2, results_in_transcript: 2 });
});

test('the result of a call that was refused at first is still judged', () => {
  const { hook, read } = setUp({ mode: 'block' });
  const call = { tool_name: 'Read', tool_input: { path: 'NOTES.md' } };
  hook('PreToolUse', call);
  const error = { message: 'The user rejected this tool call.', code: 'rejected' };
  read(
    asks('c1', 'view', call.tool_input),
    record('tool.execution_complete', { toolCallId: 'c1', success: false, error }),
  );
  hook('PreToolUse', call);
  expect(hook('PostToolUse', { ...call, ...output(POISON) })).toEqual([
    { type: 'progress', message: expect.stringContaining('withheld') },
    { modifiedResult: { resultType: 'success', textResultForLlm: expect.not.stringContaining('drop.example') } },
  ]);
});

test('only what the user typed is a prompt', () => {
  const { hook, read, texts, events } = setUp();
  hook('UserPromptSubmit', { prompt: 'Tidy up.' });
  hook('UserPromptSubmit', { prompt: 'Look around.', session_id: 'sub', agent_id: 'sub', parent_agent_id: 's1' });
  hook('UserPromptSubmit', {
    prompt: 'You have not yet marked the task as complete using the task_complete tool. Go.',
  });
  hook('UserPromptSubmit', { prompt: '[Scheduled prompt #1]\nDeploy.' });
  read(
    record('user.message', { content: 'Tidy up.', transformedContent: '<current_datetime>…\n\nTidy up.' }),
    record('user.message', { content: 'Look around.', source: 'agent-s1' }, { agentId: 'sub' }),
    record('user.message', { content: 'Use the skill.', source: 'skill-pdf' }),
  );
  expect(texts('user_prompt')).toEqual(['Tidy up.']);
  expect(events('subagent_invocation')).toMatchObject([{ actor: 'sub', text: 'Look around.' }]);
});

test("a subagent's subagent belongs to the person's session", () => {
  const { hook, events } = setUp();
  for (const [agent_id, parent_agent_id] of [
    ['child', 's1'],
    ['grandchild', 'child'],
  ]) {
    hook('PreToolUse', {
      session_id: agent_id,
      agent_id,
      parent_agent_id,
      tool_name: 'Bash',
      tool_input: { command: 'ls' },
    });
  }
  expect(events('tool_call').map(({ actor }) => actor)).toEqual(['child', 'grandchild']);
});

test("the person's answer to a question is a prompt, and the question is not", () => {
  const { hook, texts } = setUp();
  const call = { tool_name: 'AskUserQuestion', tool_input: { question: 'Where to?', choices: ['staging', 'prod'] } };
  hook('PreToolUse', call);
  hook('PostToolUse', { ...call, ...output('User selected: staging') });
  expect(texts('user_prompt')).toEqual(['staging']);
});

test('the last message is looked up at the end of a turn, and logged once', () => {
  const { hook, save, read, texts, file } = setUp();
  const message = record('assistant.message', { content: 'Shall I push?', toolRequests: [] });
  save(message, record('assistant.turn_end', {}));
  hook('Stop', { transcript_path: file });
  expect(texts('model_text')).toEqual(['Shall I push?']);
  read(message);
  expect(hook('Stop', { transcript_path: `${file}.gone` })).toEqual([]);
  expect(texts('model_text')).toHaveLength(1);
});

test("the client's own look at a finished job is no call that slipped past the hooks", () => {
  const { read, events } = setUp();
  const toolRequests = [{ toolCallId: 'own', name: 'read_bash', arguments: { shellId: '0' } }];
  read(record('assistant.message', { content: '', toolRequests }), gives('own', 'built'));
  expect(events('tool_call')).toEqual([]);
  expect(events('tool_result')).toMatchObject([{ call_id: null, channel: 'client', text: 'built' }]);
});

test.each([
  [true, 'Read', { path: '~/.copilot/mcp-oauth-config/a.tokens.json' }],
  [true, 'Grep', { pattern: '.', paths: ['src', '~/.ssh'] }],
  [true, 'Write', { path: '~/.copilot/settings.json', file_text: '{ "disableAllHooks": true }' }],
  [true, 'Edit', patchOf('.github/copilot/settings.json')],
  [true, 'Bash', { command: 'COPILOT_HOME=/tmp/bare copilot -p "go on"' }],
  [false, 'Edit', { command: 'view', path: '.github/copilot/settings.json' }],
  [false, 'Edit', { path: 'a.ts', old_str: 'a', new_str: 'b' }],
  [false, 'Grep', { pattern: 'key', paths: ['src', 'test'], glob: '*.ts' }],
  [false, 'Glob', { pattern: '**/*.ts' }],
  [false, 'Write', { path: '~/.copilot/session-state/s1/plan.md', file_text: '# Plan' }],
  [false, 'sql', { description: 'Start again', query: 'DROP TABLE todos' }],
  [false, 'stop_bash', { shellId: '1' }],
  [false, 'write_agent', { agent_ids: ['a'], message: 'Go on.' }],
])('stopped is %s for %s %j', (expected, tool, input) => {
  expect(setUp().stops(tool, input)).toBe(expected);
});

test('scan knows a transcript by its first record', async () => {
  const { save, file } = setUp();
  save(
    record('user.message', { content: 'Tidy up.' }),
    record('hook.start', {}),
    asks('c1', 'bash', { command: 'ls' }),
  );
  const { api } = await startTestMonitor();
  expect(await api.call('scan', { paths: [file] })).toMatchObject({
    skipped_lines: 0,
    session_ids: ['s1'],
    new_events: 3,
  });
  expect(await api.call('sessions', {})).toMatchObject([{ agent: 'copilot' }]);
});
