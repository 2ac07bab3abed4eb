import { type Command, Option } from 'commander';
import { messageOf, UserError } from '../../src-shared/errors.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import { keepHeapLean } from '../host/lean-heap.ts';
import { startMonitor } from '../host/monitor.ts';
import { allowNextStart, isKeptStarted, noteQuitIfKeptStarted, wasQuit } from '../setup/keep-started.ts';
import { strandedWarning } from '../setup/proxy-dependents.ts';
import { isRunning, stopNow } from './background.ts';
import { hostOptions, untilInterrupted } from './host.ts';
import { type MonitorFlags, withMonitorFlags } from './options.ts';
import { printLine, printProblem } from './output.ts';

const QUIT_CHECK_MS = 500;

const untilQuit = (dataDir: string): Promise<void> =>
  new Promise((resolve) => setInterval(() => wasQuit(dataDir) && resolve(), QUIT_CHECK_MS).unref());

async function stopBackground(): Promise<void> {
  const host = hostOptions();
  const hasEnded = isKeptStarted(host.dataDir) ? await stopNow(host.dataDir) : !(await isRunning(host.dataDir));
  if (!hasEnded) throw new UserError('Ember still runs: quit the app, the service or the daemon where it was started');
  printLine('Ember is not running. Hooks judge by themselves until you start it again.');
  const warning = strandedWarning(host);
  if (warning) printProblem(warning);
}

export function registerDaemon(program: Command): void {
  withMonitorFlags(program.command('daemon'))
    .alias('serve')
    .description('run the monitor in the foreground, without the desktop app')
    .option('--stop', 'end the monitor that "init --start" keeps in the background')
    .addOption(new Option('--background').hideHelp())
    .action(async ({ stop, background, ...flags }: MonitorFlags & { stop?: boolean; background?: boolean }) => {
      if (stop) return stopBackground();
      const { dataDir } = hostOptions();
      const interrupted = untilInterrupted();
      const { api, port, close } = await startMonitor({ ...hostOptions(), ...flags });
      // The person may have quit while one in the background was starting.
      if (!background || !wasQuit(dataDir)) allowNextStart(dataDir);
      keepHeapLean(api);
      // Every agent behind the proxy would end with this process.
      process.on('uncaughtException', (error) => printProblem(messageOf(error)));
      const { mode } = await api.call('status', {});
      printLine(`Ember is watching in ${mode} mode. The proxy is at http://127.0.0.1:${port}`);
      api.subscribe((change) => {
        if (change.type !== 'alert') return;
        const { action, finding_id, summary } = change.finding;
        printLine(`${action === 'deny' ? 'stopped' : 'alert'} ${finding_id}: ${inertLine(summary, 400)}`);
      });
      const signal = await (background ? Promise.race([interrupted, untilQuit(dataDir)]) : interrupted);
      // A terminal that closes is no wish to go unwatched.
      if (signal && signal !== 'SIGHUP') noteQuitIfKeptStarted(dataDir);
      await close();
      const warning = strandedWarning(hostOptions());
      if (warning) printProblem(warning);
    });
}
