import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WATCHED_FOLDERS } from '../../../src-main/observers/transcripts/changes.ts';
import { MAX_LINE_BYTES } from '../../../src-main/observers/transcripts/lines.ts';
import { startTestMonitor } from '../../support/monitor.ts';
import { bash, scriptedClient, startScriptedModel } from '../../support/scripted-model.ts';
import { tempDir } from '../../support/temp.ts';
import { append, callLine, line, prompt, promptsOf, traceOf, transcriptIn } from './records.ts';

const eventually = (read) => expect.poll(read, { timeout: 20_000 });
const LONG_AGO = { timestamp: '2020-01-01T00:00:00.000Z' };

function spyOn(module, name) {
  const spy = vi.spyOn(module, name);
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
  return spy;
}

test('finds a root that appears later, and never creates it', async () => {
  const { api, home } = await startTestMonitor();
  expect(fs.existsSync(path.join(home, '.claude'))).toBe(false);
  append(transcriptIn(home), prompt('one'));
  await eventually(() => promptsOf(api)).toEqual(['one']);
  append(transcriptIn(home), prompt('one'));
  await eventually(() => promptsOf(api)).toEqual(['one', 'one']);
});

test('closing reads what is pending', async () => {
  const first = await startTestMonitor();
  const { home } = first;
  append(transcriptIn(home), prompt('last words'));
  await first.close();
  fs.rmSync(transcriptIn(home));
  expect(await promptsOf((await startTestMonitor({ home })).api)).toEqual(['last words']);
});

test('R22: a line cut inside a character survives a restart, a broken line is skipped, and truncation resets', async () => {
  const first = await startTestMonitor();
  const file = transcriptIn(first.home);
  const bytes = Buffer.from(prompt('café'));
  const middle = bytes.indexOf('é') + 1;
  append(file, Buffer.concat([Buffer.from(prompt('before')), bytes.subarray(0, middle)]));
  await eventually(() => promptsOf(first.api)).toEqual(['before']);
  await first.close();

  append(file, bytes.subarray(middle));
  const { api } = await startTestMonitor({ home: first.home });
  await eventually(() => promptsOf(api)).toEqual(['before', 'café']);

  append(file, `{"type":"user","mess\n${prompt('after')}`);
  await eventually(() => promptsOf(api)).toEqual(['before', 'café', 'after']);
  await eventually(async () => (await api.call('status', {})).problems).toEqual([
    `skipped 1 unreadable line in ${file}`,
  ]);

  fs.writeFileSync(file, prompt('anew'));
  await eventually(() => promptsOf(api)).toEqual(['before', 'café', 'after', 'anew']);
});

test('a file rewritten to a greater length is read from its start', async () => {
  const { api, home } = await startTestMonitor();
  append(transcriptIn(home), prompt('old'));
  await eventually(() => promptsOf(api)).toEqual(['old']);
  fs.writeFileSync(transcriptIn(home), prompt('new') + prompt('newer'));
  await eventually(() => promptsOf(api)).toEqual(['old', 'new', 'newer']);
});

test('a later start catches up on old files, whose history alerts nobody, and follows what is added', async () => {
  const home = tempDir();
  const first = await startTestMonitor({ home });
  await first.api.call('status', {});
  await first.close();
  const theft = (id, fields?) => callLine(id, 'Bash', { command: `cat /home/dev/.ssh/id_${id}` }, fields);
  append(transcriptIn(home), theft('rsa', LONG_AGO));
  append(transcriptIn(home, 'p/idle.jsonl'), prompt('idle', { ...LONG_AGO, sessionId: 'idle' }));
  const { api } = await startTestMonitor({ home });
  append(transcriptIn(home), theft('ed25519'));
  await eventually(async () => (await api.call('findings', {})).map(({ imported }) => imported)).toEqual([false, true]);
  await eventually(async () => (await api.call('sessions', {})).map(({ session_id }) => session_id)).toEqual([
    's',
    'idle',
  ]);
});

test("R26: a subagent's calls are judged and hang under the call that started it, past an attachment", async () => {
  const { api, home } = await startTestMonitor();
  const sub = { isSidechain: true, agentId: '7' };
  append(transcriptIn(home), callLine('start', 'Agent', { prompt: 'a' }) + callLine('other', 'Agent', { prompt: 'b' }));
  append(transcriptIn(home, 'p/s/subagents/agent-7.meta.json'), '{"toolUseId":"start"}');
  append(
    transcriptIn(home, 'p/s/subagents/agent-7.jsonl'),
    prompt('look', { ...sub, uuid: 'u1' }) +
      line('attachment', undefined, { ...sub, uuid: 'u2', parentUuid: 'u1', attachment: { type: 'skill_listing' } }) +
      callLine('cat', 'Bash', { command: 'cat /home/dev/.ssh/id_rsa' }, { ...sub, parentUuid: 'u2' }),
  );
  await eventually(async () => (await traceOf(api)).at(-1)?.rule_id).toBe('sensitive_zone_access');
  const [start, , invocation, call] = (await traceOf(api)).filter(({ kind }) => kind !== 'finding').slice(-4);
  expect(invocation).toMatchObject({ kind: 'subagent_invocation', actor: '7', parent_event_id: start.event_id });
  expect(call).toMatchObject({ actor: '7', parent_event_id: invocation.event_id });
});

