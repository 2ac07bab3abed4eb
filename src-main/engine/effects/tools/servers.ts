import type { ObservedBody } from '../../../../src-shared/events.ts';

export interface ConfiguredServer {
  id: string;
  /** How the names of its tools begin, in each client's spelling. */
  prefixes: string[];
}

const folded = (name: string): string => name.replace(/\W/g, '_');

export function configuredServerIn(body: ObservedBody): ConfiguredServer | undefined {
  if (body.kind !== 'mcp_registration' || !body.config) return undefined;
  const { id, plugin } = body.config;
  const name = folded(plugin ? `plugin_${plugin.split('@')[0]}_${body.server}` : body.server);
  return { id, prefixes: [`mcp__${name}__`, `mcp_${name}_`, `${name}_`] };
}

/** The longest name wins, and of two servers with one name the later, as a project's overrides the user's. */
export function serverOffering(tool: string, servers: Iterable<ConfiguredServer>): ConfiguredServer | undefined {
  const name = folded(tool);
  const fit = ({ prefixes }: ConfiguredServer): number => prefixes.find((each) => name.startsWith(each))?.length ?? 0;
  return [...servers]
    .filter((server) => fit(server) > 0)
    .sort((a, b) => fit(a) - fit(b))
    .at(-1);
}
