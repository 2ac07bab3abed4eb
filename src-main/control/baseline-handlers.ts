import type { BaselineRow } from '../../src-shared/baseline.ts';
import { UserError } from '../../src-shared/errors.ts';
import { Baseline } from '../engine/index.ts';
import { projectOf } from '../pipeline/repository.ts';
import type { Database } from '../store/database.ts';
import { LearnedHabits } from '../store/learned-habits.ts';
import type { Handlers } from './handlers.ts';

function rowOf(project: string | null, baseline: Baseline, unreviewed_sessions: number): BaselineRow {
  const { maturity, degree, calls, sessions, days, novelty, missing } = baseline;
  return { project, maturity, degree, calls, sessions, days, novelty, unreviewed_sessions, missing };
}

export function baselineHandlers(db: Database): Partial<Handlers> {
  const habits = new LearnedHabits(db);
  const baselineOf = (project: string | null): Baseline => new Baseline(habits.of(project, projectOf), Date.now());
  return {
    baselines: () =>
      habits.projects(projectOf).map(({ project, unreviewed }) => rowOf(project, baselineOf(project), unreviewed)),
    baseline({ project: folder }) {
      const project = folder && projectOf(folder);
      const among = habits.projects(projectOf).filter((each) => project === null || each.project === project);
      if (project !== null && among.length === 0) throw new UserError(`nothing has been learned in ${project}`);
      const baseline = baselineOf(project);
      return {
        ...rowOf(
          project,
          baseline,
          among.reduce((sum, { unreviewed }) => sum + unreviewed, 0),
        ),
        curve: baseline.curve.map(({ at, novelty }) => ({ at: new Date(at).toISOString(), novelty })),
        habits: baseline.habits(),
      };
    },
  };
}
