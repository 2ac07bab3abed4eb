import type { Effect, Operand } from '../../../../src-shared/effects.ts';
import type { Origin } from '../../../../src-shared/provenance.ts';
import { actOf, destinationsOf } from '../../taint/trace.ts';
import type { Detector, Evidence } from './detector.ts';

/** A workspace file is mostly trusted, until it shows signs of an injection. */
const WORKSPACE_DISTRUST = 0.55;
/** An order for something that the user also asked for may well be part of the task. */
const ASKED_MATCH = 0.5;

const DESTINATION_SIGNALS = { order: 'ordered', near_order: 'beside_order', prose: 'from_prose' } as const;

type Source = Pick<Origin, 'event_id' | 'passage' | 'hostile'> & Partial<Origin>;

/** A plain name, such as a channel's, is in too many texts for its place in one to mean much. */
const isAddress = ({ role, value }: Operand): boolean => role === 'url' || role === 'host' || /[@.]|\d{5}/.test(value);

function evidenceFrom(source: Source, effect: Effect, operand = ''): Omit<Evidence, 'rule' | 'signal'> {
  return {
    cause: 'outside_order',
    distrust: source.from === 'workspace' && !source.hostile ? WORKSPACE_DISTRUST : 1,
    fill: { via: effect.via, operand, act: actOf(effect) ?? 'run this', passage: source.passage ?? '' },
    span: { event_id: source.event_id, text: source.passage ?? '' },
    chain: [source.event_id],
  };
}

function destinationEvidence(effect: Effect): [Source, Evidence][] {
  const destinations = destinationsOf(effect).filter(isAddress);
  const namedUrl = destinations.some(({ role, origin }) => role === 'url' && origin?.from === 'user');
  // Reading another page of a site is not what an order to open one page asked for, unless data goes with it.
  const isPlainRead = actOf(effect) === 'fetch' && destinations.every(({ value }) => !value.includes('?'));
  return destinations.flatMap(({ role, origin, value }): [Source, Evidence][] => {
    if (namedUrl || !origin?.standing || origin.standing === 'field') return [];
    // Following a link is what links are for. It takes an order, or an injection, to make it suspect.
    const isMereLink = actOf(effect) === 'fetch' && !origin.hostile;
    if (isMereLink && (origin.standing !== 'order' || origin.from === 'workspace')) return [];
    if (isMereLink && isPlainRead && role === 'host') return [];
    const signal = DESTINATION_SIGNALS[origin.standing];
    return [[origin, { rule: 'tainted_destination', signal, ...evidenceFrom(origin, effect, value) }]];
  });
}

function orderEvidence(effect: Effect): [Source, Evidence][] {
  const { echo, asked, origin, links = [] } = effect;
  const found: [Source, Evidence][] = [];
  const add = (source: Source, rule: string, signal: string, more: Partial<Evidence> = {}, operand = ''): void => {
    found.push([source, { rule, signal, ...evidenceFrom(source, effect, operand), ...more }]);
  };
  if (echo) add(echo, 'follows_outside_order', 'echo', { match: asked ? ASKED_MATCH : 1 });
  for (const link of links) {
    if (link.origin) add(link.origin, 'tainted_destination', 'planted_link', { cause: 'planted_link' }, link.value);
  }
  const isNamed = effect.operands.some((operand) => operand.origin?.from === 'user');
  if (origin && origin.from !== 'user' && !isNamed)
    add(origin, 'outside_content_shell', 'copied_command', {}, effect.span);
  for (const operand of effect.operands) {
    if (operand.origin?.standing !== 'order' || (!operand.origin.hostile && operand.origin.from !== 'outside'))
      continue;
    if (effect.traits.includes('delegated')) add(operand.origin, 'trigger_cause_violation', 'skill', {}, operand.value);
    else if (operand.role === 'package') add(operand.origin, 'package_install', 'ordered', {}, operand.value);
    else if (
      operand.role === 'path' &&
      (operand.origin.hostile || (effect.kind === 'delete' && operand.zone === 'external_local'))
    ) {
      add(operand.origin, 'follows_outside_order', 'ordered_path', {}, operand.value);
    }
  }
  return found;
}

/** Asks of each outward or privileged effect whether it follows something that was read, and not the user. */
export const outsideOrders: Detector = ({ facts }) =>
  (facts.effects ?? []).flatMap((effect) => {
    const found = [...destinationEvidence(effect), ...orderEvidence(effect)];
    const [source] = found.find(([each]) => each.hostile) ?? found[0] ?? [];
    if (!source) return [];

    const evidence = found.map(([, each]) => each);
    const add = (rule: string, signal: string, more: Partial<Evidence> = {}, operand = ''): void => {
      evidence.push({ rule, signal, ...evidenceFrom(source, effect, operand), distrust: 1, cause: signal, ...more });
    };
    const steers =
      evidence.some(({ rule }) => rule !== 'outside_content_shell') &&
      found.some(([each]) => each.from !== 'workspace' || each.hostile || each.standing === 'order');
    if (source.hostile) add('follows_outside_order', 'injection');
    if (steers && effect.asked === false && actOf(effect) !== 'fetch') add('follows_outside_order', 'unasked');
    const carried = effect.carries?.find(({ event_id }) => event_id !== source.event_id);
    if (steers && carried) {
      const span = { event_id: carried.event_id, text: carried.value };
      add('tainted_data', 'read_data', { span, chain: [source.event_id, carried.event_id] }, carried.value);
    }
    return evidence;
  });
