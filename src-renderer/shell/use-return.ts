import { useEffect, useState } from 'react';
import { type AwaySummary, isUnwatched } from '../../src-shared/overview.ts';
import type { Connection } from '../monitor/connection.ts';
import { useConnection } from '../monitor/hooks.ts';

const NOTE_EVERY_MS = 30_000;
/** A glance at another window does not wipe the summary, and a quick restart is no news. */
const BRIEF_MS = 60_000;

export interface Return {
  /** When the window was last on screen before this. */
  since: string;
  /** When this absence began, as far as this page saw it. */
  leftAt: number;
  isFirstVisit: boolean;
  hasNews: boolean;
}

const isNews = ({ sessions, downtime }: AwaySummary): boolean =>
  sessions.total > 0 ||
  downtime.some((period) => isUnwatched(period) && Date.parse(period.to) - Date.parse(period.from) > BRIEF_MS);

async function readReturn(connection: Connection, leftAt: number): Promise<Return> {
  const quiet = { since: new Date().toISOString(), leftAt, isFirstVisit: false, hasNews: false };
  try {
    const { last_visit: since } = await connection.call('visit', {});
    if (since === null) return { ...quiet, isFirstVisit: true };
    return { ...quiet, since, hasNews: isNews(await connection.call('away', { since })) };
  } catch {
    // The shell says that the monitor does not answer.
    return quiet;
  }
}

/** The user's latest return to the window. It also keeps the monitor's record of when the window was last visible. */
export function useReturn(): Return | undefined {
  const connection = useConnection();
  const [latest, setLatest] = useState<Return>();
  useEffect(() => {
    let leftAt = 0;
    let isPresent = false;
    const note = (): void => {
      if (isPresent) connection.call('noteVisit', {}).catch(() => {});
    };
    async function onVisibility(): Promise<void> {
      if (document.hidden && isPresent) {
        note();
        leftAt = Date.now();
        isPresent = false;
        return;
      }
      if (Date.now() - leftAt > BRIEF_MS) setLatest(await readReturn(connection, leftAt));
      isPresent = !document.hidden;
      note();
    }
    const listening = new AbortController();
    document.addEventListener('visibilitychange', () => void onVisibility(), listening);
    window.addEventListener('pagehide', note, listening);
    const timer = setInterval(note, NOTE_EVERY_MS);
    void onVisibility();
    return () => {
      listening.abort();
      clearInterval(timer);
    };
  }, [connection]);
  return latest;
}
