import type { Command } from 'commander';
import { messageOf } from '../../src-shared/errors.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import { keepHeapLean } from '../host/lean-heap.ts';
import { startMonitor } from '../host/monitor.ts';
import { strandedWarning } from '../setup/proxy-dependents.ts';
import { hostOptions, untilInterrupted } from './host.ts';
import { type MonitorFlags, withMonitorFlags } from './options.ts';
import { printLine, printProblem } from './output.ts';

export function registerDaemon(program: Command): void {
  withMonitorFlags(program.command('daemon'))
    .alias('serve')
    .description('run the monitor in the foreground, without the desktop app')
    .action(async (flags: MonitorFlags) => {
      const interrupted = untilInterrupted();
      const { api, port, close } = await startMonitor({ ...hostOptions(), ...flags });
      keepHeapLean();
      // Every agent behind the proxy would end with this process.
      process.on('uncaughtException', (error) => printProblem(messageOf(error)));
      const { mode } = await api.call('status', {});
      printLine(`Ember is watching in ${mode} mode. The proxy is at http://127.0.0.1:${port}`);
      api.subscribe((change) => {
        if (change.type !== 'alert') return;
        const { action, finding_id, summary } = change.finding;
        printLine(`${action === 'deny' ? 'stopped' : 'alert'} ${finding_id}: ${inertLine(summary, 400)}`);
      });
      await interrupted;
      await close();
      const warning = strandedWarning(hostOptions());
      if (warning) printProblem(warning);
    });
}
