import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { startTestMonitor } from '../../support/monitor.ts';
import { append, prompt, traceOf, transcriptIn } from '../transcripts/records.ts';

export const eventually = (read) => expect.poll(read, { timeout: 20_000, interval: 20 });

export function write(folder, file, content) {
  mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
  writeFileSync(path.join(folder, file), typeof content === 'string' ? content : JSON.stringify(content));
}

export const hooks = (...commands) => ({
  hooks: { Stop: [{ hooks: commands.map((command) => ({ type: 'command', command })) }] },
});

/** A real monitor, whose sessions start as Claude Code's do. */
export async function startWatching(options?) {
  const monitor = await startTestMonitor(options);
  const { api, home, workspace } = monitor;
  const entries = async (id) => (await traceOf(api, id)).filter(({ observers }) => observers.includes('inventory'));
  return {
    ...monitor,
    entries,
    findings: (session_id) => api.call('findings', { session_id }),
    alerts: (session_id) => api.call('findings', { session_id, alerts_only: true }),
    /** Resolves when that many entries of the settings are in the new session. */
    session: async (count) => {
      const id = randomUUID();
      append(transcriptIn(home, `p/${id}.jsonl`), prompt('hello', { sessionId: id, cwd: workspace }));
      await eventually(async () => (await traceOf(api, id)).length).toBeGreaterThan(1);
      await eventually(async () => (await entries(id)).length).toBe(count);
      return id;
    },
  };
}
