import type { Change, MonitorApi } from '../../src-shared/monitor-api.ts';
import type { AgentConnection } from '../../src-shared/overview.ts';
import { connectionsOf } from '../setup/connections.ts';
import type { SetupHost } from '../setup/host.ts';
import type { Handlers } from './handlers.ts';

const SESSIONS_CHECKED = 20;
/** For this long after its last event, a session's folder counts as one that its agent works in. */
const RECENT_MS = 60 * 60_000;

/** Answers `agents`, and adds the connections' faults to the status that `core` gives. */
export function healthHandlers(
  host: SetupHost,
  core: MonitorApi,
  onChange: (change: Change) => void,
): Partial<Handlers> {
  let lastFaults = '[]';

  async function connections(port: number): Promise<AgentConnection[]> {
    // The status must be given even when the log cannot be read, since it is the status that says so.
    const sessions = await core.call('sessions', { limit: SESSIONS_CHECKED }).catch(() => []);
    const recent = sessions.filter(({ last_event_at }) => Date.now() - Date.parse(last_event_at) < RECENT_MS);
    const foldersOf = (id: string): string[] => [
      ...new Set(recent.flatMap(({ agent, cwd }) => (agent === id && cwd ? cwd : []))),
    ];
    const ranUnguarded = (id: string, folder: string): boolean =>
      recent.find(({ agent, cwd }) => agent === id && cwd === folder)?.can_stop === false;
    const found = connectionsOf(host, { foldersOf, ranUnguarded, port });
    // No settings file is watched. The tray and the window ask every few seconds, and all are told of a difference.
    const faults = JSON.stringify(found.flatMap((connection) => connection.faults));
    if (faults !== lastFaults) onChange({ type: 'status' });
    lastFaults = faults;
    return found;
  }

  return {
    agents: async () => connections((await core.call('status', {})).port),
    async status() {
      const status = await core.call('status', {});
      return { ...status, connection_faults: (await connections(status.port)).flatMap(({ faults }) => faults) };
    },
  };
}
