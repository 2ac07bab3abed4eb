import { expect, test } from 'vitest';
import { callKey, resultKey, textKey } from '../../../src-main/agents/keys.ts';
import { HistoryDiffer } from '../../../src-main/observers/proxy/differ.ts';
import { anthropic } from '../../../src-main/observers/proxy/protocols/anthropic.ts';
import { bash, result, text } from '../../support/scripted-model.ts';

function observe(blocks, index) {
  const { type, role, id, text, name, input } = blocks[index];
  if (type === 'call') return [{ key: callKey(id), body: { kind: 'tool_call', call_id: id, tool: name, input } }];
  if (type === 'result') return [{ key: resultKey(id), body: { kind: 'tool_result', call_id: id, text } }];
  return [{ key: textKey(text), body: { kind: role === 'user' ? 'user_prompt' : 'model_text', text } }];
}

/** A new differ, with what it submits for each request. */
function setUp({ gapAction = 'allow' } = {}) {
  const gaps = [];
  let submitted;
  const intake = {
    submit({ stage }, observation) {
      submitted.push({ stage, ...observation });
      return { eventId: 'e', action: observation.body.input?.command === 'forbidden' ? 'deny' : 'allow' };
    },
    reportGap: (_, reason) => (gaps.push(reason), { eventId: 'e', action: gapAction }),
  };
  const recognise = ({ body }) => ({ session: { id: 's', agent: 'test' }, isSide: false, observe, ...body.as });
  const differ = new HistoryDiffer(intake, [{ wire: { recognise: () => undefined } }, { wire: { recognise } }]);
  async function read(messages, fields = {}) {
    submitted = [];
    return { referee: await differ.read(anthropic.readRequest({ messages, ...fields }, {})), submitted };
  }
  return { read, gaps };
}

const user = (...content) => ({ role: 'user', content });
const model = (...content) => ({ role: 'assistant', content });
const summary = ({ submitted }) => submitted.map(({ stage, body }) => `${stage} ${body.text ?? body.call_id}`);
const sightings = ({ submitted }) => submitted.map(({ sighting }) => sighting);
const [a, b] = [bash('ls', 'a'), bash('pwd', 'b')];
const history = [
  user(text('go')),
  model(text('On it'), a, b),
  user(result(a, 'A'), result(b, 'B')),
  model(text('Sure?')),
];

test('what follows the last reply is pending, and the rest is past', async () => {
  const read = await setUp().read(history.slice(0, 3));
  expect(summary(read)).toEqual(['past go', 'past On it', 'past a', 'past b', 'pending A', 'pending B']);
});

test('only new blocks are submitted, though the history changes shape and results change order', async () => {
  const { read } = setUp();
  await read(history);
  const reordered = user({ ...result(b, [text('B')]), cache_control: {} }, result(a, 'A'));
  const resent = history.with(0, { role: 'user', content: 'go' }).with(2, reordered);
  expect(summary(await read([...resent, user(text('yes'))]))).toEqual(['pending yes']);
});

test('a reply has the sightings that a restarted monitor gives to its copy in the history', async () => {
  const first = await setUp().read([user(text('go'))]);
  first.referee.onText('On it\n');
  void first.referee.judge(a);
  void first.referee.judge(bash('forbidden'));
  first.referee.onText('Done');
  const restarted = await setUp().read([
    user(text('go')),
    model(text('On it'), a, text('Ember stopped it.'), text('Done')),
  ]);
  expect(summary(restarted)).toEqual(['past go', 'past On it', 'past a', 'past Done']);
  expect(sightings(restarted)).toEqual(sightings(first).toSpliced(3, 1));
});

test('each "yes" is a sighting of its own, also after a compaction and in a subagent', async () => {
  const { read } = setUp();
  const yes = [model(text('Sure?')), user(text('yes'))];
  const reads = [
    await read([user(text('go')), ...yes, ...yes, model(a), user(result(a, 'A')), ...yes]),
    await read([user(text('reminder'), text('first summary')), ...yes]),
    await read([user(text('reminder'), text('second summary')), ...yes]),
    await read([user(text('go')), ...yes], { as: { actor: 'helper' } }),
  ];
  const yeses = reads.flatMap(({ submitted }) => submitted).filter(({ body }) => body.text === 'yes');
  expect(new Set(yeses.map(({ sighting }) => sighting)).size).toBe(6);
});

test('a retried call keeps its sighting, unless its arguments differ', async () => {
  const { read } = setUp();
  async function sightingOf(call) {
    const retry = await read([user(text('go'))]);
    void retry.referee.judge(call);
    return sightings(retry).at(-1);
  }
  const [first, same, other] = [await sightingOf(a), await sightingOf(a), await sightingOf(bash('forbidden', 'a'))];
  expect(same).toBe(first);
  expect(other).not.toBe(first);
});

test('observations carry the actor and the directory', async () => {
  const { submitted } = await setUp().read([user(text('go'))], { as: { actor: 'helper', cwd: '/srv' } });
  expect(submitted).toMatchObject([{ actor: 'helper', cwd: '/srv' }]);
});

test('tools are registered by server, and again only when they change', async () => {
  const { read } = setUp();
  const servers = async (...tools) =>
    (await read([], { tools })).submitted.map(({ body }) => `${body.server}:${body.tools.length}`);
  const [shell, list, get] = ['Bash', 'mcp__my_files__list', 'mcp__my_files__get'].map((name) => ({ name }));
  expect(await servers(shell, list, get)).toEqual(['client:1', 'my_files:2']);
  expect(await servers(get, list, shell)).toEqual([]);
  expect(await servers(shell, list, { ...get, description: 'changed' })).toEqual(['my_files:2']);
});

test('a side request is observed and its calls are judged, but its tools and reply text are not recorded', async () => {
  const side = await setUp().read([user(text('page'))], { tools: [{ name: 'Bash' }], as: { isSide: true } });
  side.referee.onText('A title');
  void side.referee.judge(a);
  expect(summary(side)).toEqual(['pending page', 'pending a']);
});

test('a side request hides nothing from the session, and its calls are judged though the agent ignores it', async () => {
  const { read } = setUp();
  const side = await read([user(text('go'))], { as: { isSide: true, observe: () => [] } });
  expect(side.referee.judge(bash('forbidden')).action).toBe('deny');
  expect(summary(await read([user(text('go'))]))).toEqual(['pending go']);
});

test.each(['allow', 'deny'])(
  'a fault in an agent is a gap, whose verdict (%s) holds for clean calls',
  async (gapAction) => {
    const { read, gaps } = setUp({ gapAction });
    const { referee } = await read([user(text('go'))], { as: { observe: () => JSON.parse('{') } });
    expect(gaps).toEqual([expect.stringContaining('could not be analysed')]);
    expect(referee.judge(a).action).toBe(gapAction);
    expect(referee.judge(bash('forbidden')).action).toBe('deny');
  },
);

test('the text of documents and search results inside a result is read', async () => {
  const document = { type: 'document', source: { type: 'text', data: 'two' } };
  const content = [text('one'), document, { type: 'search_result', content: [text('three')] }, { type: 'image' }, null];
  expect(summary(await setUp().read([user(result(a, content))]))).toEqual(['pending one\ntwo\nthree']);
});
