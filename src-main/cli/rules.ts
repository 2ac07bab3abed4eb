import type { Command } from 'commander';
import { inertLine } from '../../src-shared/inert-text.ts';
import { testExamples } from '../bench/examples.ts';
import type { Rulebook } from '../engine/rules/rulebook.ts';
import { loadConfig, loadUserRulebook } from '../settings/config-file.ts';
import { hostOptions } from './host.ts';
import { type ListOptions, withJson, withListOptions } from './options.ts';
import { printJson, printLine, printRows } from './output.ts';
import { registerChip } from './settings.ts';

function rulebookOnDisk(): Rulebook {
  const { dataDir } = hostOptions();
  return loadUserRulebook(dataDir, loadConfig(dataDir));
}

function listRules(options: ListOptions): void {
  const rows = [...rulebookOnDisk().rules.values()].map(({ id, title, description, owasp, signals }) => ({
    rule_id: id,
    title,
    description,
    owasp,
    signals: Object.fromEntries(Object.entries(signals).map(([name, { severity }]) => [name, severity])),
  }));
  printRows(
    rows.slice(0, options.limit),
    options,
    { RULE: (row) => row.rule_id, OWASP: (row) => row.owasp.join(' '), TITLE: (row) => row.title },
    'No rules.',
  );
}

function testRules({ json }: ListOptions): void {
  const rulebook = rulebookOnDisk();
  const results = [...rulebook.rules.values()].flatMap((rule) => testExamples(rule, { rulebook, paranoia: 2 }));
  const failures = results.filter(({ passed }) => !passed);
  if (failures.length > 0) process.exitCode = 1;
  if (json) return results.forEach(printJson);
  for (const { rule_id, expected, example } of failures) {
    const wrong = expected === 'fires' ? 'did not fire' : 'should not have fired';
    printLine(inertLine(`${rule_id} ${wrong} on ${JSON.stringify(example)}`, 400));
  }
  printLine(`${results.length - failures.length} of ${results.length} examples passed.`);
}

export function registerRules(program: Command): void {
  const rules = program.command('rules').description('list or test the rules, your own included');
  withListOptions(rules.command('list', { isDefault: true }))
    .description('list the rules')
    .action(listRules);
  withJson(rules.command('test')).description("run every rule's examples").action(testRules);
  registerChip(rules);
}
