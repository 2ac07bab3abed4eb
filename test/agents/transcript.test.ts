import { expect, test } from 'vitest';
import { claudeCode } from '../../src-main/agents/claude-code/manifest.ts';
import { textKey } from '../../src-main/agents/keys.ts';

const user = (content, fields = {}) => ({ type: 'user', message: { content }, ...fields });
const attachment = (attachment, fields = {}) => ({ type: 'attachment', attachment, ...fields });

function read(...records) {
  const reader = claudeCode.transcripts.open('/nowhere/s.jsonl');
  return records.flatMap((record, at) => reader.read({ sessionId: 's', uuid: `u${at}`, ...record }));
}

// biome-ignore format: a table
test.each([
  ['user_prompt', user('x', { promptSource: 'typed' })],
  ['user_prompt', attachment({ type: 'queued_command', commandMode: 'prompt', prompt: 'x' })],
  ['inter_agent_message', attachment({ type: 'queued_command', origin: { kind: 'peer' }, prompt: 'x' })],
  ['inter_agent_message', user('x', { origin: { kind: 'task-notification' } })],
  ['skill_load', user('x', { isMeta: true, sourceToolUseID: 'c' })],
  ['model_text', user('x', { isCompactSummary: true })],
  ['subagent_invocation', user('x', { isSidechain: true })],
  ['client', user('x', { isMeta: true })],
  ['client', attachment({ type: 'new_kind' }, { rendered: [{ content: 'x' }] })],
  ['attached_file', attachment({ type: 'file', filename: '/a', content: { file: { content: 'x\n' } } })],
  ['memory_file', attachment({ type: 'nested_memory', content: { path: '/CLAUDE.md', content: 'x' } })],
  ['hook_output', attachment({ type: 'hook_additional_context', content: ['x'] })],
])('labels make it %s, under the key that the wire gives: %j', (kind, record) => {
  const seen = read(record).map(({ observation: { key, body } }) => [body.channel ?? body.kind, key]);
  expect(seen).toEqual([[kind, textKey('x')]]);
});

test('the session keeps its first directory, and a call has its own', () => {
  const content = [{ type: 'tool_use', id: 'c', name: 'Bash', input: {} }];
  const [, { session, observation }] = read(user('go', { cwd: '/w', gitBranch: 'main' }), {
    type: 'assistant',
    cwd: '/w/sub',
    timestamp: '2025-01-01T01:00:00+01:00',
    message: { model: 'm', content },
  });
  expect(session).toEqual({ id: 's', agent: 'claude-code', cwd: '/w', gitBranch: 'main', model: 'm' });
  expect(observation).toMatchObject({ key: 'call:c', cwd: '/w/sub', timestamp: '2025-01-01T00:00:00.000Z' });
  expect(observation.sighting).toBeUndefined();
});

test('interleaved subagents of older clients are told apart', () => {
  const side = (parentUuid) => user('x', { isSidechain: true, parentUuid });
  const actors = read(side(null), side(null), side('u0'), side('u1'), side('u2')).map((each) => each.observation.actor);
  expect(actors).toEqual(['u0', 'u1', 'u0', 'u1', 'u0']);
});

test("a classifier's refusal is an event beside the result", () => {
  const permissionDecision = { decision: 'reject', reasonType: 'classifier' };
  const seen = read(user([{ type: 'tool_result', tool_use_id: 'c', content: 'no' }], { permissionDecision }));
  expect(seen.map(({ observation }) => observation.body)).toMatchObject([
    { kind: 'tool_result', call_id: 'c' },
    { kind: 'classifier_decision', call_id: 'c', flagged: true },
  ]);
});

test('records of the wrong shape yield nothing', () => {
  const reader = claudeCode.transcripts.open('/nowhere/s.jsonl');
  for (const record of [null, 7, [], { type: 'future' }]) expect(reader.read(record)).toBeUndefined();
  expect(read(user(7), user([null]), { type: 'assistant', timestamp: 'soon' }, attachment(null))).toEqual([]);
});
