import type { Rulebook } from '../engine/index.ts';
import type { WorkerConfig } from '../settings/live-settings.ts';
import { type RuleSources, rulebookOf } from '../settings/load-settings.ts';

/** What a worker must know to judge and read as the monitor would. */
export interface WorkerSettings {
  dataDir: string;
  home: string;
  fingerprintKey: string;
  config: WorkerConfig;
  rules: RuleSources;
}

/** Compiling the rules takes longer than most jobs, so a thread keeps them from one job to the next. */
let compiled: { sources: string; rulebook: Rulebook } | undefined;

export function rulebookFor(rules: RuleSources): Rulebook {
  const sources = JSON.stringify(rules);
  if (compiled?.sources !== sources) compiled = { sources, rulebook: rulebookOf(rules) };
  return compiled.rulebook;
}
