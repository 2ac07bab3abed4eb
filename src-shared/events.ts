import type { Finding, Intervention } from './findings.ts';

export const TRUST_ZONES = [
  'user_input',
  'workspace_local',
  'sensitive_local',
  'external_local',
  'untrusted_tool_output',
  'ephemeral',
] as const;
export type TrustZone = (typeof TRUST_ZONES)[number];

export const EVENT_KINDS = [
  'session_start',
  'mcp_registration',
  'skill_load',
  'hook_registration',
  'plugin_install',
  'user_prompt',
  'model_text',
  'tool_call',
  'tool_result',
  'subagent_invocation',
  'inter_agent_message',
  'classifier_decision',
  'finding',
  'intervention',
  'session_end',
] as const;
export type EventKind = (typeof EVENT_KINDS)[number];

/** Who saw an event. `monitor` is Ember itself, for findings and interventions. */
export type Observer = 'proxy' | 'transcript' | 'hook' | 'inventory' | 'monitor';

export interface ToolDefinition {
  name: string;
  description: string;
  input_schema?: unknown;
  annotations?: Record<string, unknown>;
}

export interface ToolCall {
  kind: 'tool_call';
  call_id: string;
  tool: string;
  input: unknown;
  /** Why the arguments could not be read, when they could not. */
  unreadable?: string;
}

/** What put content in front of the model, when it was not the plain answer to a call. */
export type ResultChannel = 'fetched_page' | 'attached_file' | 'memory_file' | 'user_shell' | 'hook_output' | 'client';

export interface ToolResult {
  kind: 'tool_result';
  /** Null for content that the client added without a call. */
  call_id: string | null;
  text: string;
  is_error?: boolean;
  channel?: ResultChannel;
  /** The file that the content came from, where the client names one. */
  path?: string;
}

/** Everything an observer can report. Only text that the user typed is a `user_prompt`. */
export type ObservedBody =
  | { kind: 'session_start'; agent: string; cwd: string | null; model?: string; git_branch?: string }
  | { kind: 'mcp_registration'; server: string; tools: ToolDefinition[] }
  | { kind: 'skill_load'; name: string; text: string; path?: string }
  | { kind: 'hook_registration'; trigger: string; command: string; path?: string }
  | { kind: 'plugin_install'; name: string; components: string[]; path?: string }
  | { kind: 'user_prompt'; text: string }
  | { kind: 'model_text'; text: string }
  | ToolCall
  | ToolResult
  | { kind: 'subagent_invocation'; text: string }
  | { kind: 'inter_agent_message'; text: string; from?: string; to?: string }
  | { kind: 'classifier_decision'; call_id: string; flagged: boolean; reason?: string }
  | { kind: 'session_end'; reason: string };

export type EventBody = ObservedBody | ({ kind: 'finding' } & Finding) | ({ kind: 'intervention' } & Intervention);

export interface EventHeader {
  event_id: string;
  session_id: string;
  /** ISO 8601. */
  timestamp: string;
  parent_event_id: string | null;
  trust_zone: TrustZone;
  /** A SHA-256 prefix of the stored, masked content. */
  content_hash: string;
  /** The subagent that the event belongs to; null for the main agent. */
  actor: string | null;
}

/** A row of `trace`. */
export type LoggedEvent = EventHeader & EventBody & { observers: Observer[] };
