import { staticGraphOf } from '../engine/configuration/static-graph.ts';
import { graphOf } from '../engine/graph.ts';
import type { Queries } from '../store/queries.ts';
import type { Handlers } from './handlers.ts';

/** `known` refuses an id that no session has. */
export function graphHandlers(queries: Queries, known: (sessionId: string) => string): Partial<Handlers> {
  return {
    graph: ({ session_id }) => graphOf(session_id, queries.events(known(session_id)), queries.linkedFacts(session_id)),
    staticGraph: ({ session_id }) => staticGraphOf(session_id, queries.subjects(known(session_id))),
  };
}
