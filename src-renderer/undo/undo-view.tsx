import type { ReactNode } from 'react';
import { inertLine } from '../../src-shared/inert-text.ts';
import type { SnapshotRow } from '../../src-shared/snapshots.ts';
import { useQuery } from '../monitor/hooks.ts';
import { useNavigation } from '../shell/navigation.ts';
import { Pending, Placeholder } from '../ui/placeholder.tsx';
import { moveBetweenRows } from '../ui/row-keys.ts';
import { useNow } from '../ui/use-now.ts';
import { counted, projectName, timeAgo } from '../ui/wording.ts';
import { SnapshotDetail } from './snapshot-detail.tsx';
import './undo.css';

function NoSnapshots(): ReactNode {
  const navigation = useNavigation();
  const settings = useQuery('settings', {}).data?.snapshots;
  if (!settings) return null;
  if (!settings.enabled) {
    return (
      <Placeholder icon="undo" title="Snapshots are off">
        <p>Files that an agent deletes or overwrites cannot be brought back.</p>
        <button type="button" className="button" onClick={() => navigation.showView('settings')}>
          Open Settings
        </button>
      </Placeholder>
    );
  }
  return (
    <Placeholder icon="undo" title="Nothing to undo">
      <p>
        Just before an agent destroys work that git does not have, Ember copies the files. You can bring them back from
        here for {counted(settings.days, 'day')}.
      </p>
    </Placeholder>
  );
}

function SnapshotItem(props: { snapshot: SnapshotRow; current: boolean; now: number; onPick: () => void }): ReactNode {
  const { snapshot, current } = props;
  return (
    <button
      type="button"
      className="row"
      data-testid="snapshot"
      aria-current={current}
      tabIndex={current ? 0 : -1}
      onClick={props.onPick}
      onKeyDown={moveBetweenRows}
    >
      {snapshot.event_id === null ? (
        <strong>Overwritten by an undo</strong>
      ) : (
        <code className="truncate">{inertLine(snapshot.call)}</code>
      )}
      <span className="muted truncate">
        {timeAgo(snapshot.timestamp, props.now)} · {counted(snapshot.files, 'file')} · {projectName(snapshot.folder)}
      </span>
    </button>
  );
}

export function UndoView({ snapshotId, onPick }: { snapshotId?: string; onPick: (id: string) => void }): ReactNode {
  const query = useQuery('snapshots', {});
  const now = useNow();
  if (!query.data) return <Pending query={query} subject="snapshots" />;
  const currentId =
    query.data.find(({ snapshot_id }) => snapshot_id === snapshotId)?.snapshot_id ?? query.data[0]?.snapshot_id;
  if (!currentId) return <NoSnapshots />;
  return (
    <div className="split">
      <nav className="sidebar" aria-label="Snapshots, newest first">
        <ul>
          {query.data.map((snapshot) => (
            <li key={snapshot.snapshot_id}>
              <SnapshotItem
                snapshot={snapshot}
                current={snapshot.snapshot_id === currentId}
                now={now}
                onPick={() => onPick(snapshot.snapshot_id)}
              />
            </li>
          ))}
        </ul>
      </nav>
      <SnapshotDetail key={currentId} snapshotId={currentId} onPick={onPick} />
    </div>
  );
}
