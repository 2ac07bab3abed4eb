import { type ReactNode, useState } from 'react';
import type { PreferenceResults } from '../../src-shared/preferences.ts';
import { Line } from '../rules/group.tsx';
import { counted } from '../ui/wording.ts';
import { useSave } from './use-save.ts';

const USUAL_DAYS = [7, 30, 90, 365];

export function RetentionLine({ days }: { days: number | null }): ReactNode {
  const { save, run, busy, error } = useSave();
  const [asked, setAsked] = useState<PreferenceResults['expiring'] & { retention_days: number }>();
  const dismiss = (): void => setAsked(undefined);

  function pick(retention_days: number | null): void {
    dismiss();
    if (retention_days === null || retention_days >= (days ?? Infinity)) return save({ retention_days });
    run(async (api) => setAsked({ retention_days, ...(await api.call('expiring', { retention_days })) }));
  }

  return (
    <>
      <Line
        title="Keep sessions"
        note="A session that has been idle for longer is deleted, with its alerts."
        error={error}
      >
        <select
          className="group-field"
          aria-label="Keep sessions"
          value={asked?.retention_days ?? days ?? ''}
          onChange={(event) => pick(event.target.value === '' ? null : Number(event.target.value))}
        >
          {[...new Set([...USUAL_DAYS, ...(days === null ? [] : [days])])]
            .toSorted((a, b) => a - b)
            .map((each) => (
              <option key={each} value={each}>
                For {counted(each, 'day')}
              </option>
            ))}
          <option value="">Forever</option>
        </select>
      </Line>
      {asked && (
        <div className="group-line settings-confirm">
          <p role="alert">
            {asked.sessions === 0
              ? 'No session is that old yet. Deleting cannot be undone.'
              : `This deletes ${counted(asked.sessions, 'session')} and ${counted(asked.alerts, 'alert')} now. It cannot be undone.`}
          </p>
          <div className="inline">
            <button type="button" className="button" onClick={dismiss}>
              Cancel
            </button>
            <button
              type="button"
              className="button"
              disabled={busy}
              onClick={() => save({ retention_days: asked.retention_days }, dismiss)}
            >
              {asked.sessions === 0 ? 'Confirm' : `Delete ${counted(asked.sessions, 'session')}`}
            </button>
          </div>
        </div>
      )}
    </>
  );
}
