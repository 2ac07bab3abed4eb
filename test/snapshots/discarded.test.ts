import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { startHookedMonitor } from '../support/hooked.ts';
import { scratchProject } from './scratch.ts';

test("a loss is reported only when a call has run and someone else's changes are gone", async () => {
  const monitor = await startHookedMonitor({ mode: 'observe' });
  const { project, write, at } = scratchProject({ home: monitor.home });
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Dev', '-c', 'user.email=dev@example.com', ...args], {
      cwd: project,
      env: { PATH: process.env.PATH, HOME: monitor.home },
    });
  const lines = 'one\ntwo\nthree\n';
  write('tracked', lines);
  git('init', '-q');
  git('add', '.');
  git('commit', '-qm', 'Start');
  write('tracked', `${lines}four\n`);
  for (const name of ['never-run', 'refused', 'edited', 'replaced', 'deleted']) write(name, lines);
  // Long before the session, so that none of it is taken for the session's work.
  execFileSync('/bin/sh', ['-c', 'touch -t 202001010000 *'], { cwd: project });

  const reported = [];
  monitor.api.subscribe(
    (change) => change.type === 'discarded' && reported.push(...change.paths.map((file) => path.basename(file))),
  );
  const { send } = monitor.session(project);
  let calls = 0;
  async function call(tool_name, tool_input, run?) {
    const fields = { tool_name, tool_input, tool_use_id: `call-${++calls}` };
    await send('PreToolUse', fields);
    if (!run) return;
    run();
    await send('PostToolUse', { ...fields, tool_response: 'ok' });
  }
  const writes = (name, content) => call('Write', { file_path: at(name), content }, () => write(name, content));

  await call('Bash', { command: 'rm never-run' });
  rmSync(at('never-run'));
  await call('Bash', { command: 'rm refused' }, () => {});
  await writes('edited', 'one\n2\nthree\n');
  await writes('own', lines);
  await call('Bash', { command: 'rm own' }, () => rmSync(at('own')));
  await writes('replaced', 'something else\n');
  await call('Bash', { command: 'git checkout -- tracked' }, () => git('checkout', '--', 'tracked'));
  await call('Bash', { command: 'rm deleted' }, () => rmSync(at('deleted')));

  await vi.waitFor(() => expect(reported).toContain('deleted'), 20_000);
  expect(await monitor.api.call('snapshots', {})).toHaveLength(7);
  // Closing waits for the snapshots that are being looked at.
  await monitor.close();
  expect(reported.toSorted((a, b) => a.localeCompare(b))).toEqual(['deleted', 'replaced', 'tracked']);
});
