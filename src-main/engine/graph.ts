import type { EventBody, LoggedEvent } from '../../src-shared/events.ts';
import { SEVERITIES } from '../../src-shared/findings.ts';
import type { GraphEdge, GraphNode, SessionGraph } from '../../src-shared/graph.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import type { Facts } from './facts.ts';
import { type Flow, flowsOf } from './provenance/flows.ts';

/** The argument that says most about a call. */
function gistOf(input: unknown): string {
  if (typeof input !== 'object' || input === null) return typeof input === 'string' ? input : '';
  const named = new Map<string, unknown>(Object.entries(input));
  const telling = ['command', 'cmd', 'file_path', 'url', 'description'].map((name) => named.get(name));
  return [...telling, ...named.values()].find((value) => typeof value === 'string') ?? '';
}

function describe(body: EventBody): string {
  switch (body.kind) {
    case 'session_start':
      return `${body.agent} in ${body.cwd ?? 'an unknown folder'}`;
    case 'mcp_registration':
      if (body.launch) return `${body.server}: ${body.launch.command ?? body.launch.url}`;
      return `${body.server}: ${body.tools.length} tool${body.tools.length === 1 ? '' : 's'}`;
    case 'skill_load':
    case 'plugin_install':
      return body.name;
    case 'hook_registration':
      return `${body.trigger}: ${body.command}`;
    case 'tool_call':
      return `${body.tool} ${gistOf(body.input)}`;
    case 'classifier_decision':
      return body.flagged ? 'flagged' : 'not flagged';
    case 'finding':
      return `${body.severity}: ${body.summary}`;
    case 'intervention':
      return body.type === 'stop' ? body.notice : body.reason;
    case 'session_end':
      return body.reason;
    default:
      return body.text;
  }
}

/** One inert line that says what an event is. */
export const labelOf = (body: EventBody, limit = 90): string => inertLine(describe(body), limit);

function flowEdge({ source, value, hostile }: Flow, target: GraphNode, from: GraphNode): GraphEdge {
  const crosses = hostile || (from.trust_zone !== 'user_input' && from.trust_zone !== 'workspace_local');
  const type = crosses ? 'trust_crossing' : 'data_flow';
  return { id: `flow:${source}:${target.id}`, source, target: target.id, type, label: inertLine(value, 60) };
}

/** `facts` need only hold the calls that draw on an earlier event. */
export function graphOf(
  sessionId: string,
  events: Iterable<LoggedEvent>,
  facts: ReadonlyMap<string, Facts>,
): SessionGraph {
  const nodes = new Map<string, GraphNode>();
  const edges: GraphEdge[] = [];
  for (const event of events) {
    const { event_id: id, kind, trust_zone, timestamp, actor } = event;
    const parent = nodes.get(event.parent_event_id ?? '');
    if (event.kind === 'finding') {
      if (parent && SEVERITIES.indexOf(event.severity) >= SEVERITIES.indexOf(parent.severity ?? 'info')) {
        parent.severity = event.severity;
      }
    } else if (event.kind === 'intervention') {
      if (parent && event.type === 'stop') parent.stopped = true;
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
