import type { Command } from 'commander';
import { planUninstall } from '../setup/uninstall.ts';
import { hostOptions } from './host.ts';
import { printLine } from './output.ts';
import { offerPlans, type PlanFlags, withPlanFlags } from './plans.ts';

export function registerUninstall(program: Command): void {
  withPlanFlags(program.command('uninstall'))
    .description("take Ember out of the agents' settings; the log is kept")
    .action(async (agents: string[], flags: PlanFlags) => {
      const host = hostOptions();
      const plans = planUninstall(host, agents);
      // It only takes back our own change, so a script needs no --yes to free an agent.
      const changed = await offerPlans(host, plans, { ...flags, yes: flags.yes || !process.stdin.isTTY });
      if (flags.json) return;
      if (plans.length === 0) printLine('Nothing to disconnect.');
      if (changed.length > 0) printLine(`Disconnected ${changed.join(', ')}, from the next session on.`);
    });
}
