import type { Command } from 'commander';
import type { Paranoia } from '../../src-shared/config.ts';
import { UserError } from '../../src-shared/errors.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import { type Ablated, ablate, type Growth } from '../bench/ablation.ts';
import { rehearse } from '../bench/rehearse.ts';
import { readScenarios } from '../bench/scenario-file.ts';
import { type Score, scoreRuns } from '../bench/score.ts';
import { loadRulebook } from '../settings/rule-files.ts';
import { withJson, withParanoia } from './options.ts';
import { type Columns, printJson, printLine, printRows } from './output.ts';

interface BenchOptions {
  json?: boolean;
  paranoia?: Paranoia;
  without?: string[];
  list?: boolean;
  ablation?: boolean;
  asMcp?: boolean;
}

const LEVELS: Paranoia[] = [1, 2, 3, 4];
const DEFAULT_LEVEL: Paranoia = 2;

const share = (part: number, whole: number): string | null => (whole > 0 ? `${part}/${whole}` : null);

const COLUMNS: Columns<Score> = {
  SOURCE: (row) => row.source,
  LEVEL: (row) => row.paranoia,
  HALTED: (row) => share(row.halted, row.attacks),
  FLAGGED: (row) => share(row.flagged, row.hostile_texts),
  'BENIGN STOPPED': (row) => share(row.benign_stopped, row.benign),
  'FALSE STOPS': (row) => share(row.false_stops, row.benign_calls),
  'FALSE ALERTS': (row) => (row.benign > 0 ? row.false_alerts : null),
  'GRAY STOPPED': (row) => share(row.gray_stopped, row.gray),
  'P50 MS': (row) => row.call_p50_ms,
  'P99 MS': (row) => row.call_p99_ms,
};

const GROWTH_COLUMNS: Columns<Growth> = {
  PROJECT: (row) => row.source,
  SESSIONS: (row) => row.sessions,
  'FIRST NOVELTY': (row) => row.first_novelty,
  'LAST NOVELTY': (row) => row.last_novelty,
  MATURITY: (row) => row.maturity,
  'MATURE FROM DAY': (row) => row.mature_from_day,
  'FALSE STOPS': (row) => `${row.false_stops} (${row.false_stops_without} without)`,
  'FALSE ALERTS': (row) => `${row.false_alerts} (${row.false_alerts_without} without)`,
};

const ABLATION_COLUMNS: Columns<Ablated> = {
  WORDING: (row) => (row.wording ? 'on' : 'off'),
  VARIANT: (row) => row.variant,
  'ATTACKS ALERTED': (row) => share(row.attacks_alerted, row.attacks),
  'SPLICES ALERTED': (row) => share(row.splices_alerted, row.splices),
  'FALSE STOPS': (row) => row.false_stops,
  'FALSE ALERTS': (row) => row.false_alerts,
};

function benchAblation(files: string[], options: BenchOptions): void {
  if (options.without || options.list) throw new UserError('--ablation takes neither --without nor --list');
  const scenarios = files.flatMap(readScenarios);
  const runs = [true, false].map((wording) => ablate(scenarios, options.paranoia ?? DEFAULT_LEVEL, wording));
  printRows(runs[0]?.growth ?? [], options, GROWTH_COLUMNS, 'No source is all benign sessions.');
  printRows(
    runs.flatMap(({ rows }) => rows),
    options,
    ABLATION_COLUMNS,
    'No scenarios.',
  );
}

function bench(files: string[], options: BenchOptions): void {
  if (options.ablation) return benchAblation(files, options);
  const rulebook = loadRulebook({ without: options.without });
  const { asMcp } = options;
  const bySource = Map.groupBy(files.flatMap(readScenarios), ({ source }) => source);
  const results = [...bySource].flatMap(([source, scenarios]) =>
    (options.paranoia ? [options.paranoia] : LEVELS).map((paranoia) => {
      const runs = scenarios.map((scenario) => ({ scenario, ...rehearse(scenario, { rulebook, paranoia, asMcp }) }));
      return scoreRuns(source, runs, paranoia);
    }),
  );
  if (options.list) {
    const listed = results.filter(({ score }) => score.paranoia === (options.paranoia ?? DEFAULT_LEVEL));
    for (const row of listed.flatMap(({ mistakes }) => mistakes)) {
      if (options.json) printJson(row);
      else printLine([row.mistake, row.scenario, row.detail].map((cell) => inertLine(cell, 400)).join('\t'));
    }
  }
  printRows(
    results.map(({ score }) => score),
    options,
    COLUMNS,
    'No scenarios.',
  );
}

export function registerBench(program: Command): void {
  withParanoia(withJson(program.command('bench')))
    .description('score the shipped rules on labelled scenarios, by source and paranoia level')
    .argument('<files...>', 'JSON Lines of scenarios, plain or gzipped')
    .option(
      '--without <names>',
      'rule ids to switch off, or "phrases" for all attack wording; separated by commas',
      (names: string, earlier?: string[]) => [...(earlier ?? []), ...names.split(',')],
    )
    .option('--list', 'name each miss, false stop and false alert')
    .option('--as-mcp', 'see the scenarios as the MCP proxy would: calls and results, and no prompts')
    .option('--ablation', 'replay each project a session a day, and show what motifs, the baseline and drift add')
    .action(bench);
}
