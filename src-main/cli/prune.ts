import type { Command } from 'commander';
import * as z from 'zod';
import { UserError } from '../../src-shared/errors.ts';
import type { Deleted } from '../../src-shared/preferences.ts';
import { reachMonitor } from './host.ts';
import { parsedBy, withJson } from './options.ts';
import { counted, printJson, printLine } from './output.ts';

function printDeleted(deleted: Deleted, json: boolean | undefined): void {
  if (json) printJson(deleted);
  else printLine(`Deleted ${counted(deleted.sessions, 'session')}. The log holds ${deleted.log_mb} MB.`);
}

export function registerPrune(program: Command): void {
  const amount = parsedBy(z.coerce.number().int().positive(), 'a whole number from 1');
  withJson(program.command('prune'))
    .description('delete old sessions now: by the flags, or else by the limits in config.yaml')
    .option('--days <n>', 'those that have been idle for longer', amount)
    .option('--mb <n>', 'the longest idle, until the log is no larger', amount)
    .action(async ({ days, mb, json }: { days?: number; mb?: number; json?: boolean }) => {
      const api = await reachMonitor();
      printDeleted(await api.call('prune', { retention_days: days, retention_mb: mb }), json);
    });

  withJson(program.command('forget'))
    .description('delete a session, with its findings, its snapshots and its exported graph')
    .argument('[session]', 'an id from `ember-agent sessions`')
    .option('--snapshots', "delete only snapshots: the session's, or all if none is named")
    .action(async (session_id: string | undefined, { json, snapshots }: { json?: boolean; snapshots?: boolean }) => {
      const api = await reachMonitor();
      if (snapshots) {
        const deleted = await api.call('forgetSnapshots', { session_id });
        return json ? printJson(deleted) : printLine(`Deleted ${counted(deleted.snapshots, 'snapshot')}.`);
      }
      if (session_id === undefined) throw new UserError("missing required argument 'session'");
      printDeleted(await api.call('forget', { session_id }), json);
    });
}
