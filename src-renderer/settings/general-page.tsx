import { type ReactNode, useState } from 'react';
import { type Disclosure, MAX_HOLD_SECONDS } from '../../src-shared/config.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import type { EditableSettings } from '../../src-shared/preferences.ts';
import { byteSize, type SnapshotSettings } from '../../src-shared/snapshots.ts';
import { hintOf } from '../rules/choices.ts';
import { Group, Line } from '../rules/group.tsx';
import { type Segment, Segmented } from '../rules/segmented.tsx';
import { Switch } from '../rules/switch.tsx';
import { counted } from '../ui/wording.ts';
import { MuteLine, QuietHoursLine } from './notification-lines.tsx';
import { RetentionLine } from './retention-line.tsx';
import { useSave } from './use-save.ts';

const DISCLOSURE_SEGMENTS: Segment<Disclosure>[] = [
  { value: 'explain', label: 'Explain', hint: 'It hears which tool was stopped, and for what kind of risk.' },
  { value: 'generic', label: 'Generic', hint: 'It hears only that a call was stopped.' },
  { value: 'decoy', label: 'Decoy', hint: 'It gets an ordinary-looking error. The log has the truth.' },
];

function HoldLine({ seconds }: { seconds: number }): ReactNode {
  const { save, error } = useSave();
  const [typed, setTyped] = useState<string>();
  const hold_seconds = Number(typed ?? seconds);
  const isValid = hold_seconds > 0 && hold_seconds <= MAX_HOLD_SECONDS;
  const fault = `Give 1 to ${MAX_HOLD_SECONDS} seconds: agents give up on a reply that takes longer.`;
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (isValid) save({ hold_seconds }, () => setTyped(undefined));
      }}
    >
      <Line title="Wait for your answer" note="A held call is denied after this long." error={isValid ? error : fault}>
        <input
          className="group-field settings-number"
          inputMode="numeric"
          aria-label="Seconds to wait for your answer"
          aria-invalid={!isValid}
          value={typed ?? seconds}
          onChange={(event) => setTyped(event.target.value)}
        />
        seconds
        {typed !== undefined && (
          <button type="submit" className="button" disabled={!isValid}>
            Save
          </button>
        )}
      </Line>
    </form>
  );
}

function DisclosureLine({ value }: { value: Disclosure }): ReactNode {
  const { save, error } = useSave();
  return (
    <Line title="What the agent is told" note={hintOf(DISCLOSURE_SEGMENTS, value)} error={error}>
      <Segmented
        label="What the agent is told"
        segments={DISCLOSURE_SEGMENTS}
        value={value}
        onPick={(disclosure) => save({ disclosure })}
      />
    </Line>
  );
}

function LoginLine({ on }: { on: boolean }): ReactNode {
  const { save, error } = useSave();
  const note = window.ember
    ? 'Ember waits in the tray, so that no session goes unwatched.'
    : 'A browser page cannot set this up. It takes effect when the desktop app next runs.';
  return (
    <Line title="Start at login" note={note} error={error}>
      <Switch label="Start at login" on={on} onFlip={(start_at_login) => save({ start_at_login })} />
    </Line>
  );
}

function SnapshotsLine({ enabled, max_mb, days }: SnapshotSettings): ReactNode {
  const { save, error } = useSave();
  const title = 'Save files before an agent destroys them';
  const note = `For Undo. Copies include secrets, and are kept for ${counted(days, 'day')}, up to ${byteSize(max_mb * 1024 * 1024)}.`;
  return (
    <Line title={title} note={note} error={error}>
      <Switch label={title} on={enabled} onFlip={(snapshots) => save({ snapshots })} />
    </Line>
  );
}

export function GeneralPage(settings: EditableSettings): ReactNode {
  return (
    <>
      <Group title="This computer">
        <LoginLine on={settings.start_at_login} />
        <RetentionLine days={settings.retention_days} />
        <SnapshotsLine {...settings.snapshots} />
      </Group>
      <Group title="Notifications">
        <MuteLine notifications={settings.notifications} />
        <QuietHoursLine notifications={settings.notifications} />
      </Group>
      <Group title="Holds and stops">
        <HoldLine seconds={settings.hold_seconds} />
        <DisclosureLine value={settings.disclosure} />
      </Group>
      <p className="group-note settings-file">
        Saved in <code>{inertLine(settings.file, 400)}</code>, which you can also edit.
      </p>
    </>
  );
}
