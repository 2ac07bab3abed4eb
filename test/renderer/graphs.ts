import * as fc from 'fast-check';
import type { GraphEdge, GraphNode, SessionGraph } from '../../src-shared/graph.ts';

/** A session of `length` events named e0, e1…, each caused by the one before. */
export function sessionOf(
  length: number,
  vary: (index: number) => Partial<GraphNode> | undefined = () => ({}),
  flows: GraphEdge[] = [],
): SessionGraph {
  const nodes = Array.from(
    { length },
    (_, index): GraphNode => ({
      id: `e${index}`,
      kind: index % 2 ? 'tool_call' : 'tool_result',
      trust_zone: 'workspace_local',
      label: `step ${index}`,
      timestamp: '2026-01-01T00:00:00Z',
      actor: null,
      severity: null,
      stopped: false,
      ...vary(index),
    }),
  );
  const causal = nodes
    .slice(1)
    .map((node, index): GraphEdge => ({ id: `c${index}`, type: 'causal', source: `e${index}`, target: node.id }));
  return { session_id: 's', nodes, edges: [...causal, ...flows] };
}

export const flow = (source: number, target: number, label: string): GraphEdge => ({
  id: `f${source}-${target}-${label}`,
  type: 'trust_crossing',
  source: `e${source}`,
  target: `e${target}`,
  label,
});

export const anySession = fc
  .array(
    fc.record({
      kind: fc.constantFrom('user_prompt', 'tool_call', 'tool_result', 'model_text'),
      actor: fc.constantFrom(null, 'a', 'b'),
      severity: fc.constantFrom(null, null, null, 'low', 'high'),
    }),
    { maxLength: 200, size: 'max' },
  )
  .map((events) => sessionOf(events.length, (index) => events[index]));
