import type { ObservedBody, ToolDefinition } from '../../../../src-shared/events.ts';
import type { ToolFacts, ToolProfile } from '../../facts.ts';
import { digestOf } from './definitions.ts';
import { addHolder, postureOf, TRIFECTA } from './postures.ts';
import { powersOf, type ToolKnowledge } from './powers.ts';
import type { ToolRegistry } from './registry.ts';

const MAX_GIVEN = 100;

function profilesIn(
  body: ObservedBody,
  registry: ToolRegistry,
  rulebook: ToolKnowledge,
  agent?: string,
): ToolProfile[] {
  const profileOf = (tool: ToolDefinition, given?: string[]): ToolProfile => ({
    name: tool.name,
    powers: powersOf(tool, rulebook, given, agent),
    isBuiltIn: rulebook.tables.actionsOf(tool.name, agent) !== undefined,
  });
  if (body.kind === 'mcp_registration') {
    return body.tools.map((tool) => {
      const profile = profileOf(tool);
      return { ...profile, isBuiltIn: profile.isBuiltIn && body.server === 'client', digest: digestOf(tool) };
    });
  }
  // Transcripts and hooks show no definitions, so there a tool is learnt of when it is called.
  if (body.kind !== 'tool_call' || registry.definitionOf(body.tool)) return [];
  const given = typeof body.input === 'object' && body.input ? Object.keys(body.input).slice(0, MAX_GIVEN) : [];
  const profile = profileOf({ name: body.tool, description: '' }, given);
  const isNews = profile.powers.some((power) => !registry.holders.has(power));
  return isNews ? [profile] : [];
}

export function toolFactsOf(
  body: ObservedBody,
  registry: ToolRegistry,
  rulebook: ToolKnowledge,
  agent?: string,
): ToolFacts | undefined {
  const profiles = profilesIn(body, registry, rulebook, agent);
  if (profiles.length === 0) return undefined;
  const holders = new Map(registry.holders);
  for (const { name, isBuiltIn, powers } of profiles) addHolder(holders, { tool: name, isBuiltIn }, powers);
  const postures = [...rulebook.tools.combinations, TRIFECTA]
    .flatMap((combination) => postureOf(combination, holders) ?? [])
    .filter((posture) => !registry.hasRaised(posture))
    // Every agent has a shell and its built-in tools, so calling one is not worth a finding.
    .filter(({ byShell, isBuiltIn }) => body.kind === 'mcp_registration' || !(byShell || isBuiltIn));
  return { profiles, postures };
}
