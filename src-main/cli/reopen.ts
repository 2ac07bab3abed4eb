import type { Command } from 'commander';
import { reachMonitor } from './host.ts';
import { printLine } from './output.ts';

export function registerReopen(program: Command): void {
  program
    .command('reopen')
    .description('let a paused or terminated session work again')
    .argument('<session>')
    .action(async (session_id: string) => {
      await (await reachMonitor()).call('reopen', { session_id });
      printLine('Reopened. Its calls are judged as usual again.');
    });
}
