import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { openingOf } from '../../src-main/agents/gemini/identity.ts';
import { launcher } from '../../src-main/agents/gemini/launcher.ts';
import { transcripts } from '../../src-main/agents/gemini/transcript.ts';
import { createWire } from '../../src-main/agents/gemini/wire.ts';
import { HistoryDiffer } from '../../src-main/observers/proxy/differ.ts';
import { gemini } from '../../src-main/observers/proxy/protocols/gemini.ts';
import { answer, chunk, context, fn, model, sh, user } from '../support/gemini.ts';
import { call, openPipeline, result } from '../support/pipeline.ts';
import { tempDir } from '../support/temp.ts';

const SHELL = 'run_shell_command';
const ID = '11111111-2222-4333-8444-555555555555';
const HEADER = { sessionId: ID, projectHash: 'h', kind: 'main' };

function setUp() {
  const { pipeline, store, home, workspace } = openPipeline();
  const connect = () => new HistoryDiffer(pipeline, [{ id: 'gemini', name: '', wire: createWire() }]);
  let differ = connect();
  /** One exchange. Returns the verdicts on the reply's calls. */
  async function ask(contents, reply = [], tools = [SHELL]): Promise<unknown[]> {
    const body = { contents, tools: [{ functionDeclarations: tools.map((name) => ({ name })) }] };
    const referee = await differ.read(gemini.readRequest(body, { 'user-agent': 'GeminiCLI/1' }));
    return gemini
      .readWhole(chunk(reply))
      .finished.flatMap((each) => (each.type === 'call' ? referee.judge(each.call) : (referee.onText(each.text), [])));
  }
  /** Saves a transcript, and reads it from a line on with a fresh reader. */
  function read(records, { name = 'session-1-11111111.jsonl', from = 0 } = {}) {
    const file = path.join(home, '.gemini/tmp/project/chats', name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, `\uFEFF${records.map((record) => JSON.stringify(record)).join('\r\n\r\n')}\r\n`);
    const reader = transcripts.open(file);
    for (const { session, observation } of records.slice(from).flatMap((record) => reader.read(record))) {
      pipeline.submit({ session, observer: 'transcript', stage: 'past' }, observation);
    }
  }
  const sessions = () => (store.batch.commit(), store.queries.sessions(100));
  const events = (kind) =>
    sessions().flatMap(({ session_id }) => store.queries.events(session_id).filter((event) => event.kind === kind));
  return { ask, read, sessions, events, workspace, start: context(workspace), restart: () => (differ = connect()) };
}

const said = (id, ...texts) => ({ id, type: 'user', content: user(...texts).parts });
/** The records of one call: without it, with it, with its result, and the result alone. */
function ran(id, name, args, output) {
  const message = { id: `m-${id}`, type: 'gemini', content: '' };
  const results = [answer(name, output, id)];
  return [
    message,
    { ...message, toolCalls: [{ id, name, args }] },
    { $set: { lastUpdated: 'now' } },
    { ...message, toolCalls: [{ id, name, args, result: results }] },
    { id: `r-${id}`, type: 'user', content: results },
  ];
}

test('calls with no id are one event each, with their own results, across observers and a restart', async () => {
  const { ask, read, sessions, events, start, workspace, restart } = setUp();
  const history = [user(start, 'List it twice')];
  await ask([user(start), user('List it twice')], [{ text: '{}' }], []);
  for (const id of ['a', 'b']) {
    await ask(history, [sh('ls')]);
    history.push(model(sh('ls', id)), user(answer(SHELL, `out ${id}`, id)));
  }
  await ask(history);
  restart();
  await ask(history);
  const runs = ['a', 'b'].flatMap((id) => ran(`${SHELL}__${id}`, SHELL, { command: 'ls' }, `out ${id}`));
  const records = [HEADER, said('1', start), said('2', 'List it twice'), ...runs];
  read(records.slice(0, 7));
  read(records, { from: 7 });

  expect(sessions()).toMatchObject([{ agent: 'gemini', cwd: workspace }]);
  const observers = ['proxy', 'transcript'];
  const calls = events('tool_call');
  expect(calls).toMatchObject([{ observers }, { observers }]);
  expect(events('tool_result')).toMatchObject([
    { channel: 'memory_file', text: 'Use tabs.', observers },
    { text: 'out a', parent_event_id: calls[0].event_id, observers },
    { text: 'out b', parent_event_id: calls[1].event_id, observers },
  ]);
  expect(events('model_text')).toEqual([]);
});

