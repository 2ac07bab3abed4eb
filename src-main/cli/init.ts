import { type Command, Option } from 'commander';
import { UserError } from '../../src-shared/errors.ts';
import { connectToMonitor } from '../control/client.ts';
import type { SetupHost } from '../setup/host.ts';
import { planInit, planUnwrap } from '../setup/init.ts';
import { isKeptStarted, KEEP_STARTED, planKeepStarted } from '../setup/keep-started.ts';
import { applyPlan } from '../setup/plan.ts';
import { strandedWarning } from '../setup/proxy-dependents.ts';
import { planService, SERVICE, tellServiceManager } from '../setup/service.ts';
import { startNow } from './background.ts';
import { hostOptions } from './host.ts';
import { printLine, printProblem } from './output.ts';
import { isAgreed, offerPlans, type PlanFlags, withPlanFlags } from './plans.ts';

type InitFlags = PlanFlags & {
  proxy?: boolean;
  mcp?: boolean;
  unwrapMcp?: boolean;
  service?: boolean;
  start?: boolean;
  diff?: boolean;
};

async function unwrap(agents: string[], flags: PlanFlags): Promise<void> {
  const host = hostOptions();
  const plans = planUnwrap(host, agents);
  const changed = await offerPlans(host, plans, flags);
  if (flags.json) return;
  if (plans.length === 0) printLine('No server is wrapped.');
  if (changed.length > 0) printLine(`Unwrapped the servers of ${changed.join(', ')}, from the next session on.`);
}

/** A script gets a monitor that outlives it only by asking with `--start`. */
async function offerToStart(host: SetupHost, { yes, json, service }: InitFlags): Promise<boolean> {
  if (yes || json || service || !process.stdin.isTTY || isKeptStarted(host.dataDir)) return false;
  if (!(await isAgreed('Start Ember in the background, and again whenever a hook finds it down?'))) return false;
  applyPlan(host, planKeepStarted(host));
  return true;
}

async function init(agents: string[], flags: InitFlags): Promise<void> {
  const host = hostOptions();
  const plans = planInit(host, { agents, proxy: flags.proxy, mcp: flags.mcp });
  if (flags.service) plans.push(planService(host));
  if (flags.start) plans.push(planKeepStarted(host));
  if (plans.length === 0) throw new UserError('found no agent: name one, as in "ember-agent init claude-code"');
  const changed = await offerPlans(host, plans, { ...flags, isBrief: !flags.diff && !flags.dryRun });
  const wasDeclined = changed.length === 0 && plans.some(({ writes }) => writes.length > 0);
  if (flags.dryRun || wasDeclined) return;

  const say = (line: string): void => (flags.json ? undefined : printLine(line));
  const connected = changed.filter((name) => name !== SERVICE.name && name !== KEEP_STARTED.name).join(', ');
  if (connected) say(`Connected ${connected}, from the next session on. "ember-agent uninstall" undoes this.`);
  if (changed.includes(SERVICE.name)) {
    const leftToRun = await tellServiceManager(host, 'start');
    if (leftToRun) printProblem(`the service is written but could not be started. Run: ${leftToRun}`);
    else say('Started the service.');
  } else if (flags.start || (await offerToStart(host, flags))) {
    if (!(await startNow(host.dataDir)))
      throw new UserError('Ember did not start: run "ember-agent daemon" to see why');
    say('Ember is running, and is kept started. "ember-agent daemon --stop" ends it.');
  } else if (connected && !(await connectToMonitor(host.dataDir))) {
    say(strandedWarning(host) ?? 'Ember is not running: start the app, or run "ember-agent init --start".');
  }
}

export function registerInit(program: Command): void {
  withPlanFlags(program.command('init'))
    .description('connect the installed agents to the monitor, by hooks')
    .option('--diff', 'show each changed line, in place of the summary')
    .option('--proxy', 'also send their requests through the proxy, for good')
    .option('--mcp', 'also put the MCP proxy in front of their MCP servers')
    .addOption(
      new Option('--start', 'also start the monitor, and again whenever a hook finds it down').conflicts('service'),
    )
    .option('--service', 'also run the monitor from login on, as a systemd user unit or a launchd agent')
    .addOption(
      new Option('--unwrap-mcp', 'only take the MCP proxy out again').conflicts(['mcp', 'proxy', 'service', 'start']),
    )
    .action((agents: string[], flags: InitFlags) => (flags.unwrapMcp ? unwrap(agents, flags) : init(agents, flags)));
}
