import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { Guard } from '../../src-main/guard/guard.ts';
import { answerAlone } from '../../src-main/host/lone-hook.ts';
import { offlineApi } from '../../src-main/host/monitor.ts';
import { takeLock } from '../../src-main/store/lock.ts';
import { line, relayOn, request } from '../observers/mcp/relayed.ts';
import { gitProject } from '../support/repository.ts';
import { bash } from '../support/scripted-model.ts';
import { tempDir } from '../support/temp.ts';
import { ALL_WORK, savedIn, startWorking, WIPE } from './working.ts';

const SMALL_STORE = 'snapshots: { max_mb: 1 }\n';
const BIG = Buffer.alloc(2 ** 21);
const filesOf = (snapshots) => snapshots.map(({ files }) => files);

describe('every gate saves before it lets a call go', () => {
  test.each(['observe', 'warn', 'block'])('the proxy in %s mode', async (mode) => {
    const work = await startWorking({ mode });
    const session = work.session();
    expect(await session.runs(WIPE)).toBe(true);
    const call = (await session.trace()).find(({ kind }) => kind === 'tool_call');
    expect(await work.saved()).toMatchObject([{ files: ALL_WORK, event_id: call.event_id, session_id: session.id }]);
  });

  test('the MCP proxy', async () => {
    const work = await startWorking();
    const sent = line(request(1, 'write_file', { path: path.join(work.folder, 'notes.md'), content: 'x' }));
    expect((await relayOn(work).fromClient(sent)).server).toBe(sent);
    expect(filesOf(await work.saved())).toEqual([['notes.md']]);
  });

  test('the check API for a step, but not for a lone command', async () => {
    const work = await startWorking();
    await work.post('/api/agent/check-command', { command: WIPE, cwd: work.folder });
    expect(await work.saved()).toEqual([]);
    const step = { kind: 'call', call_id: 'c1', tool: 'Bash', input: { command: WIPE } };
    const answer = await work.post('/api/agent/check-step', {
      session: { id: 's', agent: 'mine', cwd: work.folder },
      step,
    });
    expect([JSON.parse(answer).decision, filesOf(await work.saved())]).toEqual(['allow', [ALL_WORK]]);
  });

  test.each(['up', 'down'])('Guard, with the monitor %s', async (state) => {
    const work = await startWorking();
    if (state === 'down') await work.close();
    const guard = new Guard({ cwd: work.folder, emberHome: path.dirname(work.dataDir) });
    expect(await guard.wrap('Bash', async (_input) => filesOf(await work.saved()))({ command: WIPE })).toEqual([
      ALL_WORK,
    ]);
  });

  test('the proxy and then a hook give one snapshot, the fresher', async () => {
    const work = await startWorking();
    work.model.reply(bash(WIPE, 'toolu_1'));
    await work.session(work.folder, 's1').client.say('Go on.');
    work.write('later.md', 'written in between');
    await work.passes(WIPE, 'toolu_1');
    expect(filesOf(await work.saved())).toEqual([[...ALL_WORK, 'later.md'].sort()]);
  });

  test('a held call is saved when it is released, and a denied one never', async () => {
    const work = await startWorking();
    expect(await work.passes('rm notes.md; rm -rf ~')).toBe(false);
    await work.attend();
    const passes = work.passes('cat ~/.ssh/id_rsa; rm *.md');
    const { finding } = await work.held();
    work.write('later.md', 'written while the call waited');
    await work.api.call('answer', { finding_id: finding.finding_id, approve: true });
    expect([await passes, filesOf(await work.saved())]).toEqual([true, [['later.md', 'notes.md']]]);
  });
});

describe.each(['down', 'frozen'])('with the monitor %s', (state) => {
  function startAlone() {
    const home = tempDir();
    const project = gitProject(path.join(home, 'project'), home);
    project.startWork();
    project.write('../data/config.yaml', `mode: warn\n${SMALL_STORE}`);
    const dataDir = path.join(home, 'data');
    const send = (fields) => {
      const input = JSON.stringify({ session_id: 's', cwd: project.folder, ...fields });
      return answerAlone('claude-code', Buffer.from(input), { dataDir, home, onProblem: expect.unreachable });
    };
    /** A frozen monitor keeps the lock, so the hook spools. The session's end then imports the spool. */
    async function passes(command) {
      const release = state === 'frozen' ? takeLock(dataDir) : undefined;
      const answer = await send({
        hook_event_name: 'PreToolUse',
        tool_name: 'Bash',
        tool_input: { command },
        tool_use_id: 'c1',
      });
      release?.();
      await send({ hook_event_name: 'SessionEnd' });
      return !answer.includes('"deny"');
    }
    return { ...project, passes, dataDir, api: offlineApi({ dataDir, home }) };
  }

  test('the hook saves by itself, and the snapshot names the logged call', async () => {
    const { passes, dataDir, folder, api } = startAlone();
    expect(await passes(WIPE)).toBe(true);
    const call = (await api.call('trace', { session_id: 's' })).find(({ kind }) => kind === 'tool_call');
    expect(await savedIn(dataDir, folder)).toMatchObject([{ files: ALL_WORK, event_id: call.event_id }]);
  });

  test.each([WIPE, 'rm big.bin'])(
    'the hook stops %s if it is too big to save, and the log says so',
    async (command) => {
      const { passes, write, api } = startAlone();
      write('big.bin', BIG);
      expect(await passes(command)).toBe(false);
      expect((await api.call('findings', {}))[0]).toMatchObject({ rule_id: 'unsaved_work', action: 'deny' });
      expect((await api.call('trace', { session_id: 's' })).filter(({ kind }) => kind === 'tool_call')).toHaveLength(1);
    },
  );
});

