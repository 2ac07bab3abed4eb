import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import path from 'node:path';

export const line = (type, content, fields = {}) => {
  const header = { uuid: randomUUID(), type, sessionId: 's', cwd: '/home/dev/project' };
  return `${JSON.stringify({ ...header, timestamp: new Date().toISOString(), message: { content }, ...fields })}\n`;
};

export const prompt = (text, fields?) => line('user', text, fields);

export const callLine = (id, name, input, fields?) =>
  line('assistant', [{ type: 'tool_use', id, name, input }], fields);

export const transcriptIn = (home, name = 'p/s.jsonl') => path.join(home, '.claude/projects', name);

export function append(file, content) {
  mkdirSync(path.dirname(file), { recursive: true });
  appendFileSync(file, content);
}

/** The session's events, or none while the monitor does not know it. */
export const traceOf = (api, session_id = 's') => api.call('trace', { session_id }).catch(() => []);

export const promptsOf = async (api, session_id?) =>
  (await traceOf(api, session_id)).filter(({ kind }) => kind === 'user_prompt').map(({ text }) => text);
