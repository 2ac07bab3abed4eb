import { useState } from 'react';
import type { SessionRow } from '../../src-shared/sessions.ts';
import { type Query, useQuery } from '../monitor/hooks.ts';

const PAGE = 200;

export interface SessionPages {
  query: Query<SessionRow[]>;
  /** How many to list. The query may hold more. */
  limit: number;
  showMore: () => void;
}

/** Asked again at every change, so it loads a page, and the rest only when `wantedId` is not in that. */
export function useSessions(wantedId: string | undefined): SessionPages {
  const [limit, setLimit] = useState(PAGE);
  const [olderId, setOlderId] = useState<string>();
  const query = useQuery('sessions', wantedId && wantedId === olderId ? {} : { limit: limit + 1 });
  const { data = [] } = query;
  if (wantedId !== olderId && data.length > limit && !data.some(({ session_id }) => session_id === wantedId)) {
    setOlderId(wantedId);
  }
  return { query, limit, showMore: () => setLimit(limit + PAGE) };
}
