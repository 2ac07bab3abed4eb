import type { Command } from 'commander';
import type { SessionRow } from '../../src-shared/sessions.ts';
import { reachMonitor } from './host.ts';
import { type ListOptions, withListOptions } from './options.ts';
import { type Columns, localTime, printRows } from './output.ts';

const COLUMNS: Columns<SessionRow> = {
  SESSION: (row) => row.session_id,
  'LAST ACTIVE': (row) => localTime(row.last_event_at),
  AGENT: (row) => row.agent,
  FIDELITY: (row) => row.fidelity,
  CALLS: (row) => row.calls,
  ALERTS: (row) => row.alerts,
  FOLDER: (row) => row.cwd,
};

export function registerSessions(program: Command): void {
  withListOptions(program.command('sessions'))
    .description('list sessions, most recently active first')
    .action(async (options: ListOptions) => {
      const rows = await (await reachMonitor()).call('sessions', { limit: options.limit });
      printRows(rows, options, COLUMNS, 'No sessions yet. Start one with: ember-agent run -- claude');
    });
}
