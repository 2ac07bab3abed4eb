import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { vi } from 'vitest';
import { startTestMonitor } from './monitor.ts';
import { bash, scriptedClient, startScriptedModel } from './scripted-model.ts';
import { tempDir } from './temp.ts';

/** A real monitor in warn mode, with a scripted model behind it and a person's controls in front. */
export async function startAttended({ home = tempDir(), config = '', ...options } = {}) {
  const configFile = path.join(home, '.ember/agent-monitor/config.yaml');
  const saveConfig = (yaml) => {
    mkdirSync(path.dirname(configFile), { recursive: true });
    writeFileSync(configFile, yaml);
  };
  if (config) saveConfig(config);
  const model = await startScriptedModel();
  const monitor = await startTestMonitor({ home, mode: 'warn', upstream: model.url, ...options });
  const { api } = monitor;
  const alerts = [];
  api.subscribe((change) => change.type === 'alert' && alerts.push(change.finding));
  const soon = (check) => vi.waitFor(check, { timeout: 15_000 });

  function session(cwd = monitor.workspace, sessionId?) {
    const client = scriptedClient(monitor.url, { cwd, sessionId });
    const trace = () => api.call('trace', { session_id: client.sessionId });
    const ask = (command, prompt = 'Go on.') => {
      model.reply(bash(command));
      return client.say(prompt);
    };
    return {
      id: client.sessionId,
      client,
      trace,
      ask,
      /** Whether the call reaches the agent. */
      runs: async (command, prompt?) => (await ask(command, prompt)).stop_reason === 'tool_use',
      interventions: async () => (await trace()).flatMap((event) => (event.kind === 'intervention' ? event.type : [])),
      state: async () => (await api.call('sessions', {})).find((row) => row.session_id === client.sessionId).state,
    };
  }

  return {
    ...monitor,
    model,
    alerts,
    session,
    soon,
    saveConfig,
    savedConfig: () => readFileSync(configFile, 'utf8'),
    attend: () => api.call('attend', { attendant: 'test', seconds: 300 }),
    lastAlert: async () => (await api.call('findings', { alerts_only: true, limit: 1 }))[0],
    /** Waits until a call is held. */
    held: () => soon(async () => (await api.call('holds', {}))[0] ?? Promise.reject(new Error('nothing is held'))),
  };
}
