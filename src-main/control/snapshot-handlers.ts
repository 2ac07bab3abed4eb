import { UserError } from '../../src-shared/errors.ts';
import type { Change } from '../../src-shared/monitor-api.ts';
import { previewUndo } from '../snapshots/preview.ts';
import { undo } from '../snapshots/restore.ts';
import { snapshotRowOf } from '../snapshots/rows.ts';
import type { SnapshotStore, StoredSnapshot } from '../snapshots/store.ts';
import type { Handlers } from './handlers.ts';

/** These need neither the log nor its lock, so they work with the monitor up, down or frozen. */
export function snapshotHandlers(
  store: SnapshotStore,
  onChange: (change: Change) => void = () => {},
): Partial<Handlers> {
  async function named(idPrefix: string): Promise<StoredSnapshot> {
    const [snapshot, ...others] = await store.find(idPrefix.toLowerCase());
    if (!snapshot) throw new UserError(`no snapshot has the id ${idPrefix}`);
    if (others.length > 0)
      throw new UserError(`${others.length + 1} snapshots have an id that begins with ${idPrefix}`);
    return snapshot;
  }
  return {
    async snapshots({ session_id = '', limit }) {
      const begunSo = (await store.list()).filter((snapshot) => snapshot.session_id.startsWith(session_id));
      const exact = begunSo.filter((snapshot) => snapshot.session_id === session_id);
      return (exact.length > 0 ? exact : begunSo).slice(0, limit).map(snapshotRowOf);
    },
    async previewUndo({ snapshot_id, paths }) {
      const snapshot = await named(snapshot_id);
      return { snapshot: snapshotRowOf(snapshot), rows: await previewUndo(snapshot, paths) };
    },
    async undo({ snapshot_id, paths }) {
      const result = await undo(store, await named(snapshot_id), paths);
      onChange({ type: 'snapshots' });
      return result;
    },
    async forgetSnapshots({ session_id }) {
      const snapshots = await store.forget(session_id);
      onChange({ type: 'snapshots' });
      return { snapshots };
    },
  };
}
