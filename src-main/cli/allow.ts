import { type Command, InvalidArgumentError, Option } from 'commander';
import { ALLOWANCE_SCOPES, type Allowance, type AllowanceScope } from '../../src-shared/decisions.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import { reachMonitor } from './host.ts';
import { type ListOptions, withJson, withListOptions } from './options.ts';
import { type Columns, localTime, printJson, printLine, printRows } from './output.ts';

const SECONDS_IN: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 };

const COLUMNS: Columns<Allowance> = {
  ALLOWANCE: (row) => row.allowance_id,
  RULE: (row) => row.rule_id,
  OPERAND: (row) => row.operand,
  SCOPE: ({ scope, project }) => (scope === 'project' ? `project ${project}` : scope),
  EXPIRES: ({ expires_at }) => expires_at && localTime(expires_at),
  REASON: (row) => row.reason,
};

function parseDuration(text: string): number {
  const [, count = '', unit = ''] = /^([1-9]\d{0,3})([smhd])$/i.exec(text) ?? [];
  const seconds = Number(count) * (SECONDS_IN[unit.toLowerCase()] ?? 0);
  if (seconds === 0) throw new InvalidArgumentError('Expected a time such as 30m, 8h or 7d.');
  return seconds;
}

interface AllowFlags {
  scope: AllowanceScope;
  expires?: number;
  reason?: string;
  json?: boolean;
}

async function allow(finding_id: string, { scope, expires, reason, json }: AllowFlags): Promise<void> {
  const allowance = await (await reachMonitor()).call('allow', {
    finding_id,
    scope,
    expires_in_seconds: expires,
    reason,
  });
  if (json) return printJson(allowance);
  printLine(`Allowed (${scope}) as ${allowance.allowance_id}:`);
  for (const { rule_id, operand } of [allowance, ...allowance.also]) printLine(`  ${rule_id}: ${inertLine(operand)}`);
}

export function registerAllow(program: Command): void {
  withJson(program.command('allow'))
    .description('let through what a finding objects to; a held call goes on, and a retry passes')
    .argument('<finding>')
    .addOption(new Option('--scope <scope>', 'how far it reaches').choices(ALLOWANCE_SCOPES).default('once'))
    .option('--expires <time>', 'such as 30m, 8h or 7d', parseDuration)
    .option('--reason <text>', 'for the log')
    .action(allow);
  withListOptions(program.command('allowances'))
    .description('list the allowances in force')
    .action(async (options: ListOptions) => {
      const rows = await (await reachMonitor()).call('allowances', {});
      printRows(rows.slice(0, options.limit), options, COLUMNS, 'No allowances.');
    });
  program
    .command('revoke')
    .description('end an allowance')
    .argument('<allowance>')
    .action(async (allowance_id: string) => {
      await (await reachMonitor()).call('revoke', { allowance_id });
      printLine('Revoked.');
    });
}
