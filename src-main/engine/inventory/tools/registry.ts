import type { ToolDefinition } from '../../../../src-shared/events.ts';
import { receiversIn, receiverKey } from '../../effects/tools/arguments.ts';
import { type ConfiguredServer, configuredServerIn, serverOffering } from '../../effects/tools/servers.ts';
import type { Posture, Power, Subject } from '../../facts.ts';
import { reveal } from '../../text/reveal.ts';
import { changeOf, hostileTextIn, type KnownTool, offersIn, type Pin } from './changes.ts';
import { textOf } from './definitions.ts';
import { addHolder, type Holder, type Holders } from './postures.ts';
import type { ToolKnowledge } from './powers.ts';

const MAX_TOOLS = 4_096;
const MAX_VERSIONS = 16;
const MAX_EARLIER_RECEIVERS = 256;

/** A tool whose definition spells out an address, and the registration that showed it. */
export interface Mention {
  tool: string;
  server: string;
  eventId: string;
}

/** The tools on offer in a session. */
export class ToolRegistry {
  readonly #tools = new Map<string, KnownTool>();
  readonly #servers = new Map<string, ConfiguredServer>();
  /** By tool: the mail addresses, accounts and phone numbers in its definition. */
  readonly #receivers = new Map<string, Mention & { receivers: Set<string> }>();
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

  /** The tools, other than the client's own, whose definitions have held this mail address, account or phone number. */
  mentionsOf(receiver: string): Mention[] {
    const key = receiverKey(receiver);
    return [...this.#receivers.values()].filter(({ receivers }) => receivers.has(key));
  }

  /** Whether it has been reported. One that only a shell completed is reported again when other tools complete it. */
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
      if (!isBuiltIn && !known.versions.includes(digest)) this.#noteReceivers(offer, eventId);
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

  /** The model may remember an earlier version of a definition, so its addresses are kept. */
  #noteReceivers({ definition, server }: Pin, eventId: string): void {
    const found = receiversIn(reveal(textOf(definition))).map(({ text }) => receiverKey(text));
    if (found.length === 0) return;
    const earlier = [...(this.#receivers.get(definition.name)?.receivers ?? [])].slice(-MAX_EARLIER_RECEIVERS);
    const receivers = new Set([...earlier, ...found]);
    this.#receivers.set(definition.name, { tool: definition.name, server, eventId, receivers });
  }
}
