import { type ReactNode, useState } from 'react';
import { inertLine } from '../../src-shared/inert-text.ts';
import type { StaticNode } from '../../src-shared/static-graph.ts';
import { useQuery } from '../monitor/hooks.ts';
import { Badge } from '../ui/badge.tsx';
import { Outdated, Pending, Placeholder } from '../ui/placeholder.tsx';
import { Combination } from './combination.tsx';
import './static.css';

const KINDS: Record<StaticNode['kind'], string> = {
  setting: 'Setting',
  plugin: 'Plugin',
  server: 'Server',
  hook: 'Hook',
  skill: 'Skill',
  tool: 'Tool',
};
const ORDER = Object.keys(KINDS);

interface BranchProps {
  node: StaticNode;
  childrenOf: ReadonlyMap<string | null, StaticNode[]>;
  /** The tools of the selected combination. */
  lit: readonly string[];
  onPick: (node: StaticNode) => void;
}

function Branch({ node, ...tree }: BranchProps): ReactNode {
  const children = tree.childrenOf.get(node.id) ?? [];
  const tools = children.filter((child) => child.kind === 'tool');
  const others = children.filter((child) => child.kind !== 'tool');
  const isClient = node.id === 'server:client';
  return (
    <li className="branch">
      <button type="button" className="branch-node" onClick={() => tree.onPick(node)}>
        <span className="caption">{isClient ? 'Agent' : KINDS[node.kind]}</span>
        <strong className="truncate">{isClient ? 'Built-in tools' : inertLine(node.label)}</strong>
        {node.scope && <span className="muted">{node.scope}</span>}
        {node.activated && <Badge label="Used" tone="info" icon="check" />}
        {node.kind === 'setting' && <Badge label="Bypasses Ember" tone="danger" icon="alert" />}
        {node.detail && <code className="muted truncate">{inertLine(node.detail)}</code>}
      </button>
      {children.length > 0 && (
        <ul>
          {tools.length > 0 && (
            <li className="branch branch-tools">
              {tools.map((tool) => (
                <button
                  key={tool.id}
                  type="button"
                  className="tool-chip truncate"
                  data-lit={tree.lit.includes(tool.id)}
                  title={tool.capabilities?.join(', ').replaceAll('_', ' ')}
                  onClick={() => tree.onPick(tool)}
                >
                  {inertLine(tool.label.replace(/^mcp__.+?__/, ''), 60)}
                </button>
              ))}
            </li>
          )}
          {others.map((child) => (
            <Branch key={child.id} node={child} {...tree} />
          ))}
        </ul>
      )}
    </li>
  );
}

interface Props {
  sessionId: string;
  seesToolDefinitions: boolean;
  onPickEvent: (eventId: string) => void;
}

/** What the session could do: all that it was given, as a tree, and which tools are dangerous together. */
export function StaticView({ sessionId, seesToolDefinitions, onPickEvent }: Props): ReactNode {
  const query = useQuery('staticGraph', { session_id: sessionId });
  const [pickedName, setPickedName] = useState<string>();
  if (!query.data) return <Pending query={query} subject="the session’s tools" />;
  const { nodes } = query.data;
  if (nodes.length === 0) {
    return (
      <Placeholder icon="sliders" title="No tools seen">
        <p>Servers, tools, skills, hooks and plugins appear here once the agent is offered or uses one.</p>
      </Placeholder>
    );
  }

  const combinations = query.data.combinations.toSorted(
    (a, b) => Number(a.by_shell) - Number(b.by_shell) || Number(b.is_trifecta) - Number(a.is_trifecta),
  );
  const picked = combinations.find(({ name }) => name === pickedName) ?? combinations[0];
  const ids = new Set(nodes.map((node) => node.id));
  const childrenOf = Map.groupBy(
    nodes.toSorted((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind)),
    ({ parent }) => (parent !== null && ids.has(parent) ? parent : null),
  );
  return (
    <div className="static-view" data-testid="static-graph">
      <Outdated query={query} />
      <section className="stack">
        <h2 className="caption">Dangerous together</h2>
        {combinations.length === 0 && (
          <p className="muted">
            {seesToolDefinitions
              ? 'These tools complete no known dangerous combination.'
              : 'None was found, but Ember has not seen all of this session’s tools.'}
          </p>
        )}
        {combinations.map((combination) => (
          <Combination
            key={combination.name}
            combination={combination}
            tools={nodes.filter((node) => combination.tools.includes(node.id))}
            open={combination === picked}
            onOpen={() => setPickedName(combination.name)}
          />
        ))}
      </section>
      <section className="stack">
        <h2 className="caption">What the agent was given</h2>
        {!seesToolDefinitions && (
          <p className="muted">Only the proxy sees the whole tool list. These are the tools that were called.</p>
        )}
        <ul>
          {childrenOf.get(null)?.map((node) => (
            <Branch
              key={node.id}
              node={node}
              childrenOf={childrenOf}
              lit={picked?.tools ?? []}
              onPick={({ event_id }) => onPickEvent(event_id)}
            />
          ))}
        </ul>
      </section>
    </div>
  );
}
