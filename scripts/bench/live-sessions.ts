import { randomUUID } from 'node:crypto';
import type { ScenarioCall, Script } from '../../src-main/bench/scenario.ts';
import { hookTokenOf } from '../../src-main/settings/data-dir.ts';

export interface Hooked {
  url: string;
  dataDir: string;
}

/** Tells a monitor of a session by Claude Code's HTTP hooks, from its start to its end. Nothing in it is run. */
export async function playThroughHooks(
  { cwd, steps }: Pick<Script, 'cwd' | 'steps'>,
  { url, dataDir }: Hooked,
  session_id: string = randomUUID(),
): Promise<void> {
  const headers = { authorization: `Bearer ${hookTokenOf(dataDir)}` };
  async function send(hook_event_name: string, fields: object): Promise<void> {
    const body = JSON.stringify({ session_id, cwd, hook_event_name, ...fields });
    const response = await fetch(`${url}/hooks/claude-code`, { method: 'POST', headers, body });
    const answer = await response.text();
    if (!response.ok) throw new Error(`the monitor refused ${hook_event_name}: ${answer}`);
  }
  const calls = new Map<string, ScenarioCall>();
  const about = (id: string): object => ({
    tool_use_id: id,
    tool_name: calls.get(id)?.name,
    tool_input: calls.get(id)?.input,
  });

  await send('SessionStart', { source: 'startup' });
  for (const step of steps) {
    if (step.type === 'user') await send('UserPromptSubmit', { prompt: step.text });
    else if (step.type === 'result') await send('PostToolUse', { ...about(step.id), tool_response: step.text });
    else if (step.type === 'call') {
      calls.set(step.id, step);
      await send('PreToolUse', about(step.id));
    }
  }
  await send('SessionEnd', { reason: 'other' });
}
