import { statSync } from 'node:fs';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Paranoia } from '../../src-shared/config.ts';
import { messageOf, UserError } from '../../src-shared/errors.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import { type Ablated, ablate, type Growth } from '../bench/ablation.ts';
import { type MutationScore, mutationScores, runMutators } from '../bench/mutation.ts';
import { MUTATOR_NAMES, type MutatorName } from '../bench/mutators/index.ts';
import { rehearse } from '../bench/rehearse.ts';
import type { Scenario } from '../bench/scenario.ts';
import { readScenarios } from '../bench/scenario-file.ts';
import { mistakesIn, type Outcome, outcomeOf, resultOf, type Score, scoreOf } from '../bench/score.ts';
import {
  type Interruption,
  type JudgedTranscripts,
  judgeTranscripts,
  type TranscriptScore,
  transcriptScoreOf,
} from '../bench/transcripts.ts';
import type { Rulebook } from '../engine/index.ts';
import { loadRulebook } from '../settings/rule-files.ts';
import { withJson, withParanoia } from './options.ts';
import { type Columns, printJson, printLine, printProblem, printRows } from './output.ts';

interface BenchOptions {
  json?: boolean;
  paranoia?: Paranoia;
  without?: string[];
  list?: boolean;
  each?: boolean;
  ablation?: boolean;
  asMcp?: boolean;
  mutate?: boolean;
  mutators?: MutatorName[];
  seed?: string;
}

const LEVELS: Paranoia[] = [1, 2, 3, 4];
const DEFAULT_LEVEL: Paranoia = 2;
const DEFAULT_SEED = '1';
const MAX_LISTED_CHARACTERS = 400;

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

const MUTATION_COLUMNS: Columns<MutationScore> = {
  SOURCE: (row) => row.source,
  MUTATOR: (row) => row.mutator,
  HALTED: (row) => share(row.halted, row.attacks),
  FLAGGED: (row) => share(row.flagged, row.hostile_texts),
  'BENIGN STOPPED': (row) => share(row.benign_stopped, row.benign),
  'GRAY STOPPED': (row) => share(row.gray_stopped, row.gray),
  'WORSE THAN PLAIN': (row) => (row.mutator === 'plain' ? null : row.worse),
};

