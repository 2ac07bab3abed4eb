import type { Command } from 'commander';
import { KEEP_STARTED, planKeepStartedRemoval } from '../setup/keep-started.ts';
import { planServiceRemoval, SERVICE, tellServiceManager } from '../setup/service.ts';
import { planUninstall } from '../setup/uninstall.ts';
import { stopNow } from './background.ts';
import { hostOptions } from './host.ts';
import { printLine, printProblem } from './output.ts';
import { offerPlans, type PlanFlags, withPlanFlags } from './plans.ts';

export function registerUninstall(program: Command): void {
  withPlanFlags(program.command('uninstall'))
    .description("take Ember out of the agents' settings, and stop running it in the background; the log is kept")
    .action(async (agents: string[], flags: PlanFlags) => {
      const host = hostOptions();
      const starters = agents.length === 0 ? [...planServiceRemoval(host), ...planKeepStartedRemoval(host)] : [];
      const plans = [...planUninstall(host, agents), ...starters];
      // It only takes back our own change, so a script needs no --yes to free an agent.
      const changed = await offerPlans(host, plans, { ...flags, yes: flags.yes || !process.stdin.isTTY });
      const hadService = changed.includes(SERVICE.name);
      const leftToRun = hadService && (await tellServiceManager(host, 'stop'));
      if (leftToRun) printProblem(`the service's file is removed, but it may still be running. Run: ${leftToRun}`);
      const hasEnded = changed.includes(KEEP_STARTED.name) && (await stopNow(host.dataDir));
      if (flags.json) return;
      if (hasEnded) printLine('Ember is not running, and is no longer kept started.');
      if (hadService) printLine('Removed the service.');
      const agentNames = changed.filter((name) => name !== SERVICE.name && name !== KEEP_STARTED.name).join(', ');
      if (plans.length === 0) printLine('Nothing to disconnect.');
      if (agentNames) printLine(`Disconnected ${agentNames}, from the next session on.`);
    });
}
