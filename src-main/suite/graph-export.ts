import { randomUUID } from 'node:crypto';
import { closeSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../src-shared/errors.ts';
import type { LoggedEvent } from '../../src-shared/events.ts';
import type { SessionGraph } from '../../src-shared/graph.ts';
import { inertJson } from '../../src-shared/inert-text.ts';
import { type Facts, graphOf } from '../engine/index.ts';
import { OWNER_ONLY_FILE } from '../settings/data-dir.ts';
import type { Queries } from '../store/queries.ts';
import type { SessionRecord } from '../store/rows.ts';
import { graphFileOf } from './graph-files.ts';
import { GRAPH_FORMAT, GRAPH_VERSION } from './graph-format.ts';

const PAGE = 250;

const linesOf = (records: object[]): string => records.map((record) => `${inertJson(record)}\n`).join('');

function headerOf(session: SessionRecord): object {
  const { session_id, agent, cwd, model, forked_from, started_at, events, stops } = session;
  const { state, threat } = session.supervision;
  const { awaiting_transcript: _, ...coverage } = session.coverage;
  const about = { session_id, agent, cwd, model, forked_from, started_at, state, threat, events, stops, coverage };
  return { record: 'session', format: GRAPH_FORMAT, version: GRAPH_VERSION, ...about };
}

/** The prints of secrets stay behind: they mean nothing without this data folder's key. */
function lineOf(event: LoggedEvent, stored: Facts, queries: Queries): object {
  const { secrets: _secrets, masked: _masked, ...facts } = stored;
  const line = { record: 'event', ...event, ...(Object.keys(facts).length > 0 && { facts }) };
  const [finding] = event.kind === 'finding' ? queries.findings({ finding_id: event.finding_id }) : [];
  return finding
    ? { ...line, standing: { action: finding.action, triage: finding.triage, notice: finding.notice } }
    : line;
}

function* pagesOf(session: SessionRecord, queries: Queries): Generator<string> {
  const { session_id, chain_length } = session;
  yield linesOf([headerOf(session)]);
  let graph: SessionGraph | undefined;
  for (let after = 0; after < chain_length; after += PAGE) {
    const events = queries.eventsBetween(session_id, after, Math.min(chain_length, after + PAGE));
    const facts = new Map(events.map(({ event_id }) => [event_id, queries.factsOf(event_id)]));
    graph = graphOf(session_id, events, facts, graph);
    yield linesOf(events.map((event) => lineOf(event, facts.get(event.event_id) ?? {}, queries)));
  }
  yield linesOf(graph?.edges.map((edge) => ({ record: 'edge', ...edge })) ?? []);
}

/** Writes the session's graph, and returns its file. The file appears whole or not at all, and replaces a link instead of following it. */
export function exportGraph(dataDir: string, sessionId: string, queries: Queries): string {
  const session = queries.session(sessionId);
  if (!session) throw new UserError(`no session has the id ${sessionId}`);
  const file = graphFileOf(dataDir, sessionId);
  const draft = path.join(path.dirname(file), `.${randomUUID()}.tmp`);
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  try {
    using parts = new DisposableStack();
    const handle = parts.adopt(openSync(draft, 'wx', OWNER_ONLY_FILE), closeSync);
    for (const page of pagesOf(session, queries)) writeFileSync(handle, page);
    parts.dispose();
    // It may have been forgotten meanwhile.
    if (queries.session(sessionId)) renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
  return file;
}
