import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { undo } from '../../src-main/snapshots/restore.ts';
import { SnapshotStore } from '../../src-main/snapshots/store.ts';
import { snapshotSettingsSchema } from '../../src-shared/snapshots.ts';
import { tempDir } from '../support/temp.ts';

/** Everything below a folder, without following links. */
export const pathsIn = (folder): string[] =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    return entry.isDirectory() ? [file, ...pathsIn(file)] : [file];
  });

/** The mode and content of everything below a folder. */
export function treeOf(folder) {
  const describe = (file) => {
    const stats = lstatSync(file);
    if (stats.isSymbolicLink()) return `link to ${readlinkSync(file)}`;
    return `${stats.mode.toString(8)} ${stats.isFile() ? readFileSync(file, 'hex') : ''}`;
  };
  return Object.fromEntries(pathsIn(folder).map((file) => [path.relative(folder, file), describe(file)]));
}

/** A project folder and a snapshot store, in a throwaway home. */
export function scratchProject({ home = tempDir(), ...settings } = {}) {
  const project = path.join(home, 'project');
  const dataDir = path.join(home, '.ember/agent-monitor');
  mkdirSync(project, { recursive: true });
  const store = new SnapshotStore(dataDir, () => snapshotSettingsSchema.parse(settings));
  const at = (name) => path.resolve(project, name);
  const stored = async (id) => (await store.find(id))[0];
  return {
    home,
    project,
    dataDir,
    store,
    at,
    stored,
    read: (name) => readFileSync(at(name), 'utf8'),
    write: (name, content, mode = 0o644) => {
      mkdirSync(path.dirname(at(name)), { recursive: true });
      writeFileSync(at(name), content);
      chmodSync(at(name), mode);
    },
    /** Saves the named paths, or else the whole project. */
    save: (names = pathsIn(project), request = {}) =>
      store.save({
        session_id: 's1',
        event_id: 'e1',
        call: 'git clean -fdx',
        items: names.map((name) => (typeof name === 'string' ? { path: at(name), foreign: true } : name)),
        ...request,
      }),
    undo: async (id, names?) => undo(store, await stored(id), names?.map(at)),
  };
}
