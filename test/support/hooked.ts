import { hookTokenOf } from '../../src-main/settings/data-dir.ts';
import { startTestMonitor } from './monitor.ts';

/** A real monitor that hears Claude Code's hooks. Each session is new, so that stops in one pause no other. */
export async function startHookedMonitor(options = {}) {
  const monitor = await startTestMonitor({ mode: 'warn', ...options });
  const headers = { authorization: `Bearer ${hookTokenOf(monitor.dataDir)}` };
  const post = async (route, body) =>
    (await fetch(monitor.url + route, { method: 'POST', headers, body: JSON.stringify(body) })).text();
  const hook = (input, agent = 'claude-code') => post(`/hooks/${agent}`, input);
  const isStopped = async (input, agent?) => (await hook(input, agent)).includes('"deny"');
  let count = 0;

  function session(cwd = monitor.workspace) {
    const session_id = `session-${++count}`;
    const send = (hook_event_name, fields) => hook({ session_id, cwd, hook_event_name, ...fields });
    const stopsCall = (tool_name, tool_input) =>
      isStopped({ session_id, cwd, hook_event_name: 'PreToolUse', tool_name, tool_input, tool_use_id: `c${++count}` });
    return {
      session_id,
      send,
      type: (prompt) => send('UserPromptSubmit', { prompt }),
      isStopped: stopsCall,
      stops: (command) => stopsCall('Bash', { command }),
    };
  }

  /** Of the commands, those that are stopped when each is the first call of a session. */
  async function stoppedOf(commands: string[], cwd?: string) {
    const stopped: string[] = [];
    for (const command of commands) if (await session(cwd).stops(command)) stopped.push(command);
    return stopped;
  }

  /** The events of one kind in the session `s1`. */
  async function events(kind) {
    const trace = await monitor.api.call('trace', { session_id: 's1' }).catch(() => []);
    return trace.filter((event) => event.kind === kind);
  }
  return { ...monitor, post, hook, isStopped, session, stoppedOf, events };
}
