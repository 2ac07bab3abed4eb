import type { Change, Method, Params } from './monitor-api.ts';

/** A call's answer as it crosses a process boundary. `error` is one line that names the cause. */
export type Reply = { result: unknown } | { error: string };

/** `window.ember`: all that the desktop window can reach outside its sandbox. A browser page has none. */
export interface DesktopBridge {
  invoke<M extends Method>(method: M, params: Params<M>): Promise<Reply>;
  /** Returns the function that unsubscribes. */
  onChange(listener: (change: Change) => void): () => void;
  /** Fires when the user picks an alert in a notification or the tray. Returns the function that unsubscribes. */
  onOpenFinding(listener: (findingId: string) => void): () => void;
  /** Fires when the user clicks a notification that offers an undo. Returns the function that unsubscribes. */
  onOpenSnapshot(listener: (snapshotId: string) => void): () => void;
}
