import path from 'node:path';
import type { Command } from 'commander';
import { type BaselineDetail, type BaselineRow, HABIT_KINDS } from '../../src-shared/baseline.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import type { MonitorApi } from '../../src-shared/monitor-api.ts';
import { READINESS_CRITERION, type RuleReadiness, readinessOf } from '../../src-shared/rule-readiness.ts';
import { projectOf } from '../pipeline/repository.ts';
import { reachMonitor } from './host.ts';
import { type ListOptions, withJson, withListOptions } from './options.ts';
import { type Columns, localTime, printJson, printLine, printRows } from './output.ts';

const BARS = '▁▂▃▄▅▆▇█';
const CURVE_WIDTH = 60;
const HABITS_SHOWN = 8;

const percent = (share: number): string => `${Math.round(share * 100)}%`;
/** Rounded down, so that only a mature baseline shows 100%. */
const progress = (degree: number): string => `${Math.floor(degree * 100)}%`;

const COLUMNS: Columns<BaselineRow> = {
  MATURITY: (row) => row.maturity,
  DEGREE: (row) => progress(row.degree),
  SESSIONS: (row) => row.sessions,
  DAYS: (row) => row.days,
  CALLS: (row) => row.calls,
  NOVELTY: (row) => (row.calls > 0 ? percent(row.novelty) : null),
  UNREVIEWED: (row) => row.unreviewed_sessions,
  PROJECT: (row) => row.project ?? '(all projects)',
};

async function projectAt(api: MonitorApi, dir: string): Promise<string> {
  const folder = projectOf(path.resolve(dir));
  if ((await api.call('baselines', {})).some(({ project }) => project === folder)) return folder;
  throw new Error(`${folder} has no baseline. List the projects with: ember-agent baseline`);
}

function printSection(heading: string, lines: string[]): void {
  if (lines.length === 0) return;
  printLine(`\n${heading}`);
  for (const line of lines) printLine(`  ${inertLine(line, 800)}`);
}

function curveLines({ curve }: BaselineDetail): string[] {
  const points = curve.slice(-CURVE_WIDTH);
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return [];
  return [
    points.map(({ novelty }) => BARS[Math.round(novelty * (BARS.length - 1))]).join(''),
    [first, last].map(({ at, novelty }) => `${percent(novelty)} at ${localTime(at)}`).join(' to '),
  ];
}

function habitLines({ habits }: BaselineDetail): string[] {
  return HABIT_KINDS.flatMap((kind) => {
    const values = habits.filter((habit) => habit.kind === kind).map(({ value }) => inertLine(value, 60));
    const more = values.length > HABITS_SHOWN ? ` and ${values.length - HABITS_SHOWN} more` : '';
    return values.length > 0 ? `${kind}: ${values.slice(0, HABITS_SHOWN).join(', ')}${more}` : [];
  });
}

function ruleLines(rules: RuleReadiness[]): string[] {
  if (rules.length === 0) return ['No rule is in observe.'];
  const tested = rules.filter(({ state }) => state !== 'untested');
  const untested = rules.length - tested.length;
  return [
    READINESS_CRITERION,
    ...tested.map(
      ({ rule_id, state, reason }) => `${state === 'ready' ? 'Ready' : 'Not ready'}: ${rule_id}. ${reason}`,
    ),
    ...(untested > 0 ? [`Untested, with no would-be stop to judge by: ${untested} of ${rules.length}.`] : []),
  ];
}

async function show(dir: string | undefined, { json }: ListOptions): Promise<void> {
  const api = await reachMonitor();
  const baseline = await api.call('baseline', { project: dir === undefined ? null : await projectAt(api, dir) });
  const rules = readinessOf(await api.call('rules', {}), (await api.call('status', {})).mode);
  if (json) return printJson({ ...baseline, rules });
  const { project, maturity, degree, sessions, days, calls, unreviewed_sessions } = baseline;
  printLine(`${inertLine(project ?? 'All projects')}: ${maturity} (${progress(degree)})`);
  printLine(`Sessions: ${sessions}, days: ${days}, calls: ${calls}`);
  if (unreviewed_sessions > 0) {
    printLine(`Sessions that teach nothing until their alerts are reviewed: ${unreviewed_sessions}`);
  }
  printSection('Novelty after each session', curveLines(baseline));
  printSection('Learned', habitLines(baseline));
  printSection('Still missing', baseline.missing);
  printSection('Rules in observe, over all projects', ruleLines(rules));
}

async function reset(dir: string | undefined, { all = false }: { all?: boolean }): Promise<void> {
  if (all === (dir !== undefined)) throw new Error("name either a project's folder or --all");
  const api = await reachMonitor();
  const project = dir === undefined ? null : await projectAt(api, dir);
  await api.call('resetBaseline', { project });
  printLine(project === null ? 'Reset every baseline.' : `Reset the baseline of ${inertLine(project)}.`);
}

export function registerBaseline(program: Command): void {
  const baseline = program.command('baseline').description("list, show or reset what is learned of a project's habits");
  withListOptions(baseline.command('list', { isDefault: true }))
    .description("list each project's maturity")
    .action(async (options: ListOptions) => {
      const rows = await (await reachMonitor()).call('baselines', {});
      const none = 'No baseline yet. Run an agent, or import its history with: ember-agent scan';
      printRows(rows.slice(0, options.limit), options, COLUMNS, none);
    });
  withJson(baseline.command('show'))
    .description('show the novelty curve, the habits, what is missing, and the rules that can leave observe')
    .argument('[dir]', "a project's folder; without it, your baseline over all projects")
    .action(show);
  baseline
    .command('reset')
    .description('forget what has been learned; sessions and alerts are kept')
    .argument('[dir]', "a project's folder")
    .option('--all', 'every project, and your own baseline')
    .action(reset);
}
