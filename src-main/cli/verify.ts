import type { Command } from 'commander';
import { inertLine } from '../../src-shared/inert-text.ts';
import { offlineApi } from '../host/monitor.ts';
import { hostOptions } from './host.ts';
import { type ListOptions, withJson } from './options.ts';
import { printJson, printLine } from './output.ts';

export function registerVerify(program: Command): void {
  withJson(program.command('verify'))
    .description("check the log's hash chains")
    .action(async ({ json }: ListOptions) => {
      // Read here, so that a running monitor is not held up for the length of its whole log.
      const verification = await offlineApi(hostOptions()).call('verify', {});
      const { ok, rows, sessions, first_bad: bad } = verification;
      if (!ok) process.exitCode = 1;
      if (json) return printJson(verification);
      if (!bad) return printLine(`The log is intact. Sessions: ${sessions}, rows: ${rows}.`);
      const event = bad.event_id ? ` (event ${bad.event_id})` : '';
      printLine(inertLine(`Row ${bad.position}${event} of session ${bad.session_id} is bad: ${bad.reason}.`, 600));
    });
}
