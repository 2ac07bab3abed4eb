import type { ReactNode } from 'react';
import type { Mode } from '../../src-shared/config.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import { READINESS_CRITERION, type ReadinessState, readinessOf } from '../../src-shared/rule-readiness.ts';
import type { RuleRow } from '../../src-shared/what-if.ts';
import { useNavigation } from '../shell/navigation.ts';
import { Badge, type Look } from '../ui/badge.tsx';
import { counted } from '../ui/wording.ts';
import type { Draft } from './draft.ts';
import { EmptyLine, Group, Line } from './group.tsx';

const LOOKS: Record<ReadinessState, Look> = {
  ready: { label: 'Ready', tone: 'good', icon: 'check' },
  unreviewed: { label: 'Unreviewed', tone: 'info', icon: 'eye' },
  thin: { label: 'Too early', tone: 'neutral', icon: 'clock' },
  noisy: { label: 'Noisy', tone: 'caution', icon: 'alert' },
  untested: { label: 'Untested', tone: 'neutral', icon: 'info' },
};

interface Props {
  rules: RuleRow[];
  mode: Mode;
  pending: Draft;
  onDraft: (draft: Draft) => void;
}

export function ReadyRules({ rules, mode, pending, onDraft }: Props): ReactNode {
  const { showView } = useNavigation();
  const observing = readinessOf(rules, mode);
  const tested = observing.filter(({ state }) => state !== 'untested');
  const untested = observing.length - tested.length;
  const chipOf = (id: string): string | undefined =>
    pending.chips?.[id] ?? rules.find(({ rule_id }) => rule_id === id)?.chip;
  const isModeObserve = (pending.mode ?? mode) === 'observe';

  function switchOn(ruleId: string): void {
    // Observe mode overrides every chip, so the mode has to go, and the other rules need a chip to stay as they are.
    const staying = isModeObserve
      ? rules.filter(({ rule_id, locked }) => !locked && chipOf(rule_id) === 'inherit')
      : [];
    const chips = Object.fromEntries(staying.map(({ rule_id }) => [rule_id, 'observe' as const]));
    const lifted = isModeObserve ? 'warn' : 'inherit';
    onDraft({
      ...pending,
      ...(isModeObserve && { mode: 'warn' }),
      chips: { ...pending.chips, ...chips, [ruleId]: chipOf(ruleId) === 'block' ? 'block' : lifted },
    });
  }

  return (
    <Group title="Rules in observe" note={`${READINESS_CRITERION} The record covers all projects.`}>
      {observing.length === 0 && <EmptyLine>No rule is in observe.</EmptyLine>}
      {tested.map(({ rule_id, title, state, reason }) => {
        const isStaged = !isModeObserve && chipOf(rule_id) !== 'observe';
        return (
          <Line key={rule_id} title={inertLine(title)} note={reason}>
            <Badge {...LOOKS[state]} />
            {state === 'ready' && (
              <button type="button" className="button" disabled={isStaged} onClick={() => switchOn(rule_id)}>
                {isStaged ? 'Staged' : 'Switch on'}
              </button>
            )}
            {state === 'unreviewed' && (
              <button type="button" className="button" onClick={() => showView('alerts')}>
                Review
              </button>
            )}
          </Line>
        );
      })}
      {untested > 0 && (
        <Line title={counted(untested, 'untested rule')} note="No would-be stop yet, so there is nothing to judge by.">
          <Badge {...LOOKS.untested} />
        </Line>
      )}
      {mode === 'observe' && tested[0]?.state === 'ready' && (
        <EmptyLine>
          Switching a rule on sets the mode to Warn. The others stay in observe, unless they are set to Warn or Block,
          or guard Ember itself or a whole session.
        </EmptyLine>
      )}
    </Group>
  );
}
