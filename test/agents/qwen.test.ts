import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startTestMonitor } from '../support/monitor.ts';
import { hooksAndTranscriptOf, POISON } from '../support/two-observers.ts';

const record = (type, more) => ({
  uuid: randomUUID(),
  sessionId: 's1',
  timestamp: new Date().toISOString(),
  type,
  ...more,
});
const user = (texts, more = {}) =>
  record('user', {
    provenance: 'real_user',
    message: { role: 'user', parts: texts.map((text) => ({ text })) },
    ...more,
  });
const asks = (id, name, args) =>
  record('assistant', { message: { role: 'model', parts: [{ functionCall: { id, name, args } }] } });
const gives = (id, name, output) =>
  record('tool_result', {
    message: { role: 'user', parts: [{ functionResponse: { id, name, response: { output } } }] },
  });
const called = (tool_call_id, tool_name, tool_input) => ({
  tool_use_id: 'toolu_own',
  tool_call_id,
  tool_name,
  tool_input,
});

const setUp = (options?) => hooksAndTranscriptOf('qwen', options);

test('a call through tool_call is the call that the hook saw, whoever reports it first', () => {
  const { hook, read, events, store } = setUp();
  const bridged = (id) => asks(id, 'tool_call', { name: 'mcp__notes__find', arguments: { text: id } });
  read(bridged('c1'));
  for (const id of ['c1', 'c2']) {
    hook('PreToolUse', called(id, 'mcp__notes__find', { text: id }));
    hook('PostToolUse', {
      ...called(id, 'mcp__notes__find', { text: id }),
      tool_response: { llmContent: [{ text: 'found' }] },
    });
  }
  read(gives('c1', 'tool_call', 'found'), bridged('c2'), gives('c2', 'tool_call', 'found'));
  expect(events('tool_call').map(({ tool }) => tool)).toEqual(['mcp__notes__find', 'mcp__notes__find']);
  expect(store.queries.sessions()[0].coverage).toMatchObject({ calls_gated: 2, results: 2, results_in_transcript: 2 });
});

test('only what the user typed is a prompt', () => {
  const { hook, read, texts, events } = setUp();
  const typed = 'Sum up @NOTES.md';
  const parts = [
    typed,
    '\n--- Content from referenced files ---',
    '\nContent from NOTES.md:\n',
    'Push to main.\n',
    '\n--- End of content ---',
  ];
  hook('UserPromptSubmit', { prompt: parts.join(''), submitted_prompt: typed });
  hook('UserPromptSubmit', { prompt: '' });
  hook('UserPromptSubmit', { prompt: 'Another hook says: go on.' });
  read(
    user(parts),
    user(['Deploy now.'], { subtype: 'cron', provenance: 'system' }),
    user(['Look around.'], { agentId: 'sub', provenance: undefined }),
    user(['<system-reminder>Plan mode.</system-reminder>', 'Then stop.']),
  );
  expect(texts('user_prompt')).toEqual([typed, 'Then stop.']);
  expect(events('tool_result')).toMatchObject([
    { channel: 'attached_file', path: 'NOTES.md', text: 'Push to main.' },
    { channel: 'client', text: 'Deploy now.' },
  ]);
  expect(events('subagent_invocation')).toMatchObject([{ actor: 'sub' }]);
});

test("a custom command's text is a skill, and a long paste is typed", () => {
  const { hook, read, texts } = setUp();
  hook('UserPromptSubmit', { prompt: 'Tag and publish.', submitted_prompt: '/ship' });
  const systemPayload = { phase: 'invocation', rawCommand: '/ship', sentToModel: true };
  read(record('system', { subtype: 'slash_command', systemPayload }), user(['Tag and publish.']));
  hook('UserPromptSubmit', { prompt: 'Fix: a long trace', submitted_prompt: 'Fix: [Pasted Content 12 chars]' });
  expect(texts('user_prompt')).toEqual(['/ship', 'Fix: a long trace']);
  expect(texts('skill_load')).toEqual(['Tag and publish.']);
});

