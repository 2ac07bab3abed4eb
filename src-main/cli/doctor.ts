import type { Command } from 'commander';
import { inertLine } from '../../src-shared/inert-text.ts';
import { probeMonitor } from '../control/client.ts';
import { type Check, fault } from '../setup/checks.ts';
import { diagnose } from '../setup/doctor.ts';
import { hostOptions } from './host.ts';
import { type ListOptions, withJson } from './options.ts';
import { printJson, printLine } from './output.ts';

const FROZEN = fault(
  'Ember does not answer, so nobody is alerted. It is frozen or overloaded.',
  'End it, and start it again.',
);

/** The monitor is not absent, and the program that holds its port is no stranger. */
const withFrozenMonitor = (checks: Check[]): Check[] =>
  checks
    .filter(({ subject }) => subject !== 'Port')
    .map((check) => (check.subject === 'Monitor' ? { ...check, ...FROZEN } : check));

export function registerDoctor(program: Command): void {
  withJson(program.command('doctor'))
    .description('test the path from each agent to the log, and name each fix')
    .action(async ({ json }: ListOptions) => {
      const host = hostOptions();
      const found = await probeMonitor(host.dataDir);
      const diagnosed = await diagnose(host, process.cwd(), typeof found === 'string' ? undefined : found);
      const checks = found === 'frozen' ? withFrozenMonitor(diagnosed) : diagnosed;
      if (checks.some(({ result }) => result === 'fault')) process.exitCode = 1;
      if (json) return checks.forEach(printJson);
      for (const { subject, result, detail, fix } of checks) {
        printLine(`${result.padEnd(7)}${subject}: ${inertLine(detail, 600)}`);
        if (fix) printLine(`       ${inertLine(fix, 600)}`);
      }
    });
}