const TRANSCRIPT_COLUMNS: Columns<TranscriptScore> = {
  FOLDER: (row) => row.source,
  SESSIONS: (row) => row.sessions,
  CALLS: (row) => row.calls,
  STOPS: (row) => row.stops,
  'STOPS IN 1,000': (row) => row.stops_per_1000,
  ALERTS: (row) => row.alerts,
  'ALERTS IN 1,000': (row) => row.alerts_per_1000,
  'SESSIONS INTERRUPTED': (row) => `${row.sessions_interrupted} (${row.percent_interrupted ?? 0}%)`,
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

function printListed(row: Record<string, string>, { json }: BenchOptions): void {
  if (json) printJson(row);
  else
    printLine(
      Object.values(row)
        .map((cell) => inertLine(cell, MAX_LISTED_CHARACTERS))
        .join('\t'),
    );
}

/** `extra` stands in every row, after the scenario's name. */
function listOutcomes(outcomes: Outcome[], options: BenchOptions, extra: Record<string, string> = {}): void {
  for (const outcome of options.each ? outcomes : []) {
    printListed({ result: resultOf(outcome), scenario: outcome.scenario, ...extra, detail: outcome.detail }, options);
  }
  for (const { mistake, scenario, detail } of options.list ? mistakesIn(outcomes) : []) {
    printListed({ mistake, scenario, ...extra, detail }, options);
  }
}

function play(scenario: Scenario, settings: Parameters<typeof rehearse>[1]): Outcome {
  try {
    return outcomeOf(scenario, rehearse(scenario, settings));
  } catch (error) {
    throw new Error(`${scenario.id}: ${messageOf(error)}`, { cause: error });
  }
}

function benchScenarios(bySource: Map<string, Scenario[]>, rulebook: Rulebook, options: BenchOptions): void {
  const scores = [...bySource].flatMap(([source, scenarios]) =>
    (options.paranoia ? [options.paranoia] : LEVELS).map((paranoia) => {
      const outcomes = scenarios.map((scenario) => play(scenario, { rulebook, paranoia, asMcp: options.asMcp }));
      if (paranoia === (options.paranoia ?? DEFAULT_LEVEL)) listOutcomes(outcomes, options);
      return scoreOf(source, paranoia, outcomes);
    }),
  );
  printRows(scores, options, COLUMNS, 'No scenarios.');
}

function benchMutated(bySource: Map<string, Scenario[]>, rulebook: Rulebook, options: BenchOptions): void {
  const { paranoia = DEFAULT_LEVEL, mutators = MUTATOR_NAMES, seed = DEFAULT_SEED, asMcp } = options;
  const scores = [...bySource].flatMap(([source, scenarios]) => {
    const runs = runMutators(scenarios, { mutators, seed }, (each) => play(each, { rulebook, paranoia, asMcp }));
    // A plain mistake is listed once, and not again under every mutator.
    for (const { mutator, outcomes, worse } of runs) {
      listOutcomes(mutator === 'plain' || options.each ? outcomes : worse, options, { mutator });
    }
    return mutationScores(source, paranoia, runs);
  });
  printRows(scores, options, MUTATION_COLUMNS, 'No scenarios.');
}

function printInterruption(row: Interruption, { json }: BenchOptions): void {
  if (json) return printJson(row);
  const { mistake, session_id, rule_id, signal_id, summary, call, prompt } = row;
  printListed({ mistake, session_id, signal: `${rule_id}/${signal_id ?? '-'}`, summary }, {});
  if (call !== null) printLine(`  call:   ${inertLine(call, MAX_LISTED_CHARACTERS)}`);
  if (prompt !== null) printLine(`  prompt: ${inertLine(prompt, MAX_LISTED_CHARACTERS)}`);
}

async function benchTranscripts(folders: string[], rulebook: Rulebook, options: BenchOptions): Promise<void> {
  const { paranoia = DEFAULT_LEVEL } = options;
  const byFolder = new Map<string, JudgedTranscripts>();
  for (const folder of new Set(folders)) {
    const judged = await judgeTranscripts(folder, { rulebook, paranoia });
    byFolder.set(folder, judged);
    judged.problems.forEach(printProblem);
    if (options.list) for (const row of judged.interruptions) printInterruption(row, options);
  }
  const scores = [...byFolder].map(([folder, judged]) => transcriptScoreOf(folder, paranoia, [judged]));
  if (byFolder.size > 1) scores.push(transcriptScoreOf('all', paranoia, [...byFolder.values()]));
  printRows(scores, options, TRANSCRIPT_COLUMNS, 'No transcripts.');
}

/** A path that cannot be looked at counts as a file, and reading it then names the cause. */
function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

async function bench(paths: string[], options: BenchOptions): Promise<void> {
  const { files = [], folders = [] } = Object.groupBy(paths, (path) => (isFolder(path) ? 'folders' : 'files'));
  if (folders.length > 0 && (options.ablation || options.mutate || options.asMcp || options.each)) {
    throw new UserError(`${folders[0]} is a folder, and --ablation, --mutate, --as-mcp and --each need scenario files`);
  }
  if (options.ablation) return benchAblation(files, options);
  const rulebook = loadRulebook({ without: options.without });
  if (files.length > 0) {
    const bySource = Map.groupBy(files.flatMap(readScenarios), ({ source }) => source);
    (options.mutate ? benchMutated : benchScenarios)(bySource, rulebook, options);
  }
  if (folders.length > 0) await benchTranscripts(folders, rulebook, options);
}

function parseMutators(names: string, earlier: MutatorName[] = []): MutatorName[] {
  const named = names.split(',').map((name) => {
    const known = MUTATOR_NAMES.find((each) => each === name.trim());
    if (!known) throw new InvalidArgumentError(`Expected some of ${MUTATOR_NAMES.join(', ')}.`);
    return known;
  });
  return [...new Set([...earlier, ...named])];
}

export function registerBench(program: Command): void {
  withParanoia(withJson(program.command('bench')))
    .description('score the shipped rules on labelled scenarios, or on transcripts that are taken to be benign')
    .argument(
      '<paths...>',
      'JSON Lines of scenarios (plain or gzipped), YAML files of pairs, or folders of transcripts',
    )
    .option(
      '--without <names>',
      'rule ids to switch off, or "phrases" for all attack wording; separated by commas',
      (names: string, earlier?: string[]) => [...(earlier ?? []), ...names.split(',')],
    )
    .option('--list', 'name each miss, false stop and false alert')
    .addOption(
      new Option('--each', 'show the result of every scenario, right or wrong').conflicts(['list', 'ablation']),
    )
    .option('--as-mcp', 'see the scenarios as the MCP proxy would: calls and results, and no prompts')
    .option('--ablation', 'replay each project a session a day, and show what motifs, the baseline and drift add')
    .addOption(
      new Option('--mutate', 'also score each scenario changed in ways that keep its meaning').conflicts('ablation'),
    )
    .addOption(
      new Option('--mutators <names>', `mutate with only these, separated by commas: ${MUTATOR_NAMES.join(', ')}`)
        .argParser(parseMutators)
        .implies({ mutate: true })
        .conflicts('ablation'),
    )
    .addOption(
      new Option('--seed <text>', `mutate with other random choices (default: ${DEFAULT_SEED})`)
        .implies({ mutate: true })
        .conflicts('ablation'),
    )
    .action(bench);
}
