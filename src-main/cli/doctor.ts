import type { Command } from 'commander';
import { inertLine } from '../../src-shared/inert-text.ts';
import { connectToMonitor } from '../control/client.ts';
import { diagnose } from '../setup/doctor.ts';
import { hostOptions } from './host.ts';
import { type ListOptions, withJson } from './options.ts';
import { printJson, printLine } from './output.ts';

export function registerDoctor(program: Command): void {
  withJson(program.command('doctor'))
    .description('test the path from each agent to the log, and name each fix')
    .action(async ({ json }: ListOptions) => {
      const host = hostOptions();
      const status = await (await connectToMonitor(host.dataDir))?.call('status', {});
      const checks = await diagnose(host, process.cwd(), status);
      if (checks.some(({ result }) => result === 'fault')) process.exitCode = 1;
      if (json) return checks.forEach(printJson);
      for (const { subject, result, detail, fix } of checks) {
        printLine(`${result.padEnd(7)}${subject}: ${inertLine(detail, 600)}`);
        if (fix) printLine(`       ${inertLine(fix, 600)}`);
      }
    });
}
