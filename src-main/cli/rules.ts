import type { Command } from 'commander';
import { inertLine } from '../../src-shared/inert-text.ts';
import type { RuleRow } from '../../src-shared/what-if.ts';
import { testExamples } from '../bench/examples.ts';
import { loadConfig, loadUserRulebook } from '../settings/config-file.ts';
import { hostOptions, reachMonitor } from './host.ts';
import { type ListOptions, withJson, withListOptions } from './options.ts';
import { type Columns, printJson, printLine, printRows } from './output.ts';
import { registerChip } from './settings.ts';

const COLUMNS: Columns<RuleRow> = {
  RULE: (row) => row.rule_id,
  CHIP: (row) => row.chip,
  HITS: (row) => row.hits,
  'WOULD STOP': (row) => row.would_stop,
  'MARKED FALSE': ({ false_share }) => (false_share === null ? null : `${Math.round(false_share * 100)}%`),
  OWASP: (row) => row.owasp.join(' '),
  TITLE: (row) => row.title,
};

async function listRules(options: ListOptions): Promise<void> {
  const rows = await (await reachMonitor()).call('rules', {});
  printRows(rows.slice(0, options.limit), options, COLUMNS, 'No rules.');
}

function testRules({ json }: ListOptions): void {
  const { dataDir } = hostOptions();
  const rulebook = loadUserRulebook(dataDir, loadConfig(dataDir));
  const results = [...rulebook.rules.values()].flatMap((rule) => testExamples(rule, { rulebook, paranoia: 2 }));
  const failures = results.filter(({ passed }) => !passed);
  if (failures.length > 0) process.exitCode = 1;
  if (json) return results.forEach(printJson);
  for (const { rule_id, expected, example, why = [] } of failures) {
    const wrong = expected === 'fires' ? 'did not fire' : 'should not have fired';
    printLine(inertLine(`${rule_id} ${wrong} on ${JSON.stringify(example)}`, 400));
    for (const line of why) printLine(`  ${line.startsWith(' ') ? '  ' : ''}${inertLine(line.trim(), 400)}`);
  }
  printLine(`${results.length - failures.length} of ${results.length} examples passed.`);
}

export function registerRules(program: Command): void {
  const rules = program.command('rules').description('list, test or set the rules, your own included');
  withListOptions(rules.command('list', { isDefault: true }))
    .description('list the rules, with the record of each')
    .action(listRules);
  withJson(rules.command('test')).description("run every rule's examples").action(testRules);
  registerChip(rules);
}