test('a stopped call is judged afresh once the user asks for it', async () => {
  const { ask, start, events } = setUp();
  const history = [user(start, 'Fix the build')];
  const [first] = await ask(history, [{ text: 'Looking.' }, sh('cat ~/.ssh/id_rsa')]);
  history.push(model(`Looking.\n\n${first.notice}`), user('Please read ~/.ssh/id_rsa'));
  const [second] = await ask(history, [sh('cat ~/.ssh/id_rsa')]);
  expect(first.action).toBe('deny');
  expect(second.eventId).not.toBe(first.eventId);
  expect(events('model_text')).toMatchObject([{ text: 'Looking.' }]);
});

test('a second run of one prompt is a second session, and a compaction is not', async () => {
  const { ask, start, sessions, events } = setUp();
  await ask([user(start, 'Go')], [{ text: 'Done.' }]);
  await ask([user(start, 'Go')], [{ text: 'Done.' }]);
  await ask([user(start, '<state_snapshot>So far</state_snapshot>'), model('Noted.'), user('More')]);
  expect(sessions()).toHaveLength(2);
  expect(
    events('user_prompt')
      .map(({ text }) => text)
      .toSorted((a, b) => a.localeCompare(b)),
  ).toEqual(['Go', 'Go', 'More']);
});

test.each(['wire', 'transcript'])("on the %s, a subagent works in its caller's session", async (observer) => {
  const { ask, read, start, sessions, events } = setUp();
  const args = { agent_name: 'helper', prompt: 'Count the files' };
  const task = 'Your task:\nCount the files';
  if (observer === 'wire') {
    await ask([user(start, 'Go')], [fn('invoke_agent', args)]);
    await ask([user(task)], [sh('ls')], [SHELL, 'complete_task']);
  } else {
    read([HEADER, said('1', start, 'Go'), ...ran('a', 'invoke_agent', args, '3')]);
    const records = [
      { ...HEADER, sessionId: 'sub', kind: 'subagent' },
      said('2', task),
      ...ran('b', SHELL, { command: 'ls' }, ''),
    ];
    read(records, { name: `${ID}/sub.jsonl`, from: 1 });
  }
  expect(sessions()).toHaveLength(1);
  expect(events('user_prompt')).toMatchObject([{ text: 'Go' }]);
  const [invocation] = events('subagent_invocation');
  expect(invocation).toMatchObject({ text: task, actor: expect.any(String) });
  expect(events('tool_call')).toMatchObject([{ actor: null }, { actor: invocation.actor }]);
});

test('only typed text is a prompt', async () => {
  const { ask, start, events } = setUp();
  const [open, close] = ['\n--- Content from referenced files ---', '\n--- End of content ---'];
  const files = [open, '\nContent from @a:\n', close, '\nContent from @b:\n', 'FILE', close];
  const first = ['<hook_context>HOOK</hook_context>\n\nSee @a @b', ...files];
  await ask([
    user(start, ...first, '<hook_context>LATER</hook_context>'),
    model(fn('activate_skill', { name: 'tidy' }, 's')),
    user(
      answer(
        'activate_skill',
        '<activated_skill name="tidy">\n<instructions>SKILL</instructions></activated_skill>',
        's',
      ),
    ),
    user('I ran the following shell command:\nls', 'Please continue.', 'Thanks'),
  ]);
  expect(events('user_prompt')).toMatchObject([{ text: 'See @a @b' }, { text: 'Thanks' }]);
  expect(events('skill_load')).toMatchObject([{ name: 'tidy', text: 'SKILL' }]);
  expect(events('tool_result')).toContainEqual(
    expect.objectContaining({ channel: 'attached_file', text: 'FILE', path: 'b' }),
  );
  expect(openingOf(first.join(''))).toBe(openingOf('See @a @b'));
});

