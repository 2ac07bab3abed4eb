import type { ToolDefinition } from '../../../src-shared/events.ts';
import type { Subject } from '../facts.ts';
import type { Rulebook } from '../rules/rulebook.ts';
import { changeOf, hostileTextIn, offersIn } from './changes.ts';
import { addHolder, type Holder, type Holders, type Posture } from './postures.ts';
import { type ConfiguredServer, configuredServerIn, serverOffering } from './servers.ts';
import type { Power } from './tables.ts';

const MAX_TOOLS = 4_096;
const MAX_VERSIONS = 16;

/** A tool as it was first seen. Plain masked data, fit to be stored. */
export interface Pin {
  server: string;
  definition: ToolDefinition;
  digest: string;
  powers: Power[];
}

export interface KnownTool {
  pin: Pin;
  /** The registration that the pin came from. */
  pinnedAt?: string;
  /** Absent until this session offers the tool. */
  current?: ToolDefinition;
  /** The digests already judged. A subagent may be offered another version than its parent, turn by turn. */
  versions: string[];
  /** Why its calls weigh more, and the registration that showed it. */
  suspicion?: { reason: 'poisoned' | 'escalated' | 'reworded'; eventId: string };
}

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

  absorb(subject: Subject, rulebook: Rulebook): void {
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
