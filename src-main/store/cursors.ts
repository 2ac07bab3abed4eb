import type { KeyValues } from './key-values.ts';

export interface Cursor {
  /** In bytes, and always just after a newline. */
  offset: number;
  /** Tells the file from another that later takes its path. */
  identity: string;
}

/** How far each transcript has been read, by path. */
export type Cursors = KeyValues<Cursor>;

/** What `scan` remembers of a file, so that it need not read it again while it is unchanged. */
export interface ScannedFile {
  /** Its inode, size and time of change. */
  version: string;
  sessionIds: string[];
  skippedLines: number;
}
