import type { Command } from 'commander';
import { UserError } from '../../src-shared/errors.ts';
import { connectToMonitor } from '../control/client.ts';
import { planInit } from '../setup/init.ts';
import { strandedWarning } from '../setup/proxy-dependents.ts';
import { hostOptions } from './host.ts';
import { printLine } from './output.ts';
import { offerPlans, type PlanFlags, withPlanFlags } from './plans.ts';

export function registerInit(program: Command): void {
  withPlanFlags(program.command('init'))
    .description('connect the installed agents to the monitor, by hooks')
    .option('--proxy', 'also send their requests through the proxy, for good')
    .action(async (agents: string[], flags: PlanFlags & { proxy?: boolean }) => {
      const host = hostOptions();
      const plans = planInit(host, { agents, proxy: flags.proxy });
      if (plans.length === 0) throw new UserError('found no agent: name one, as in "ember-agent init claude-code"');
      const changed = await offerPlans(host, plans, flags);
      if (flags.json || changed.length === 0) return;
      printLine(`Connected ${changed.join(', ')}, from the next session on. "ember-agent uninstall" undoes this.`);
      if (await connectToMonitor(host.dataDir)) return;
      printLine(strandedWarning(host) ?? 'Ember is not running: start the app or "ember-agent daemon".');
    });
}
