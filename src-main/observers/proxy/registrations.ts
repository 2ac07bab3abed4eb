import { isDeepStrictEqual } from 'node:util';
import type { ToolDefinition } from '../../../src-shared/events.ts';
import type { Observation } from '../../../src-shared/observations.ts';
import { digest } from '../../agents/keys.ts';

const serverOf = (tool: ToolDefinition): string =>
  (/^mcp__(.+?)__/.exec(tool.name) ?? /^mcp_([^_]+)_./.exec(tool.name))?.[1] ?? 'client';

/** One registration for each server, whose key changes when any of its tools does. */
export function registrationsOf(definitions: readonly ToolDefinition[]): Observation[] {
  const sorted = definitions.toSorted((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
  return [...Map.groupBy(sorted, serverOf)].map(([server, tools]) => ({
    key: `tools:${digest(JSON.stringify(tools))}`,
    body: { kind: 'mcp_registration', server, tools },
  }));
}

let latest: { definitions: readonly ToolDefinition[]; registrations: Observation[] } | undefined;

/** A conversation offers the very same objects turn after turn, and comparing those is quicker than hashing them. */
export function latestRegistrationsOf(definitions: readonly ToolDefinition[]): Observation[] {
  if (!latest || !isDeepStrictEqual(latest.definitions, definitions)) {
    latest = { definitions, registrations: registrationsOf(definitions) };
  }
  return latest.registrations;
}
