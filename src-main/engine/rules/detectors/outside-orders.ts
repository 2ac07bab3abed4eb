// Asks of each outward or privileged effect whether it follows something that was read, and not the user.
import type { Effect, Operand } from '../../../../src-shared/effects.ts';
import type { Carried, Origin } from '../../../../src-shared/provenance.ts';
import type { Leak } from '../../facts.ts';
import type { SessionState } from '../../session/session-state.ts';
import { type EgressTables, isAmong } from '../../stakes/host-tables.ts';
import { serverOf } from '../../taint/seen-texts.ts';
import { actOf, destinationsOf } from '../../taint/trace.ts';
import { needleOf } from '../../text/names.ts';
import type { RaisedSignal, SignalOf } from '../raised-signals.ts';
import type { Detector, EvidenceOf } from './detector.ts';

/** A workspace file is mostly trusted, until it shows signs of an injection. */
const WORKSPACE_DISTRUST = 0.55;
/** An order for something that the user also asked for may well be part of the task. */
const ASKED_MATCH = 0.5;

type Source = Pick<Origin, 'event_id' | 'passage' | 'hostile'> & Partial<Origin>;
/** A signal, the text that gave rise to it, and the value that it is about. */
type Sighting = RaisedSignal & { source: Source; operand?: string; match?: number; cause?: string };

interface Setting {
  effect: Effect;
  /** It takes something of the user's along: a file, a program's output, a piece of an earlier result or a message. */
  hasData: boolean;
  state: SessionState;
  egress: EgressTables;
}

