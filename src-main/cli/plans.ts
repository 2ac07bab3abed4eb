import path from 'node:path';
import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { idsWith } from '../agents/registry.ts';
import { UserError } from '../../src-shared/errors.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import type { SetupHost } from '../setup/host.ts';
import { applyPlan, type Plan, type PlanView } from '../setup/plan.ts';
import { withJson } from './options.ts';
import { printJson, printLine, printProblem } from './output.ts';

export interface PlanFlags {
  yes?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

const LONGEST_LINE = 2000;

export const withPlanFlags = (command: Command): Command =>
  withJson(command)
    .argument('[agents...]', idsWith('wiring').join(', '))
    .option('-y, --yes', 'make the change without asking')
    .option('--dry-run', 'only show the change');

function printPlan({ name, changes, notes, error }: PlanView): void {
  printLine(`${name}: ${error ? 'left alone' : changes.length > 0 ? 'to be changed' : 'nothing to change'}`);
  for (const note of notes) printLine(`  ${inertLine(note, LONGEST_LINE)}`);
  for (const line of changes.flatMap(({ diff }) => diff.split('\n'))) {
    const indent = /^[-+ ][ \t]*/.exec(line)?.[0] ?? '';
    printLine(indent + inertLine(line.slice(indent.length), LONGEST_LINE));
  }
  printLine('');
}

function printSummary({ name, changes, notes, error }: PlanView, home: string): void {
  const files = changes.map(({ file }) => (file.startsWith(home + path.sep) ? `~${file.slice(home.length)}` : file));
  const outcome = error
    ? 'left alone'
    : files.length > 0
      ? `to be changed in ${files.join(', ')}`
      : 'nothing to change';
  printLine(inertLine(`${name}: ${outcome}`, LONGEST_LINE));
  for (const note of notes) printLine(`  ${inertLine(note, LONGEST_LINE)}`);
}

async function answerTo(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} `).catch(() => '');
  terminal.close();
  return answer.trim();
}

const isYes = (answer: string): boolean => /^y(es)?$/i.test(answer);

export const isAgreed = async (question: string): Promise<boolean> => isYes(await answerTo(`${question} [y/N]`));

async function arePlansAgreed(plans: Plan[], isBrief: boolean): Promise<boolean> {
  if (isBrief) {
    const answer = await answerTo('Make these changes? [y/N, or d for the diff]');
    if (!/^d(iff)?$/i.test(answer)) return isYes(answer);
    for (const { view } of plans) printPlan(view);
  }
  return await isAgreed('Make these changes?');
}

/** Shows the plans, and applies them if the user agrees. Resolves with the names of the agents that were changed. */
export async function offerPlans(
  host: SetupHost,
  plans: Plan[],
  { yes, dryRun, json, isBrief = false }: PlanFlags & { isBrief?: boolean },
): Promise<string[]> {
  const print = isBrief ? printSummary : printPlan;
  if (!json) for (const { view } of plans) print(view, host.home);
  const needsConsent = !dryRun && !yes && plans.some(({ writes }) => writes.length > 0);
  const canAsk = process.stdin.isTTY && !json;
  const goesAhead = needsConsent ? canAsk && (await arePlansAgreed(plans, isBrief)) : !dryRun;
  const changed: string[] = [];
  for (const plan of plans) {
    let { error } = plan.view;
    try {
      if (goesAhead) applyPlan(host, plan);
    } catch (fault) {
      if (!(fault instanceof UserError)) throw fault;
      error = fault.message;
    }
    const applied = goesAhead && !error && plan.writes.length > 0;
    if (applied) changed.push(plan.view.name);
    if (json) printJson({ ...plan.view, error, applied });
    if (!error) continue;
    printProblem(`${plan.view.name} was left alone: ${error}`);
    process.exitCode = 2;
  }
  if (needsConsent && !canAsk)
    throw new UserError(
      'nothing was changed, since there is no terminal to ask on: add --yes, or --dry-run for the diff',
    );
  if (!goesAhead && !json) printLine('Nothing was changed.');
  return changed;
}
