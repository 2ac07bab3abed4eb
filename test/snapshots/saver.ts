// Usage: node saver.ts DATA_DIR FILE…
// Saves one snapshot in a process of its own, as a hook does, and prints the outcome.
import { SnapshotStore } from '../../src-main/snapshots/store.ts';
import { snapshotSettingsSchema } from '../../src-shared/snapshots.ts';

const [dataDir, ...files] = process.argv.slice(2);
const store = new SnapshotStore(dataDir, () => snapshotSettingsSchema.parse({}));
const items = files.map((path) => ({ path, foreign: false }));
console.log(JSON.stringify(await store.save({ session_id: 's1', event_id: 'e1', call: 'rm', items })));
