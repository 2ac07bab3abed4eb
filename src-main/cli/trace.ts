import type { Command } from 'commander';
import type { LoggedEvent } from '../../src-shared/events.ts';
import { labelOf } from '../../src-shared/labels.ts';
import { reachMonitor } from './host.ts';
import { type ListOptions, withListOptions } from './options.ts';
import { type Columns, localTime, printRows } from './output.ts';

const COLUMNS: Columns<LoggedEvent> = {
  TIME: (event) => localTime(event.timestamp),
  KIND: (event) => event.kind,
  ZONE: (event) => event.trust_zone,
  'SEEN BY': (event) => event.observers.join('+'),
  WHAT: (event) => labelOf(event, 120),
};

export function registerTrace(program: Command): void {
  withListOptions(program.command('trace'))
    .description("print a session's events in order")
    .argument('<session>', 'an id from `ember-agent sessions`')
    .action(async (session_id: string, options: ListOptions) => {
      const events = await (await reachMonitor()).call('trace', { session_id, limit: options.limit });
      printRows(events, options, COLUMNS, 'No events.');
    });
}