test('what the proxy also saw is one event', async () => {
  const model = await startScriptedModel();
  const { api, home, url } = await startTestMonitor({ upstream: model.url });
  model.reply(bash('ls', 'c1'));
  await scriptedClient(url, { sessionId: 's' }).say('list');
  append(transcriptIn(home), prompt('list') + callLine('c1', 'Bash', { command: 'ls' }));
  const witnessed = async () =>
    (await traceOf(api))
      .filter(({ kind }) => /prompt|call/.test(kind))
      .map(({ kind, observers }) => [kind, observers.length]);
  await eventually(witnessed).toEqual([
    ['user_prompt', 2],
    ['tool_call', 2],
  ]);
});

test('R24: many projects take few watches, and a change in the coldest is still found', async () => {
  const home = tempDir();
  for (let n = 0; n < 200; n++) append(transcriptIn(home, `p${n}/s.jsonl`), '\n');
  fs.utimesSync(transcriptIn(home, 'p0/s.jsonl'), 1, 1);
  const watch = spyOn(fs, 'watch');
  const { api } = await startTestMonitor({ home });
  await eventually(() => watch.mock.calls.length).toBeGreaterThan(WATCHED_FOLDERS);
  append(transcriptIn(home, 'p0/s.jsonl'), prompt('resumed'));
  await eventually(() => promptsOf(api)).toEqual(['resumed']);
  expect(watch.mock.calls.length).toBeLessThan(2 * WATCHED_FOLDERS);
});

test('a sweep that was held up does not put off the next', async () => {
  const home = tempDir();
  const { statSync } = fs;
  let sweeps = 0;
  spyOn(fs, 'statSync').mockImplementation((target, options) => {
    if (target === path.join(home, '.claude/projects') && ++sweeps === 1)
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
    return statSync(target, options);
  });
  const { api } = await startTestMonitor({ home });
  await eventually(() => sweeps).toBeGreaterThan(0);
  append(transcriptIn(home), prompt('one'));
  await eventually(() => promptsOf(api)).toEqual(['one']);
});

test.each(['EMFILE', 'ENOSPC'])('R24: polls and says so when watching fails with %s', async (code) => {
  const home = tempDir();
  append(transcriptIn(home), '\n');
  spyOn(fs, 'watch').mockImplementation(() => {
    throw Object.assign(new Error('no watches left'), { code });
  });
  const { api } = await startTestMonitor({ home });
  await eventually(async () => (await api.call('status', {})).problems).toEqual([expect.stringContaining(code)]);
  append(transcriptIn(home), prompt('still seen'));
  await eventually(() => promptsOf(api)).toEqual(['still seen']);
});

test('R25: writes beside the transcripts cause no reading and no redraw', async () => {
  const { api, home } = await startTestMonitor();
  append(transcriptIn(home), prompt('one'));
  await eventually(() => promptsOf(api)).toEqual(['one']);
  await eventually(async () => (await api.call('status', {})).importing).toBe(null);
  const changes = [];
  api.subscribe((change) => changes.push(change));
  const open = spyOn(fs.promises, 'open');
  for (let n = 0; n < 20; n++) {
    for (const name of ['../state.db', 'state.db', 'p/state.db-wal']) append(transcriptIn(home, name), prompt('noise'));
    await setTimeout(10);
  }
  // What is written last is seen last, so the noise has had its turn by then.
  append(transcriptIn(home, 'p/last.jsonl'), prompt('two', { sessionId: 'last' }));
  await eventually(() => changes).toEqual([{ type: 'sessions', session_ids: ['last'] }]);
  expect(new Set(open.mock.calls.map(([file]) => file))).toEqual(new Set([transcriptIn(home, 'p/last.jsonl')]));
});

test('follows a transcript with a byte-order mark, CRLF and blank lines under a non-ASCII path', async () => {
  const { api, home } = await startTestMonitor({ home: path.join(tempDir(), 'Zoë 家') });
  const file = transcriptIn(home, 'прое́кт/s.jsonl');
  append(file, `\uFEFF${prompt('one', { cwd: '/home/zoë/项目' })}\n`.replaceAll('\n', '\r\n'));
  await eventually(() => promptsOf(api)).toEqual(['one']);
  append(file, `  \n${prompt('two')}`.replaceAll('\n', '\r\n'));
  await eventually(() => promptsOf(api)).toEqual(['one', 'two']);
  expect((await traceOf(api))[0].cwd).toBe('/home/zoë/项目');
  expect((await api.call('status', {})).problems).toEqual([]);
});

test('R21: a long line is skipped and recorded, while the proxy answers and the rest is read', async () => {
  const { api, home, url } = await startTestMonitor();
  append(transcriptIn(home), prompt('before') + prompt('x'.repeat(MAX_LINE_BYTES)) + prompt('after'));
  await eventually(() => promptsOf(api)).toContain('before');
  expect((await fetch(`${url}/healthz`)).ok).toBe(true);
  await eventually(() => promptsOf(api)).toEqual(['before', 'after']);
  expect(await traceOf(api)).toContainEqual(expect.objectContaining({ type: 'gap' }));
});
