import { z } from 'zod';
import type { StaticGraph } from './static-graph.ts';
import type { EventKind, TrustZone } from './events.ts';
import type { Severity } from './findings.ts';

export interface GraphNode {
  /** The event's id. */
  id: string;
  kind: EventKind;
  trust_zone: TrustZone;
  /** One short line of masked text. It may be an attacker's. */
  label: string;
  timestamp: string;
  actor: string | null;
  /** The worst finding on this event. */
  severity: Severity | null;
  stopped: boolean;
}

export interface GraphEdge {
  id: string;
  source: string;
  target: string;
  /** `data_flow` carries a value between events; `trust_crossing` carries one from one trust zone to another. */
  type: 'causal' | 'data_flow' | 'trust_crossing';
  /** The value that flowed. */
  label?: string;
}

/** Nodes are in log order. Findings and interventions mark their subject and are not nodes. */
export interface SessionGraph {
  session_id: string;
  nodes: GraphNode[];
  edges: GraphEdge[];
}

const ofSession = z.strictObject({ session_id: z.string().min(1) });

export const GRAPH_PARAMS = { graph: ofSession, staticGraph: ofSession };

export interface GraphResults {
  graph: SessionGraph;
  staticGraph: StaticGraph;
}
