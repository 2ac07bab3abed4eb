import { type ReactNode, useState } from 'react';
import type { Preferences } from '../../src-shared/preferences.ts';
import { Line } from '../rules/group.tsx';
import { Switch } from '../rules/switch.tsx';
import { useNow } from '../ui/use-now.ts';
import { dateAndTime } from '../ui/wording.ts';
import { useSave } from './use-save.ts';

type Props = Pick<Preferences, 'notifications'>;

const NIGHT = { from: '22:00', to: '08:00' };
const MUTES = [
  { label: '1 hour', hours: 1 },
  { label: '1 day', hours: 24 },
  { label: '1 week', hours: 7 * 24 },
];

const hoursFromNow = (hours: number): string => new Date(Date.now() + hours * 3_600_000).toISOString();

export function MuteLine({ notifications }: Props): ReactNode {
  const { save, error } = useSave();
  const now = useNow();
  const { muted_until, ...rest } = notifications;
  if (muted_until && Date.parse(muted_until) > now) {
    return (
      <Line title="Muted" note={`Until ${dateAndTime(muted_until)}. Muting allows nothing.`} error={error}>
        <button type="button" className="button" onClick={() => save({ notifications: rest })}>
          Unmute
        </button>
      </Line>
    );
  }
  return (
    <Line title="Mute" note="Silences notifications. Muting allows nothing." error={error}>
      {MUTES.map(({ label, hours }) => (
        <button
          key={label}
          type="button"
          className="button"
          aria-label={`Mute for ${label}`}
          onClick={() => save({ notifications: { ...rest, muted_until: hoursFromNow(hours) } })}
        >
          {label}
        </button>
      ))}
    </Line>
  );
}

export function QuietHoursLine({ notifications }: Props): ReactNode {
  const { save, error } = useSave();
  const { quiet_hours, ...rest } = notifications;
  const [typed, setTyped] = useState<typeof NIGHT>();
  const hours = typed ?? quiet_hours;
  const timeField = (end: 'from' | 'to', shown: typeof NIGHT): ReactNode => (
    <input
      type="time"
      required
      className="group-field"
      aria-label={`Quiet ${end}`}
      value={shown[end]}
      onChange={(event) => setTyped({ ...shown, [end]: event.target.value })}
    />
  );
  const saveHours = (next?: typeof NIGHT): void =>
    save({ notifications: { ...rest, ...(next && { quiet_hours: next }) } }, () => setTyped(undefined));
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        saveHours(hours);
      }}
    >
      <Line title="Quiet hours" note="Every day, in local time." error={error}>
        {hours && (
          <>
            {timeField('from', hours)} to {timeField('to', hours)}
          </>
        )}
        {typed && (
          <button type="submit" className="button">
            Save
          </button>
        )}
        <Switch label="Quiet hours" on={hours !== undefined} onFlip={(on) => saveHours(on ? NIGHT : undefined)} />
      </Line>
    </form>
  );
}
