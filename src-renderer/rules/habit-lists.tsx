import { type ReactNode, useState } from 'react';
import { type BaselineDetail, HABIT_KINDS, type HabitKind } from '../../src-shared/baseline.ts';
import { inertLine } from '../../src-shared/inert-text.ts';

const FIRST_HABITS = 6;
const MORE_HABITS = 40;

const KIND_NAMES: Record<HabitKind, string> = {
  tool: 'Tools',
  program: 'Programs',
  host: 'Hosts',
  area: 'Folders',
  package: 'Packages',
  sequence: 'Sequences',
  size: 'Sizes',
};

type Habits = BaselineDetail['habits'];

function HabitList({ kind, habits }: { kind: HabitKind; habits: Habits }): ReactNode {
  const [limit, setLimit] = useState(FIRST_HABITS);
  if (habits.length === 0) return null;
  return (
    <>
      <dt className="group-note">{KIND_NAMES[kind]}</dt>
      <dd>
        {habits.slice(0, limit).map(({ value }) => (
          <code key={value} className="truncate" title={inertLine(value, 400)}>
            {inertLine(value, 80)}
          </code>
        ))}
        {habits.length > limit && (
          <button type="button" className="button plain" onClick={() => setLimit(limit + MORE_HABITS)}>
            {habits.length - limit} more
          </button>
        )}
      </dd>
    </>
  );
}

export function HabitLists({ habits }: { habits: Habits }): ReactNode {
  if (habits.length === 0) return null;
  return (
    <div className="habits">
      <p>
        <span className="group-title">Learned</span> <span className="group-note">Strongest habits first.</span>
      </p>
      <dl>
        {HABIT_KINDS.map((kind) => (
          <HabitList key={kind} kind={kind} habits={habits.filter((habit) => habit.kind === kind)} />
        ))}
      </dl>
    </div>
  );
}
