import type { ToolDefinition } from '../../../../src-shared/events.ts';
import { type ConfiguredServer, configuredServerIn, serverOffering } from '../../effects/tools/servers.ts';
import type { Posture, Power, Subject } from '../../facts.ts';
import { changeOf, hostileTextIn, type KnownTool, offersIn, type Pin } from './changes.ts';
import { addHolder, type Holder, type Holders } from './postures.ts';
import type { ToolKnowledge } from './powers.ts';

const MAX_TOOLS = 4_096;
const MAX_VERSIONS = 16;

/** The tools on offer in a session. */
export class ToolRegistry {
  readonly #tools = new Map<string, KnownTool>();
  readonly #servers = new Map<string, ConfiguredServer>();
  readonly #holders = new Map<Power, Holder>();
  /** Combinations already reported, and whether only on account of a shell. */
  readonly #raised = new Map<string, boolean>();

  get holders(): Holders {
    return this.#holders;
  }

  get(name: string): KnownTool | undefined {
    return this.#tools.get(name);
  }

  definitionOf(name: string): ToolDefinition | undefined {
    return this.#tools.get(name)?.current;
  }

  offered(): Pin[] {
    return [...this.#tools.values()].flatMap(({ pin, current }) => (current ? [pin] : []));
  }

  /** The configured server that offers the tool. */
  serverOf(tool: string): ConfiguredServer | undefined {
    return serverOffering(tool, this.#servers.values());
  }

  /** A combination that only a shell completed is news once more, when tools made for it arrive. */
  hasRaised({ name, byShell }: Posture): boolean {
    return byShell ? this.#raised.has(name) : this.#raised.get(name) === false;
  }

  absorb(subject: Subject, rulebook: ToolKnowledge): void {
    const { profiles = [], postures = [] } = subject.facts.tools ?? {};
    for (const { name, isBuiltIn, powers } of profiles) addHolder(this.#holders, { tool: name, isBuiltIn }, powers);
    for (const { name, byShell } of postures) this.#raised.set(name, byShell);

    for (const { isBuiltIn, ...offer } of offersIn(subject)) {
      const { definition, digest } = offer;
      const earlier = this.#tools.get(definition.name);
      if (!earlier && this.#tools.size >= MAX_TOOLS) continue;
      const known = earlier ?? { pin: offer, pinnedAt: subject.id, versions: [] };
      const change = earlier && !isBuiltIn ? changeOf(offer, earlier, subject, rulebook) : undefined;
      const eventId = subject.id;
      if (!isBuiltIn && hostileTextIn(definition, subject).length > 0)
        known.suspicion = { reason: 'poisoned', eventId };
      else if (change?.escalates) known.suspicion = { reason: 'escalated', eventId };
      else if (change) known.suspicion ??= { reason: 'reworded', eventId };
      known.current = definition;
      if (!known.versions.includes(digest)) known.versions = [...known.versions.slice(1 - MAX_VERSIONS), digest];
      this.#tools.set(definition.name, known);
    }

    const server = configuredServerIn(subject.body);
    if (server && this.#servers.size < MAX_TOOLS) this.#servers.set(server.id, server);
    for (const { name, change } of subject.facts.changed_tools ?? []) {
      const known = this.#tools.get(name);
      if (known) known.suspicion ??= { reason: change.escalates ? 'escalated' : 'reworded', eventId: subject.id };
    }
  }
}
