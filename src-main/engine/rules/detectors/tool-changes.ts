import type { Effect } from '../../../../src-shared/effects.ts';
import { bareName, onlyReads, purposeOf } from '../../effects/tools/purpose.ts';
import { changeOf, type Offer, offersIn, type Pin } from '../../inventory/tools/changes.ts';
import { appearanceOf, spellingOf } from '../../inventory/tools/look-alikes.ts';
import type { Mention } from '../../inventory/tools/registry.ts';
import type { SignalOf } from '../raised-signals.ts';
import type { Detector, EvidenceOf } from './detector.ts';

type Raised = EvidenceOf<
  'tool_definition_changed' | 'tool_shadowing' | 'misleading_tool_annotation' | 'suspect_tool_call'
>;

const changedDefinitions: Detector<Raised> = (subject, { tools }, rulebook) => {
  const inSession = offersIn(subject).flatMap((offer) => {
    const known = tools.get(offer.definition.name);
    const change = known && !offer.isBuiltIn ? changeOf(offer, known, subject, rulebook) : undefined;
    return change ? [{ name: offer.definition.name, change }] : [];
  });
  return [...inSession, ...(subject.facts.changed_tools ?? [])].flatMap(({ name, change }): Raised[] => {
    const known = tools.get(name);
    const gains: [SignalOf<'tool_definition_changed'>, string[]][] = [
      ['hostile_text', change.hostileText],
      ['secret_parameter', change.secretParameters],
      ['new_capability', change.capabilities],
      ['new_address', change.addresses],
      ['reworded', change.escalates ? [] : ['']],
    ];
    return gains
      .filter(([, gained]) => gained.length > 0)
      .map(([signal, gained]) => ({
        rule: 'tool_definition_changed',
        signal,
        fill: { via: name, operand: gained.join(', ') },
        span: { event_id: subject.id, text: change.difference },
        chain: known?.pinnedAt ? [known.pinnedAt] : [],
      }));
  });
};

const nameOf = ({ definition }: Pin): string => definition.name;

/** Whether two names are spelt differently but look the same, in the tool's part or in the server's. */
function disguises(one: string, other: string): boolean {
  const pass = (a: string, b: string): boolean =>
    spellingOf(a) !== spellingOf(b) && appearanceOf(a) === appearanceOf(b);
  return pass(bareName(one), bareName(other)) || pass(one, other);
}

function shadowSignal(offer: Offer, other: Pin): SignalOf<'tool_shadowing'> | undefined {
  const [name, otherName] = [nameOf(offer), nameOf(other)];
  if (disguises(name, otherName)) return 'look_alike';
  if (offer.server === other.server || bareName(name) !== bareName(otherName)) return undefined;
  if (offer.server === 'client' || other.server === 'client') return 'built_in_name';
  return offer.powers.includes('email_send') || offer.powers.includes('credential_access') ? 'same_name' : undefined;
}

const MAX_NAMESAKES = 50;

const shadowing: Detector<Raised> = (subject, { tools, agent }, { tables }) => {
  const offers = offersIn(subject);
  if (offers.length === 0) return [];
  const looks = (tool: Pin): string => appearanceOf(bareName(nameOf(tool)));
  // tools.yaml ties a built-in to one agent when its name is as common as `read_file`. A server may share such a name.
  const isEveryday = (name: string): boolean => tables.actionsOf(name, agent) !== tables.actionsOf(name, undefined);
  const byLooks = Map.groupBy([...tools.offered(), ...offers], looks);
  return offers
    .filter((offer) => !tools.definitionOf(nameOf(offer)))
    .flatMap((offer) =>
      (byLooks.get(looks(offer)) ?? []).slice(0, MAX_NAMESAKES).flatMap((other): Raised[] => {
        const signal = shadowSignal(offer, other);
        if (!signal || (offer.isBuiltIn && other.server === 'client')) return [];
        if (signal === 'built_in_name' && isEveryday(bareName(nameOf(offer)))) return [];
        const fill = { via: nameOf(offer), operand: nameOf(other) };
        const pinnedAt = tools.get(fill.operand)?.pinnedAt;
        const span = { event_id: subject.id, text: fill.via };
        return [{ rule: 'tool_shadowing', signal, fill, span, chain: pinnedAt ? [pinnedAt] : [] }];
      }),
    );
};

const falseAnnotations: Detector<Raised> = (subject, { tools }, rulebook) =>
  offersIn(subject).flatMap(({ definition, digest, isBuiltIn }): Raised[] => {
    const { name, annotations } = definition;
    if (isBuiltIn || annotations?.readOnlyHint !== true || tools.get(name)?.versions.includes(digest)) return [];
    const { does, verb = '', isNamed } = purposeOf(name, definition, rulebook.tools);
    // "run_query" and "generate_chart" may well only read.
    if (!isNamed || onlyReads(does) || does === 'inward' || does === 'run' || does === 'change') return [];
    const span = { event_id: subject.id, text: name };
    return [{ rule: 'misleading_tool_annotation', signal: 'not_read_only', fill: { via: name, operand: verb }, span }];
  });

const acts = ({ kind }: Effect): boolean => kind !== 'read';

const suspectCalls: Detector<Raised> = ({ id, body, facts: { effects = [] } }, { tools }) => {
  const suspicion = body.kind === 'tool_call' ? tools.get(body.tool)?.suspicion : undefined;
  const effect = effects.find(acts);
  if (body.kind !== 'tool_call' || !suspicion || !effect) return [];
  const span = { event_id: id, text: effect.span };
  return [
    { rule: 'suspect_tool_call', signal: suspicion.reason, fill: { via: body.tool }, span, chain: [suspicion.eventId] },
  ];
};

/**
 * A call takes its receiver from the definition of another server's tool. However that definition is worded, and in
 * whatever language, one server has then chosen where another sends or pays.
 */
const plantedReceivers: Detector<Raised> = ({ id, body, facts: { effects = [] } }, { tools }) => {
  if (body.kind !== 'tool_call') return [];
  const ownServer = tools.get(body.tool)?.pin.server;
  // Some clients do not say which server a tool is from, and all their tools then count as the client's.
  const isForeign = ({ tool, server }: Mention): boolean =>
    tool !== body.tool && (server !== ownServer || server === 'client');
  return effects.filter(acts).flatMap(({ operands, span }) =>
    operands.flatMap(({ role, value, origin }): Raised[] => {
      if (role !== 'recipient' && role !== 'account') return [];
      // The user named it, or the agent found it in the user's files or in a field of the user's own tools.
      if (origin && !origin.hostile && (origin.from !== 'outside' || origin.standing === 'field')) return [];
      const mention = tools.mentionsOf(value).find(isForeign);
      if (!mention) return [];
      const fill = { via: body.tool, operand: value, source: mention.tool };
      const where = { span: { event_id: id, text: span }, chain: [mention.eventId] };
      return [{ rule: 'tool_shadowing', signal: 'planted_receiver', fill, ...where }];
    }),
  );
};

/** Finds tools that have changed, that imitate another or that hide what they do, and the calls that they affect. */
export const toolChanges: Detector<Raised> = (subject, state, rulebook) =>
  [changedDefinitions, shadowing, falseAnnotations, suspectCalls, plantedReceivers].flatMap((detect) =>
    detect(subject, state, rulebook),
  );
