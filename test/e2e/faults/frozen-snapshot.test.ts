import path from 'node:path';
import { expect, test } from 'vitest';
import { cliIn } from '../../support/cli.ts';
import { NO_UPSTREAM } from '../../support/monitor.ts';
import { gitProject } from '../../support/repository.ts';

test('a monitor that wakes after the call has run takes no second snapshot', async () => {
  const cli = cliIn();
  const project = gitProject(path.join(cli.home, 'project'), cli.home);
  project.startWork();
  const before = project.tree();
  const { pid } = await cli.daemon(NO_UPSTREAM, '--mode', 'warn');
  const hook = (command, tool_use_id) => {
    const call = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command }, tool_use_id };
    return cli.feed(JSON.stringify({ session_id: 's', cwd: project.folder, ...call }), 'hook', 'claude-code');
  };
  process.kill(pid, 'SIGSTOP');
  expect(await hook('echo gone > notes.md', 'c1')).toMatchObject({ code: 0, stdout: '' });
  project.sh('echo gone > notes.md');
  process.kill(pid, 'SIGCONT');
  await hook('ls', 'c2');

  const snapshots = await cli.rows('snapshots');
  expect(snapshots).toHaveLength(1);
  await cli.run('undo', snapshots[0].snapshot_id, '--yes');
  expect(project.tree()).toEqual(before);
}, 60_000);
