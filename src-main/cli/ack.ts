import { type Command, Option } from 'commander';
import { reachMonitor } from './host.ts';
import { printLine } from './output.ts';

export function registerAck(program: Command): void {
  program
    .command('ack')
    .description('mark findings as seen; this allows nothing')
    .argument('<findings...>')
    .addOption(new Option('--false-positive', 'the rule was wrong').conflicts('undo'))
    .option('--undo', 'mark them as unseen again')
    .action(async (finding_ids: string[], { falsePositive, undo }: { falsePositive?: boolean; undo?: boolean }) => {
      const state = falsePositive ? 'false_positive' : undo ? 'open' : 'acked';
      await (await reachMonitor()).call('triage', { finding_ids, state });
      printLine(`Marked as ${state.replace('_', ' ')}: ${finding_ids.length}.`);
    });
}
