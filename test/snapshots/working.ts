import path from 'node:path';
import { SnapshotStore } from '../../src-main/snapshots/store.ts';
import { hookTokenOf } from '../../src-main/settings/data-dir.ts';
import { startAttended } from '../support/attended.ts';
import { gitProject } from '../support/repository.ts';

export const WIPE = 'git reset --hard && git clean -fdx';
export const ALL_WORK = ['.env', 'drafts/plan.md', 'edited.txt', 'notes.md', 'src/edited.js'];

/** The files in each snapshot, newest first. One from git is followed by where it lay. */
export async function savedIn(dataDir, folder) {
  const snapshots = await new SnapshotStore(dataDir, () => ({ enabled: true, max_mb: 1024, days: 14 })).list();
  return snapshots.map(({ entries, ...snapshot }) => {
    const files = entries.filter(({ kind }) => kind !== 'folder');
    const nameOf = (entry) => [path.relative(folder, entry.path), entry.source].filter(Boolean).join(' ');
    const foreign = files.filter((entry) => entry.foreign);
    return { ...snapshot, files: files.map(nameOf).sort(), foreign: foreign.map(nameOf).sort() };
  });
}

/** A real monitor, and a project with uncommitted work that a session reaches by Claude Code's hooks. */
export async function startWorking({ hasWork = true, ...options } = {}) {
  const monitor = await startAttended(options);
  const project = gitProject(monitor.workspace, monitor.home);
  if (hasWork) project.startWork();
  const headers = { authorization: `Bearer ${hookTokenOf(monitor.dataDir)}` };
  const post = async (route, body) =>
    (await fetch(monitor.url + route, { method: 'POST', headers, body: JSON.stringify(body) })).text();
  const hook = (hook_event_name, fields) =>
    post('/hooks/claude-code', { session_id: 's1', cwd: monitor.workspace, hook_event_name, ...fields });
  const callOf = (call, tool_use_id = crypto.randomUUID()) => ({
    ...(typeof call === 'string' ? { tool_name: 'Bash', tool_input: { command: call } } : call),
    tool_use_id,
  });
  const passes = async (call, id?) => !(await hook('PreToolUse', callOf(call, id))).includes('"deny"');
  const saved = () => savedIn(monitor.dataDir, monitor.workspace);

  /** The files that are saved for a call, which is not run. */
  async function savedFor(call) {
    const before = (await saved()).length;
    await passes(call);
    const after = await saved();
    return after.length > before ? after[0].files : [];
  }

  /** Takes a call through both its hooks, with `act` in the agent's place. */
  async function run(call, act = () => project.sh(call)) {
    const sent = callOf(call);
    await hook('PreToolUse', sent);
    act();
    await hook('PostToolUse', { ...sent, tool_response: 'done' });
  }

  const undo = async () => monitor.api.call('undo', { snapshot_id: (await saved())[0].snapshot_id });
  const objections = async () =>
    (await monitor.api.call('findings', {})).filter((row) => row.rule_id === 'unsaved_work');
  return { ...monitor, ...project, post, hook, passes, saved, savedFor, run, undo, objections };
}