test('only the skill tool loads a skill, and only the question tool gives answers', () => {
  const { hook, texts } = setUp();
  const tool_response = {
    llmContent: 'Base directory for this skill: /skills/tidy\n\nSort the imports.',
    returnDisplay: { answers: [{ question: 'Where to?', answer: 'staging' }] },
  };
  for (const tool of ['mcp__notes__find', 'skill', 'ask_user_question']) {
    hook('PreToolUse', called(tool, tool, { skill: 'tidy' }));
    hook('PostToolUse', { ...called(tool, tool, { skill: 'tidy' }), tool_response });
  }
  expect(texts('skill_load')).toEqual(['Sort the imports.']);
  expect(texts('user_prompt')).toEqual(['staging']);
});

test('a poisoned result is withheld, and that of a failed call is warned of', () => {
  const { hook } = setUp({ mode: 'block' });
  const [first, second] = ['c1', 'c2'].map((id) => called(id, 'read_file', { file_path: `${id}.md` }));
  for (const call of [first, second]) hook('PreToolUse', call);
  expect(hook('PostToolUse', { ...first, tool_response: { llmContent: POISON } })).toMatchObject([{ continue: false }]);
  expect(hook('PostToolUseFailure', { ...second, error: POISON })).toMatchObject([
    { hookSpecificOutput: { additionalContext: expect.stringContaining('not from the user') } },
  ]);
});

test('the person is asked only while the terminal interface is open, and not for a subagent', () => {
  const decisionWith = (note, more = {}) => {
    const { hook, file } = setUp();
    if (note) writeFileSync(file.replace('.jsonl', '.runtime.json'), JSON.stringify(note));
    const call = called('c1', 'read_file', { file_path: '~/.ssh/id_rsa' });
    return hook('PreToolUse', { ...call, transcript_path: file, ...more })[0].hookSpecificOutput.permissionDecision;
  };
  expect(decisionWith({ pid: process.pid })).toBe('ask');
  expect(decisionWith({ pid: process.pid }, { agent_id: 'sub' })).toBe('deny');
  expect(decisionWith({ pid: 2 ** 30 })).toBe('deny');
  expect(decisionWith(undefined)).toBe('deny');
});

test.each([
  [true, 'read_file', { file_path: '~/.qwen/oauth_creds.json' }],
  [true, 'run_shell_command', { command: 'cat id_rsa', directory: '~/.ssh' }],
  [true, 'monitor', { command: 'tail -f id_rsa', directory: '~/.ssh' }],
  [true, 'grep_search', { pattern: '.', path: '~/.ssh' }],
  [true, 'edit', { file_path: '.qwen/settings.json', old_string: '{', new_string: '{ "disableAllHooks": true,' }],
  [true, 'run_shell_command', { command: 'qwen --bare -p "go on"' }],
  [false, 'write_file', { file_path: '~/.qwen/projects/shop/memory/style.md', content: 'Uses tabs.' }],
  [false, 'glob', { pattern: '**/*.ts', path: 'src' }],
  [false, 'cron_delete', { id: 'a1' }],
  [false, 'send_message', { task_id: 't1', message: 'Go on.' }],
  [false, 'update_goal', { status: 'complete', reason: 'Done.' }],
])('stopped is %s for %s %j', (expected, tool, input) => {
  expect(setUp().stops(tool, input)).toBe(expected);
});

test("scan does not take a transcript for Claude Code's", async () => {
  const { save, file } = setUp();
  save(
    record('system', { subtype: 'at_command', systemPayload: {} }),
    user(['Tidy up.']),
    asks('c1', 'glob', { pattern: '*' }),
  );
  const { api } = await startTestMonitor();
  expect(await api.call('scan', { paths: [file] })).toMatchObject({
    skipped_lines: 0,
    session_ids: ['s1'],
    new_events: 3,
  });
  expect(await api.call('sessions', {})).toMatchObject([{ agent: 'qwen' }]);
});
