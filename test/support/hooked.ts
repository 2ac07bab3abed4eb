import { hookTokenOf } from '../../src-main/settings/data-dir.ts';
import { startTestMonitor } from './monitor.ts';

/** A real monitor in warn mode, with the session `s1` to send hooks and steps for. */
export async function startHookedMonitor(options = {}) {
  const monitor = await startTestMonitor({ mode: 'warn', ...options });
  const headers = { authorization: `Bearer ${hookTokenOf(monitor.dataDir)}` };
  const post = async (route, body) =>
    (await fetch(monitor.url + route, { method: 'POST', headers, body: JSON.stringify(body) })).text();
  const hook = (input, agent = 'claude-code') => post(`/hooks/${agent}`, input);
  return {
    ...monitor,
    post,
    hook,
    isStopped: async (input, agent?) => (await hook(input, agent)).includes('"deny"'),
    async events(kind) {
      const trace = await monitor.api.call('trace', { session_id: 's1' }).catch(() => []);
      return trace.filter((event) => event.kind === kind);
    },
  };
}
