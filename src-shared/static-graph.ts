import type { ConfigSource } from './events.ts';

/** Every text is masked, and may be an attacker's. */
export interface StaticNode {
  id: string;
  /** A `setting` leads the agent around the monitor. The client's own tools are under the server `client`. */
  kind: 'plugin' | 'server' | 'tool' | 'skill' | 'hook' | 'setting';
  label: string;
  /** The command, URL or value, on one line. */
  detail?: string;
  /** The latest event that shows it. */
  event_id: string;
  /** The node that contains it: a tool's server, or the plugin that brings it. */
  parent: string | null;
  /** Absent for what is in no settings file that Ember read. */
  scope?: ConfigSource['scope'];
  path?: string;
  /** Tools only. */
  capabilities?: string[];
  /** Skills only: the model was given its text. */
  activated?: boolean;
}

/** Tools that are dangerous together. */
export interface StaticCombination {
  name: string;
  /** Completes "Together they can …". */
  can: string;
  is_trifecta: boolean;
  /** It says no more than that the agent has a shell. */
  by_shell: boolean;
  /** The ids of the tools that make it. */
  tools: string[];
}

/** What a session could do, as against what it did. */
export interface StaticGraph {
  session_id: string;
  nodes: StaticNode[];
  combinations: StaticCombination[];
}
