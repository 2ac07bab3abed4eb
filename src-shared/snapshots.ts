import * as z from 'zod';

/** `snapshots` in config.yaml. `snapshots: false` and `snapshots: off` are short for `{ enabled: false }`. */
export const snapshotSettingsSchema = z.preprocess(
  (value) => {
    const word = typeof value === 'string' || typeof value === 'boolean' ? String(value).toLowerCase() : '';
    return /^(?:on|off|true|false)$/.test(word) ? { enabled: word === 'on' || word === 'true' } : value;
  },
  z.strictObject({
    enabled: z.boolean().default(true),
    max_mb: z.int().positive().default(1024),
    days: z.int().positive().max(36_500).default(14),
  }),
);
export type SnapshotSettings = z.infer<typeof snapshotSettingsSchema>;

const entryFields = {
  /** Absolute, with no symbolic link among its folders. */
  path: z.string().min(1),
  /** It held changes that the session did not make. */
  foreign: z.boolean(),
  /** Where the content lay if not at `path`: `index`, or a stash's name. */
  source: z.string().optional(),
};
const mode = z.int().min(0).max(0o7777);

export const snapshotEntrySchema = z.discriminatedUnion('kind', [
  z.object({
    ...entryFields,
    kind: z.literal('file'),
    mode,
    size: z.int().min(0),
    sha256: z.string().regex(/^[0-9a-f]{64}$/),
  }),
  z.object({ ...entryFields, kind: z.literal('symlink'), target: z.string() }),
  z.object({ ...entryFields, kind: z.literal('folder'), mode }),
]);
export type SnapshotEntry = z.infer<typeof snapshotEntrySchema>;

const skippedSchema = z.object({
  /** A path, or words for a target that is not known. */
  path: z.string(),
  /** Completes "It was not saved because…", as in "it can be rebuilt". */
  reason: z.string(),
  /** Leaving it out loses nothing, so the snapshot is still whole. */
  harmless: z.boolean().optional(),
});
export type Skipped = z.infer<typeof skippedSchema>;

/** What is kept about one snapshot, beside the content of its files. */
export const manifestSchema = z.object({
  snapshot_id: z.string(),
  session_id: z.string(),
  /** The call that it was taken for. Null for what an undo overwrote. */
  event_id: z.string().nullable(),
  timestamp: z.iso.datetime(),
  /** One masked line that describes the call. */
  call: z.string(),
  entries: z.array(snapshotEntrySchema),
  skipped: z.array(skippedSchema),
});
export type Manifest = z.infer<typeof manifestSchema>;

export interface SnapshotRow extends Omit<Manifest, 'entries' | 'skipped'> {
  /** Files and symbolic links. */
  files: number;
  bytes: number;
  /** How many things were left out. */
  skipped: number;
  skipped_files: Skipped[];
  /** Nothing was left out whose loss matters. */
  whole: boolean;
  /** How many of the files held changes that the session did not make. */
  foreign_files: number;
  /** The deepest folder that holds them all. */
  folder: string;
}

/** What an undo does, or would do, to one path. */
export interface UndoRow extends Pick<SnapshotEntry, 'path' | 'kind' | 'foreign' | 'source'> {
  action: 'create' | 'overwrite' | 'unchanged' | 'refuse';
  /** Why it is refused. */
  problem?: string;
}

export interface UndoPreviewRow extends UndoRow {
  /** What the diff cannot show: a mode, a link's target, or the size of a binary or large file. */
  notes: string[];
  /** The hunks of a unified diff from what is there now to what was saved, with secrets masked. */
  diff: string;
}

export interface UndoResult {
  snapshot_id: string;
  rows: UndoRow[];
  /** The snapshot of what was overwritten, if anything was. */
  saved_as: string | null;
}

export const isRestorable = ({ action }: UndoRow): boolean => action === 'create' || action === 'overwrite';

/** Such as "3 files". Folders are counted only where there is nothing else. */
export function filesAmong(rows: UndoRow[]): string {
  const files = rows.filter(({ kind }) => kind !== 'folder').length;
  const count = files || rows.length;
  return `${count.toLocaleString('en')} ${files > 0 ? 'file' : 'folder'}${count === 1 ? '' : 's'}`;
}

export function byteSize(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${['B', 'KB', 'MB', 'GB'][power]}`;
}

const id = z.string().min(1);
/** An id may be cut short. `paths` are absolute, and a folder stands for all that was saved in it. */
const undoParams = z.strictObject({ snapshot_id: id, paths: z.array(id).optional() });

export const SNAPSHOT_PARAMS = {
  snapshots: z.strictObject({ session_id: id.optional(), limit: z.int().positive().optional() }),
  previewUndo: undoParams,
  undo: undoParams,
  /** Without a session, all of them. */
  forgetSnapshots: z.strictObject({ session_id: id.optional() }),
};

export interface SnapshotResults {
  /** Newest first. */
  snapshots: SnapshotRow[];
  previewUndo: { snapshot: SnapshotRow; rows: UndoPreviewRow[] };
  undo: UndoResult;
  forgetSnapshots: { snapshots: number };
}
