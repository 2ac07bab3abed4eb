import { type Command, Option } from 'commander';
import { UserError } from '../../src-shared/errors.ts';
import { connectToMonitor } from '../control/client.ts';
import { planInit, planUnwrap } from '../setup/init.ts';
import { strandedWarning } from '../setup/proxy-dependents.ts';
import { planService, SERVICE, tellServiceManager } from '../setup/service.ts';
import { hostOptions } from './host.ts';
import { printLine, printProblem } from './output.ts';
import { offerPlans, type PlanFlags, withPlanFlags } from './plans.ts';

type InitFlags = PlanFlags & { proxy?: boolean; mcp?: boolean; unwrapMcp?: boolean; service?: boolean };

async function unwrap(agents: string[], flags: PlanFlags): Promise<void> {
  const host = hostOptions();
  const plans = planUnwrap(host, agents);
  const changed = await offerPlans(host, plans, flags);
  if (flags.json) return;
  if (plans.length === 0) printLine('No server is wrapped.');
  if (changed.length > 0) printLine(`Unwrapped the servers of ${changed.join(', ')}, from the next session on.`);
}

export function registerInit(program: Command): void {
  withPlanFlags(program.command('init'))
    .description('connect the installed agents to the monitor, by hooks')
    .option('--proxy', 'also send their requests through the proxy, for good')
    .option('--mcp', 'also put the MCP proxy in front of their MCP servers')
    .option('--service', 'also run the monitor from login on, as a systemd user unit or a launchd agent')
    .addOption(new Option('--unwrap-mcp', 'only take the MCP proxy out again').conflicts(['mcp', 'proxy', 'service']))
    .action(async (agents: string[], flags: InitFlags) => {
      if (flags.unwrapMcp) return unwrap(agents, flags);
      const host = hostOptions();
      const plans = planInit(host, { agents, proxy: flags.proxy, mcp: flags.mcp });
      if (flags.service) plans.push(planService(host));
      if (plans.length === 0) throw new UserError('found no agent: name one, as in "ember-agent init claude-code"');
      const changed = await offerPlans(host, plans, flags);
      const hasService = changed.includes(SERVICE.name);
      const leftToRun = hasService && (await tellServiceManager(host, 'start'));
      if (leftToRun) printProblem(`the service is written but could not be started. Run: ${leftToRun}`);
      if (flags.json || changed.length === 0) return;
      const connected = changed.filter((name) => name !== SERVICE.name).join(', ');
      if (connected)
        printLine(`Connected ${connected}, from the next session on. "ember-agent uninstall" undoes this.`);
      if (hasService && !leftToRun) printLine('Started the service.');
      if (hasService || (await connectToMonitor(host.dataDir))) return;
      printLine(strandedWarning(host) ?? 'Ember is not running: start the app or "ember-agent daemon".');
    });
}
