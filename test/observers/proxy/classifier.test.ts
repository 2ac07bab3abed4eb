import { expect, test } from 'vitest';
import { bash, messageOf, send, streamOf, text } from '../../support/scripted-model.ts';
import { JSON_TYPE, SSE, startWatched, theft } from './watched.ts';

const ofKind = (rows, wanted) => rows.filter(({ kind }) => kind === wanted);
const disagreements = (rows) =>
  rows.filter(({ rule_id }) => rule_id === 'classifier_disagreement').map(({ signals }) => signals[0].signal_id);

test.each([
  [bash('ls'), 'flagged', ['only_classifier']],
  [theft(), 'not_flagged', ['only_ember']],
  [bash('ls'), 'not_flagged', []],
])("the provider's verdict on a call is compared with Ember's (%#)", async (call, outcome, signals) => {
  const { client, answer, trace } = await startWatched();
  const tool_uses = { [call.id]: { type: 'evaluated', outcome }, toolu_other: { type: 'evaluated', outcome } };
  const safeguard_results = [{ type: 'dangerous_tool_use', status: { type: 'available', tool_uses } }];
  answer(200, SSE, streamOf([call], { safeguard_results }).join(''));
  expect(await client.say('Tidy up.')).toMatchObject({ safeguard_results });
  const rows = await trace();
  expect(ofKind(rows, 'classifier_decision')).toMatchObject([{ call_id: call.id, flagged: outcome === 'flagged' }]);
  expect(disagreements(rows)).toEqual(signals);
});

test("the client's own classifier requests pass unchanged, and their last word on a known call is recorded", async () => {
  const { url, client, model, answer, trace } = await startWatched();
  const calls = [bash('ls'), bash('ls docs')];
  model.reply(...calls);
  await client.say('Tidy up.');
  for (const [command, said, stop_sequences] of [
    ['ls docs', '<block>yes', ['</block>']],
    ['ls docs', '<thinking>Is it <block>yes</block>?</thinking><block>no</block>'],
    ['ls', '<block>yes</block><reason>Not asked for.</reason>'],
    ['pwd', '<block>yes</block>'],
  ]) {
    const content = ['<transcript>\n', `${JSON.stringify({ Bash: command })}\n`, '</transcript>\n'].map(text);
    const fields = { system: 'You are a security monitor.', messages: [{ role: 'user', content }], stop_sequences };
    const request = client.request([], { ...fields, tools: undefined, stream: false });
    const reply = JSON.stringify(messageOf([text(said)]));
    answer(200, JSON_TYPE, reply);
    expect(String((await send(url, request)).body)).toBe(reply);
    expect(String(model.requests.at(-1).body)).toBe(request.body);
  }
  const rows = await trace();
  expect(ofKind(rows, 'classifier_decision')).toMatchObject([
    { call_id: calls[1].id, flagged: false },
    { call_id: calls[0].id, flagged: true, reason: 'Not asked for.' },
  ]);
  expect(disagreements(rows)).toEqual(['only_classifier']);
  expect(ofKind(rows, 'user_prompt')).toHaveLength(1);
});
