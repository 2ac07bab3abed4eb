import type { LoggedEvent } from '../../src-shared/events.ts';
import type { GraphEdge, GraphNode, SessionGraph } from '../../src-shared/graph.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import { labelOf } from '../../src-shared/labels.ts';
import { SEVERITIES } from '../../src-shared/severity.ts';
import type { Facts } from './facts.ts';
import { type Flow, flowsOf } from './taint/flows.ts';

function flowEdge({ source, value, hostile }: Flow, target: GraphNode, from: GraphNode): GraphEdge {
  const crosses = hostile || (from.trust_zone !== 'user_input' && from.trust_zone !== 'workspace_local');
  const type = crosses ? 'trust_crossing' : 'data_flow';
  return { id: `flow:${source}:${target.id}`, source, target: target.id, type, label: inertLine(value, 60) };
}

/** `facts` need only hold the calls that draw on an earlier event. With an `earlier` graph, `events` continue it. */
export function graphOf(
  sessionId: string,
  events: Iterable<LoggedEvent>,
  facts: ReadonlyMap<string, Facts>,
  earlier?: SessionGraph,
): SessionGraph {
  const nodes = new Map<string, GraphNode>(earlier?.nodes.map((node) => [node.id, node]));
  const edges: GraphEdge[] = [...(earlier?.edges ?? [])];
  for (const event of events) {
    const { event_id: id, kind, trust_zone, timestamp, actor } = event;
    const parent = nodes.get(event.parent_event_id ?? '');
    if (event.kind === 'finding') {
      if (parent && SEVERITIES.indexOf(event.severity) >= SEVERITIES.indexOf(parent.severity ?? 'info')) {
        nodes.set(parent.id, { ...parent, severity: event.severity });
      }
    } else if (event.kind === 'intervention') {
      if (parent && event.type === 'stop') nodes.set(parent.id, { ...parent, stopped: true });
    } else {
      const node = { id, kind, trust_zone, label: labelOf(event), timestamp, actor, severity: null, stopped: false };
      nodes.set(id, node);
      for (const flow of flowsOf(facts.get(id) ?? {})) {
        const from = nodes.get(flow.source);
        if (from) edges.push(flowEdge(flow, node, from));
      }
      if (parent) edges.push({ id: `causal:${id}`, source: parent.id, target: id, type: 'causal' });
    }
  }
  return { session_id: sessionId, nodes: [...nodes.values()], edges };
}

/** What `next` adds to an earlier graph of the same session, or changes in it. */
export function changesBetween(earlier: SessionGraph, next: SessionGraph): SessionGraph {
  const nodes = next.nodes.filter(({ trust_zone, severity, stopped }, index) => {
    const was = earlier.nodes[index];
    return was?.trust_zone !== trust_zone || was.severity !== severity || was.stopped !== stopped;
  });
  const edges = next.edges.filter(({ type }, index) => earlier.edges[index]?.type !== type);
  return { session_id: next.session_id, nodes, edges };
}

const CONTENT_FIELDS = ['text', 'tool', 'input', 'path', 'name', 'server', 'tools', 'launch', 'trigger', 'command'];

function holds(value: unknown, lowered: string): boolean {
  if (typeof value === 'string') return value.toLowerCase().includes(lowered);
  return typeof value === 'object' && value !== null && Object.values(value).some((part) => holds(part, lowered));
}

/** Searches whole contents, of which a node's label is only the start. */
export function eventsHolding(text: string, events: LoggedEvent[]): string[] {
  const lowered = text.toLowerCase();
  return events
    .filter((event) => CONTENT_FIELDS.some((field) => holds(Reflect.get(event, field), lowered)))
    .map((event) => event.event_id);
}
