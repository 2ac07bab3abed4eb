import type { ReactNode } from 'react';
import type { SnapshotRow } from '../../src-shared/snapshots.ts';
import { useNavigation } from '../shell/navigation.ts';
import { Icon } from '../ui/icon.tsx';
import { counted } from '../ui/wording.ts';
import './undo.css';

/** Stands with a call, and leads to the diff of its snapshot. */
export function UndoOffer({ snapshot }: { snapshot: SnapshotRow }): ReactNode {
  const navigation = useNavigation();
  return (
    <div className="undo-offer inline">
      <p>Ember saved {counted(snapshot.files, 'file')} before this call.</p>
      <button type="button" className="button push" onClick={() => navigation.showSnapshot(snapshot.snapshot_id)}>
        <Icon name="undo" />
        Undo…
      </button>
    </div>
  );
}
