// A configured server is the same server in the next session, so its tools are compared across sessions. Each tool
// has its own pin, since a client may offer only those that it has loaded so far.
import { isConfigured } from '../../../src-shared/events.ts';
import type { ExtractContext } from '../extract-context.ts';
import type { Subject } from '../facts.ts';
import { type Change, changeOf, offersIn } from './changes.ts';
import type { Pin, ToolRegistry } from './registry.ts';
import { configuredServerIn, serverOffering } from './servers.ts';

export interface ChangedTool {
  name: string;
  change: Change;
}

/** The tools that this event ties to a configured server, by the names of their pins. Either may come first. */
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

export function changedToolsOf(subject: Subject, { state, toolPins, rulebook }: ExtractContext): ChangedTool[] {
  return toolsToPinOf(subject, state.tools).flatMap(([pinName, tool]) => {
    const { name } = tool.definition;
    // A second offer is compared with this session's first.
    if (!isConfigured(subject.body) && state.tools.get(name)) return [];
    const pin = toolPins?.get(pinName);
    const change = pin && changeOf(tool, { pin, versions: [] }, subject, rulebook);
    return change ? [{ name, change }] : [];
  });
}
