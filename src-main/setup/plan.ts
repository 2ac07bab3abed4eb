import { UserError } from '../../src-shared/errors.ts';
import type { NamedWiring } from '../agents/wiring.ts';
import { readText, removeIfEmpty, writeText } from './files.ts';
import type { SetupHost } from './host.ts';
import { installLauncher } from './launcher.ts';
import { readLedger, type FileChange, writeLedger } from './ledger.ts';
import { shownDiff } from './shown-diff.ts';

/** A file's whole text, secrets included. Null stands for no file. */
export interface Write {
  file: string;
  before: string | null;
  after: string | null;
}

/** What may be shown of a plan. */
export interface PlanView {
  agent: string;
  name: string;
  changes: { file: string; diff: string }[];
  notes: string[];
  /** Why this agent is left alone. */
  error?: string;
}

/** The change to one agent. Plans that were made together are applied in their order. */
export interface Plan {
  view: PlanView;
  writes: Write[];
  /** These replace the agent's steps in the ledger. */
  steps: FileChange[];
  /** What the changed files start Ember with. Its launcher is written before they are. */
  launches?: SetupHost;
}

export type TextOf = (file: string) => string | null;
type Planner = (wiring: NamedWiring, textOf: TextOf, ledger: FileChange[]) => Omit<Plan, 'view'> & { notes: string[] };

/** Each plan builds on those before it, since agents share `config.yaml`. One agent's fault stops no other. */
export function planEach(host: SetupHost, wirings: readonly NamedWiring[], planner: Planner): Plan[] {
  const planned = new Map<string, string | null>();
  const textOf: TextOf = (file) => (planned.has(file) ? (planned.get(file) ?? null) : readText(file));
  let ledger = readLedger(host.dataDir);
  return wirings.map((wiring): Plan => {
    const about = { agent: wiring.id, name: wiring.name };
    try {
      const { writes: all, steps, notes } = planner(wiring, textOf, ledger);
      const writes = all.filter(({ before, after }) => before !== after);
      for (const { file, after } of writes) planned.set(file, after);
      ledger = [...ledger.filter(({ agent }) => agent !== wiring.id), ...steps];
      const changes = writes.map(({ file, before, after }) => ({ file, diff: shownDiff(file, before, after) }));
      return { view: { ...about, changes, notes }, writes, steps };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { view: { ...about, changes: [], notes: [], error: error.message }, writes: [], steps: [] };
    }
  });
}

/** The plan for a file that is wholly Ember's, and so needs no place in the ledger. */
export function planOfFile(
  about: Pick<PlanView, 'agent' | 'name'>,
  file: string,
  before: string | null,
  after: string | null,
): Plan {
  const writes = before === after ? [] : [{ file, before, after }];
  const changes = writes.map(() => ({ file, diff: shownDiff(file, before, after) }));
  return { view: { ...about, changes, notes: [] }, writes, steps: [] };
}

/** Makes all of a plan's changes or none. */
export function applyPlan({ dataDir }: SetupHost, { view, writes, steps, launches }: Plan): void {
  if (view.error) throw new UserError(view.error);
  const stale = writes.find(({ file, before }) => readText(file) !== before);
  if (stale) throw new UserError(`${stale.file} has changed since the change was shown: try again`);
  if (launches) installLauncher(launches);
  const ledger = readLedger(dataDir);
  const old = ledger.filter(({ agent }) => agent === view.agent);
  const record = (): void => writeLedger(dataDir, [...ledger.filter((step) => !old.includes(step)), ...steps]);
  const isAdding = steps.some(({ agent }) => agent === view.agent);
  const done: Write[] = [];
  try {
    // Whenever the process ends, the ledger must cover all that is in the files.
    if (isAdding) record();
    for (const write of writes) {
      writeText(write.file, write.after);
      done.unshift(write);
    }
    if (!isAdding) record();
  } catch (error) {
    for (const { file, before } of done) writeText(file, before);
    writeLedger(dataDir, ledger);
    throw error;
  }
  const deepestFirst = old.flatMap(({ newFolders }) => newFolders).toSorted((a, b) => b.length - a.length);
  if (!isAdding) for (const folder of deepestFirst) removeIfEmpty(folder);
}
