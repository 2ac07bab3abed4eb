import type { ToolDefinition } from '../../../src-shared/events.ts';
import type { Place } from '../stakes/place.ts';
import { SessionFiles } from './session-files.ts';
import type { RunCommand } from './shell/scope.ts';
import type { EffectTables } from './tables.ts';
import type { ToolTables } from './tools/tables.ts';
import type { World } from '../stakes/world/world.ts';

export interface CallContext {
  place: Place;
  tables: EffectTables;
  /** The session's agent, for the tools that only it has. */
  agent?: string;
  /** What the session has written and which tools it has. Without them a call is read on its own. */
  files?: SessionFiles;
  world?: World;
  /** Filled with the programs that the call runs. */
  commands?: RunCommand[];
  tools?: { definitionOf(name: string): ToolDefinition | undefined };
  rulebook?: { tools: ToolTables };
}