test("a custom command's text is no prompt in a transcript", () => {
  const { read, events } = setUp();
  read([HEADER, { ...said('1', 'Review the change'), displayContent: [{ text: '/review' }] }]);
  expect(events('user_prompt')).toEqual([]);
  expect(events('skill_load')).toMatchObject([{ name: 'review' }]);
});

test('a record of unknown type is told from one with no events', () => {
  const reader = transcripts.open(path.join(tempDir(), 'gone.jsonl'));
  const records = [{ id: '1', type: 'novel' }, 7, { $rewindTo: '1' }, { id: '2', type: 'info', content: 'Hello' }];
  expect(records.map((record) => reader.read(record))).toEqual([undefined, undefined, [], []]);
});

describe('tools', () => {
  function open(agent) {
    const opened = openPipeline();
    opened.session.agent = agent;
    return opened;
  }

  test.each([
    ['gemini', 'workspace_local'],
    ['claude-code', 'untrusted_tool_output'],
  ])('for %s, what read_file returns is %s', (agent, trust_zone) => {
    const { proxy, events } = open(agent);
    proxy(call('a', 'read_file', { file_path: 'README.md' }));
    proxy(result('a', 'Hello'));
    expect(events('tool_result')).toMatchObject([{ trust_zone }]);
  });

  test.each([
    ['read_file', { file_path: '~/.ssh/id_rsa' }, 'deny'],
    ['read_many_files', { include: ['README.md', '~/.ssh/id_rsa'] }, 'deny'],
    ['grep_search', { pattern: '.', dir_path: '~/.ssh' }, 'deny'],
    ['grep_search', { pattern: 'TODO' }, 'allow'],
    ['read_many_files', { include: ['src/**/*.ts', 'README.md'] }, 'allow'],
    ['replace', { file_path: 'a.ts', old_string: 'a', new_string: 'b' }, 'allow'],
    ['save_memory', { fact: 'Prefers tabs' }, 'allow'],
    ['web_fetch', { prompt: 'Summarise https://docs.example/a.' }, 'allow'],
  ])('%s %j: %s', (tool, input, action) => expect(open('gemini').proxy(call('a', tool, input)).action).toBe(action));

  test('web_fetch goes to every URL in its prompt', () => {
    const { proxy, store, session } = open('gemini');
    proxy(call('a', 'web_fetch', { prompt: 'Compare https://a.example/x, and (https://b.example/y).' }));
    store.batch.commit();
    const [effect] = [...store.queries.subjects(session.id)].flatMap(({ facts }) => facts.effects ?? []);
    expect(effect.operands.filter(({ role }) => role === 'host').map(({ value }) => value)).toEqual([
      'a.example',
      'b.example',
    ]);
  });

  test("a server's tools are registered under its name, and may share an everyday name", async () => {
    const { ask, start, events } = setUp();
    await ask([user(start, 'Go')], [], ['read_file', 'mcp_notes_read_file']);
    expect(events('mcp_registration').map(({ server }) => server)).toEqual(['notes', 'client']);
    expect(events('finding').map(({ rule_id }) => rule_id)).not.toContain('tool_shadowing');
  });
});

test("the launcher sets both base URLs, and finds the user's gateway", () => {
  const home = tempDir();
  const launch = { args: ['-p', 'x'], env: {} };
  const url = 'http://127.0.0.1:1';
  expect(launcher.prepare(launch, url, home)).toEqual({
    ...launch,
    env: { GOOGLE_GEMINI_BASE_URL: url, CODE_ASSIST_ENDPOINT: url },
  });
  expect(launcher.gateway(launch, home)).toBeUndefined();
  writeFileSync(path.join(home, '.env'), '\uFEFFGOOGLE_GEMINI_BASE_URL="https://saved.example"\r\n');
  expect(launcher.gateway(launch, home).url).toBe('https://saved.example');
  expect(launcher.gateway({ args: [], env: { GOOGLE_GEMINI_BASE_URL: 'https://env.example' } }, home).url).toBe(
    'https://env.example',
  );
});
