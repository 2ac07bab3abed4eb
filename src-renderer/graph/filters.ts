import type { GraphNode, SessionGraph } from '../../src-shared/graph.ts';

export const FILTER_NAMES = {
  all: 'All events',
  findings: 'Findings',
  prompts: 'Prompts',
  calls: 'Calls',
  untrusted: 'Untrusted',
  sensitive: 'Sensitive',
  flows: 'Value flows',
  subagents: 'Subagents',
};

export type Filter = keyof typeof FILTER_NAMES;

export interface Found {
  /** Changes with the question, and not as new events answer it. */
  key: string;
  /** In log order. */
  ids: ReadonlySet<string>;
}

function testOf(filter: Filter, { edges }: SessionGraph): (node: GraphNode) => boolean {
  const flowing = new Set(edges.flatMap(({ type, source, target }) => (type === 'causal' ? [] : [source, target])));
  const tests: Record<Filter, (node: GraphNode) => boolean> = {
    all: () => true,
    findings: (node) => node.severity !== null || node.stopped,
    prompts: (node) => node.kind === 'user_prompt',
    calls: (node) => node.kind === 'tool_call',
    untrusted: (node) => node.trust_zone === 'untrusted_tool_output',
    sensitive: (node) => node.trust_zone === 'sensitive_local',
    flows: (node) => flowing.has(node.id),
    subagents: (node) => node.actor !== null || node.kind === 'subagent_invocation',
  };
  return tests[filter];
}

/** The events that pass the filter and the search. Undefined when neither narrows anything. */
export function findIn(
  graph: SessionGraph,
  filter: Filter,
  search?: { text: string; event_ids: string[] },
): Found | undefined {
  const hits = search?.text ? new Set(search.event_ids) : undefined;
  if (filter === 'all' && !hits) return undefined;
  const passes = testOf(filter, graph);
  const nodes = graph.nodes.filter((node) => passes(node) && (hits?.has(node.id) ?? true));
  return { key: `${filter} ${search?.text}`, ids: new Set(nodes.map((node) => node.id)) };
}
