import type { GraphUpdate, SessionGraph } from '../../src-shared/graph.ts';
import { staticGraphOf } from '../engine/configuration/static-graph.ts';
import { changesBetween, eventsHolding, graphOf } from '../engine/graph.ts';
import type { Queries } from '../store/queries.ts';
import type { Handlers } from './handlers.ts';

/** Enough for a window and a browser tab. Whoever asks after a forgotten revision gets the whole graph. */
const KEPT_REVISIONS = 3;

/** `known` refuses an id that no session has. */
export function graphHandlers(queries: Queries, known: (sessionId: string) => string): Partial<Handlers> {
  const sent = new Map<string, SessionGraph>();
  const read = (sessionId: string, earlier?: SessionGraph): SessionGraph =>
    graphOf(sessionId, queries.events(sessionId), queries.linkedFacts(sessionId), earlier);

  function update(sessionId: string, after = ''): GraphUpdate {
    const kept = sent.get(after);
    const earlier = kept?.session_id === sessionId ? kept : undefined;
    const graph = read(sessionId, earlier);
    const revision = crypto.randomUUID();
    sent.delete(after);
    sent.set(revision, graph);
    for (const old of [...sent.keys()].slice(0, -KEPT_REVISIONS)) sent.delete(old);
    return { ...(earlier ? changesBetween(earlier, graph) : graph), revision, is_whole: !earlier };
  }

  return {
    graph: ({ session_id }) => read(known(session_id)),
    graphUpdate: ({ session_id, after }) => update(known(session_id), after),
    searchSession({ session_id, text }) {
      known(session_id);
      return { text, event_ids: text === '' ? [] : eventsHolding(text, queries.events(session_id)) };
    },
    staticGraph: ({ session_id }) => staticGraphOf(session_id, queries.subjects(known(session_id))),
  };
}
