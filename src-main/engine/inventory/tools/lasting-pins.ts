// A configured server is the same server in the next session, so its tools are compared across sessions. Each tool
// has its own pin, since a client may offer only those that it has loaded so far.
import { isConfigured } from '../../../../src-shared/events.ts';
import { configuredServerIn, serverOffering } from '../../effects/tools/servers.ts';
import type { ChangedTool, Subject } from '../../facts.ts';
import { changeOf, offersIn, type Pin } from './changes.ts';
import type { ToolKnowledge } from './powers.ts';
import type { ToolRegistry } from './registry.ts';

/** The tools of configured servers as earlier sessions had them. */
export interface ToolPins {
  get(name: string): Pin | undefined;
}

/** The tools that this event ties to a configured server, each with its pin's name. The tools or the server may come first. */
export function toolsToPinOf(subject: Subject, registry: ToolRegistry): [name: string, tool: Pin][] {
  const arriving = configuredServerIn(subject.body);
  const tools = arriving
    ? registry.offered().filter(({ definition }) => !registry.serverOf(definition.name))
    : offersIn(subject).filter(({ isBuiltIn }) => !isBuiltIn);
  return tools.flatMap((tool) => {
    const { name } = tool.definition;
    const server = arriving ? serverOffering(name, [arriving]) : registry.serverOf(name);
    return server ? [[`${server.id}:${name}`, tool]] : [];
  });
}

export function changedToolsOf(
  subject: Subject,
  registry: ToolRegistry,
  toolPins: ToolPins | undefined,
  rulebook: ToolKnowledge,
): ChangedTool[] {
  return toolsToPinOf(subject, registry).flatMap(([pinName, tool]) => {
    const { name } = tool.definition;
    // A second offer is compared with this session's first.
    if (!isConfigured(subject.body) && registry.get(name)) return [];
    const pin = toolPins?.get(pinName);
    const change = pin && changeOf(tool, { pin, versions: [] }, subject, rulebook);
    return change ? [{ name, change }] : [];
  });
}