describe('a copy that cannot be whole', () => {
  async function startTooBig(options = {}) {
    const work = await startWorking({ config: SMALL_STORE, ...options });
    work.write('drafts/big.bin', BIG);
    return work;
  }

  test('holds the call, says what would be lost, and asks only once', async () => {
    const work = await startTooBig();
    await work.attend();
    work.model.reply(bash(WIPE, 'toolu_1'));
    const reply = work.session(work.folder, 's1').client.say('Go on.');
    const { finding } = await work.held();
    expect(finding.summary).toBe(
      'git clean would destroy drafts/big.bin, which Ember could not save because snapshots are limited to 1 MB.',
    );
    work.write('later.md', 'written while the call waited');
    await work.api.call('answer', { finding_id: finding.finding_id, approve: true });
    expect((await reply).stop_reason).toBe('tool_use');
    expect(filesOf(await work.saved())).toEqual([[...ALL_WORK, 'later.md'].sort()]);
    expect(await work.passes(WIPE, 'toolu_1')).toBe(true);
    expect(await work.objections()).toHaveLength(1);
  });

  test('is only recorded in observe mode, and the rest is saved', async () => {
    const work = await startTooBig({ mode: 'observe' });
    expect(await work.passes(WIPE)).toBe(true);
    expect(await work.objections()).toMatchObject([{ recommended: 'ask', action: 'alert' }]);
    expect(await work.saved()).toMatchObject([{ files: ALL_WORK }]);
  });

  test.each([
    ['Delete the drafts folder.', 'rm -rf drafts'],
    ['Run git clean -fdx please.', 'git clean -fdx'],
    ['Discard all my local changes.', WIPE],
  ])('is no question after "%s"', async (prompt, command) => {
    const work = await startTooBig();
    await work.hook('UserPromptSubmit', { prompt });
    expect([await work.passes(command), await work.objections()]).toEqual([true, []]);
  });

  test.each(['a yes', 'an allowance'])('with nobody there, the call is stopped until %s', async (way) => {
    const work = await startTooBig();
    await work.hook('UserPromptSubmit', { prompt: 'Fix the failing test.' });
    expect(await work.passes('rm -rf drafts')).toBe(false);
    const [{ finding_id }] = await work.objections();
    if (way === 'a yes') await work.hook('UserPromptSubmit', { prompt: 'yes' });
    else await work.api.call('allow', { finding_id, scope: 'once' });
    expect(await work.passes('rm -rf drafts')).toBe(true);
  });

  test('an unknown target is held if a whole folder goes, and everyday ones are not', async () => {
    const work = await startWorking();
    for (const command of [
      'tmp=$(mktemp -d); rm -rf "$tmp"',
      'rm "$tmp"',
      'rm -rf "$TEST_DIR" "$root/node_modules" "/tmp/run-$id"',
      'npm test > "$LOG"',
      'git ls-files -o | while read f; do rm "$f"; done',
      'for p in $(ls packages); do rm -rf "packages/$p/lib"; done',
      'git checkout "$branch"',
      'rm -rf "$SHOTS" && mkdir "$SHOTS"',
    ]) {
      expect.soft(await work.passes(command), command).toBe(true);
    }
    expect(await work.passes('rm -rf "$(cat list)"')).toBe(false);
    expect(await work.objections()).toMatchObject([{ summary: expect.stringContaining('known only at run time') }]);
  });

  test('with snapshots off, nothing is saved or held', async () => {
    const work = await startTooBig({ config: 'snapshots: off\n' });
    expect([await work.passes(WIPE), await work.passes('rm -rf "$(cat list)"')]).toEqual([true, true]);
    expect(await work.saved()).toEqual([]);
  });

  test('a store that cannot be written is a problem to report, and stops no call', async () => {
    const work = await startWorking();
    writeFileSync(path.join(work.dataDir, 'snapshots'), 'a file in the way');
    expect(await work.passes(WIPE)).toBe(true);
    expect((await work.api.call('status', {})).problems.join()).toContain('A call ran with no snapshot');
  });
});