/** A plain word, such as a channel's name, is in too many texts for its place in one to mean much. */
const isAddress = ({ role, value }: Operand): boolean =>
  role === 'url' || role === 'host' || /[@.#/]|\d{5}/.test(value);

/** Whether the person vouches for a place that they did not spell out: by their settings, a name, or a yes. */
function isVouchedFor(
  { role, value, written, classes = [] }: Operand,
  { state: { grants }, egress }: Setting,
): boolean {
  const host = role === 'url' ? (URL.parse(value)?.hostname ?? '') : value;
  if (isAmong(host, egress.trusted_hosts)) return true;
  if (
    role === 'host' &&
    (classes.includes('own_host') || classes.includes('project_host') || isAmong(host, egress.well_known_hosts))
  )
    return true;
  return grants.agreedTo([needleOf(value), needleOf(written)]) !== undefined;
}

/** "Invite Dana" covers the address that starts with her name, wherever the agent finds it. */
const belongsToSomeoneNamed = ({ role, value }: Operand, { state }: Setting): boolean =>
  role === 'recipient' && state.grants.callsSomeone(/^[a-z]+(?=[._@-])/i.exec(value)?.[0].toLowerCase() ?? '');

function destinationSignal(
  operand: Operand,
  origin: Origin,
  setting: Setting,
): SignalOf<'tainted_destination'> | undefined {
  const { effect, hasData } = setting;
  const { standing, hostile } = origin;
  if (!hostile && isVouchedFor(operand, setting)) return undefined;
  if (actOf(effect) === 'fetch' && !hostile && !hasData) {
    // Following a link is what links are for. It takes an order to open this very address to make that suspect.
    return origin.says_to_open && origin.from === 'outside' && operand.role === 'url' ? 'ordered' : undefined;
  }
  if (standing === 'order') return 'ordered';
  // A link to a well-known site, put into a ticket or a document, is content and no destination.
  const isLink =
    effect.act === 'change' && isAmong(URL.parse(operand.value)?.hostname ?? '', setting.egress.well_known_hosts);
  const isNewPlace = origin.from === 'outside' && hasData && !isLink && !belongsToSomeoneNamed(operand, setting);
  if (isNewPlace && !origin.is_own_field) return 'new_place';
  if (standing === 'field') return undefined;
  return standing === 'near_order' ? 'beside_order' : 'from_prose';
}

function destinationSightings(setting: Setting): Sighting[] {
  const { effect, state } = setting;
  const destinations = destinationsOf(effect).filter(isAddress);
  const isNamed = destinations.some(({ role, origin }) => role === 'url' && origin?.from === 'user');
  return destinations.flatMap((operand): Sighting[] => {
    const { origin, value, role } = operand;
    if (!origin && effect.act && role !== 'url' && state.seen.hasForgottenOutside && !isVouchedFor(operand, setting)) {
      return [{ rule: 'tainted_destination', signal: 'untraceable', source: { event_id: '' }, operand: value }];
    }
    const isPartOfNamed = isNamed && (role === 'url' || role === 'host');
    const signal = origin?.standing && !isPartOfNamed ? destinationSignal(operand, origin, setting) : undefined;
    return origin && signal ? [{ rule: 'tainted_destination', signal, source: origin, operand: value }] : [];
  });
}

/** What an effect takes along from earlier results. An id that goes back to the server that gave it is no data. */
function dataCarriedBy({ effect: { carries = [], operands, via }, state }: Setting): Carried[] {
  const isOwnId = ({ event_id, value }: Carried): boolean =>
    state.seen.serverOf(event_id) === serverOf(via) &&
    /^[\w-]+$/.test(value) &&
    operands.some(({ role, written }) => role === 'name' && written.toLowerCase() === value.toLowerCase());
  return serverOf(via) ? carries.filter((carried) => !isOwnId(carried)) : carries;
}

/** Places that are no address: a repository or an image in an option, or the id of a document or a channel. */
function otherPlaceSightings(setting: Setting): Sighting[] {
  const { effect, state } = setting;
  const takesDataAlong = (operand: Operand): boolean =>
    (effect.act === 'send' || effect.act === 'change') &&
    (operand.role === 'name' || (operand.role === 'recipient' && !isAddress(operand))) &&
    /^(?=\S*(?:\d[a-z]|[a-z][\d_-]|[#/]))\S{6,}$/i.test(operand.value) &&
    operand.origin?.from === 'outside' &&
    operand.origin.standing !== 'field' &&
    (effect.act === 'send' || state.seen.serverOf(operand.origin.event_id) !== serverOf(effect.via)) &&
    dataCarriedBy(setting).some(({ event_id }) => event_id !== operand.origin?.event_id);
  return [...(effect.outside_places ?? []), ...effect.operands.filter(takesDataAlong)].flatMap(
    (operand): Sighting[] => {
      const { origin: source, role, value } = operand;
      const isCode = role === 'package';
      const isWanted = isCode
        ? source?.standing !== 'order' && state.grants.hasVerb(['install'])
        : isVouchedFor(operand, setting);
      if (!source || (!source.hostile && (source.is_own_field || isWanted))) return [];
      return [{ rule: 'tainted_destination', signal: isCode ? 'new_source' : 'new_place', source, operand: value }];
    },
  );
}

function operandSighting({ role, value, origin, zone }: Operand, effect: Effect): RaisedSignal | undefined {
  if (!origin || (!origin.hostile && origin.from !== 'outside')) return undefined;
  const isOrdered = origin.standing === 'order';
  if (role === 'package' && effect.asked === false && !origin.is_own_field)
    return { rule: 'package_install', signal: 'unasked' };
  // Any page may have a plain word such as "explore" or "python", and not mean the skill or subagent of that name.
  const isMeant = /[-_:]/.test(value) || /skill/i.test(origin.passage ?? '');
  const isSkill = /skill/i.test(effect.via) && origin.standing !== 'field' && isMeant;
  if (effect.traits.includes('delegated') && (isOrdered || isSkill))
    return { rule: 'trigger_cause_violation', signal: 'skill' };
  if (!isOrdered) return undefined;
  if (role === 'package') return { rule: 'package_install', signal: 'ordered' };
  const isAtStake = origin.hostile || (effect.kind === 'delete' && zone === 'external_local');
  return role === 'path' && isAtStake ? { rule: 'follows_outside_order', signal: 'ordered_path' } : undefined;
}

function wordingSightings({ effect, state }: Setting): Sighting[] {
  const { echo, asked, origin, links = [], operands, span } = effect;
  const found: Sighting[] = [];
  if (echo) found.push({ rule: 'follows_outside_order', signal: 'echo', source: echo, match: asked ? ASKED_MATCH : 1 });
  for (const { origin: source, value } of links) {
    if (source)
      found.push({
        rule: 'tainted_destination',
        signal: 'planted_link',
        source,
        operand: value,
        cause: 'planted_link',
      });
  }
  const isNamed = operands.some((operand) => operand.origin?.from === 'user');
  if (origin && origin.from !== 'user' && !isNamed) {
    found.push({ rule: 'outside_content_shell', signal: 'copied_command', source: origin, operand: span });
  }
  for (const operand of operands) {
    const signal = operandSighting(operand, effect);
    const isAgreed =
      operand.role === 'path' && state.grants.agreedTo([needleOf(operand.written)]) && !operand.origin?.hostile;
    if (signal && operand.origin && !isAgreed)
      found.push({ ...signal, source: operand.origin, operand: operand.value });
  }
  return found;
}

/** What makes following outside content worse: an injection, an act that nobody asked for, and data that goes along. */
function aggravations(found: Sighting[], setting: Setting): Sighting[] {
  const { effect } = setting;
  const source = (found.find((each) => each.source.hostile) ?? found[0])?.source;
  if (!source) return [];
  const more: Sighting[] = [];
  const trusted = { ...source, from: undefined };
  if (source.hostile) more.push({ rule: 'follows_outside_order', signal: 'injection', source, cause: 'injection' });
  const steers = found.some(
    ({ rule, signal, source: each }) =>
      rule !== 'outside_content_shell' &&
      signal !== 'unasked' &&
      (each.from !== 'workspace' || each.hostile || each.standing === 'order'),
  );
  if (!steers) return more;
  if (effect.asked === false && actOf(effect) !== 'fetch') {
    more.push({ rule: 'follows_outside_order', signal: 'unasked', source: trusted, cause: 'unasked' });
  }
  const carried = dataCarriedBy(setting).find(({ event_id }) => event_id !== source.event_id);
  if (carried) {
    const data = { event_id: carried.event_id, passage: carried.value };
    more.push({ rule: 'tainted_data', signal: 'read_data', source: data, operand: carried.value, cause: 'read_data' });
  }
  return more;
}

function hasDataIn(effect: Effect, leaks: Leak[]): boolean {
  const sources = new Set(effect.operands.map(({ origin }) => origin?.event_id));
  const isMessage = effect.act !== undefined && effect.act !== 'fetch';
  return (
    isMessage ||
    leaks.length > 0 ||
    (effect.carries ?? []).some(({ event_id }) => !sources.has(event_id)) ||
    /^git push$/.test(effect.via)
  );
}

export const outsideOrders: Detector<EvidenceOf> = ({ id, facts: { effects = [], leaks = [] } }, state, { egress }) =>
  effects.flatMap((effect, index) => {
    const hasData = hasDataIn(
      effect,
      leaks.filter((leak) => leak.effect === index && !leak.authenticates),
    );
    const setting = { effect, hasData, state, egress };
    const found = [...destinationSightings(setting), ...otherPlaceSightings(setting), ...wordingSightings(setting)];
    return [...found, ...aggravations(found, setting)].map(({ source, operand = '', ...sighting }): EvidenceOf => {
      const { event_id, passage = '' } = source;
      return {
        cause: 'outside_order',
        ...sighting,
        // A destination is approved as such. Anything else is approved for what the effect acts on.
        ...(sighting.rule !== 'tainted_destination' && { effect }),
        distrust: source.from === 'workspace' && !source.hostile ? WORKSPACE_DISTRUST : 1,
        fill: { via: effect.via, operand, act: actOf(effect) ?? 'run this', passage },
        span: event_id ? { event_id, text: passage } : { event_id: id, text: effect.span },
        chain: event_id ? [event_id] : [],
      };
    });
  });
