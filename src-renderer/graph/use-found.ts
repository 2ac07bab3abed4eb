import { useEffect, useMemo, useState } from 'react';
import type { SessionGraph } from '../../src-shared/graph.ts';
import { type Query, useQuery } from '../monitor/hooks.ts';
import { type Filter, type Found, findIn } from './filters.ts';

/** A search reads the whole session, so it waits for a pause in the typing. */
const TYPING_MS = 150;

export function useFound(
  session_id: string,
  graph: SessionGraph | undefined,
  filter: Filter,
  typed: string,
): Query<Found> {
  const [text, setText] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => setText(typed.trim()), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const search = useQuery('searchSession', { session_id, text });
  const data = useMemo(() => graph && findIn(graph, filter, search.data), [graph, filter, search.data]);
  return { ...search, data };
}
