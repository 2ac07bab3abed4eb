import type { ToolDefinition } from '../../../src-shared/events.ts';
import type { Subject } from '../facts.ts';
import type { Rulebook } from '../rules/rulebook.ts';

/** The tools on offer in a session. */
export class ToolRegistry {
  readonly #definitions = new Map<string, ToolDefinition>();

  definitionOf(name: string): ToolDefinition | undefined {
    return this.#definitions.get(name);
  }

  absorb({ body }: Subject, _rulebook: Rulebook): void {
    if (body.kind === 'mcp_registration') for (const tool of body.tools) this.#definitions.set(tool.name, tool);
  }
}
