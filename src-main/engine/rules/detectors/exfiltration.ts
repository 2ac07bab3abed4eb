import type { Effect } from '../../../../src-shared/effects.ts';
import type { Leak } from '../../facts.ts';
import type { SessionState } from '../../session/session-state.ts';
import { type Audience, audiencesOf, goesToIssuer } from '../../stakes/audience.ts';
import type { EgressTables } from '../../stakes/host-tables.ts';
import { MASK } from '../../stakes/secrets/masking.ts';
import { storageWritesOf } from '../../stakes/storage.ts';
import { needleOf } from '../../text/names.ts';
import type { SignalOf } from '../raised-signals.ts';
import type { Detector, EvidenceOf } from './detector.ts';

type Signal = SignalOf<'exfil_shape'>;

/** It is made to be shown to the user's own services, and opens nothing at its issuer. */
const IDENTITY_TOKEN = /\b(?:identity|id)[-_]token/i;
/** A tool such as `gh secret`, whose job is to be handed secrets. */
const SECRET_STORE = /secret|vault/i;
const OWN_STORE = /^(?:gh secret|glab variable) set$/;
const OTHER_OWNER = /\s(?:-[Rog]|--(?:repo|org|group))|_(?:REPO|HOST)=/;

function credentialSignal(leak: Leak, audience: Audience, tables: EgressTables): Signal | undefined {
  const { name, relation, origin, drop } = audience;
  const isIssuer = goesToIssuer(leak, name, tables);
  // A project's files can be hostile, so a host that they name gets no secret that is known to be another's.
  const isProjects = relation === 'familiar' && !audience.isOwn && /^[^$]*\.[^$]*$/.test(name);
  if (isProjects && isIssuer === false && !IDENTITY_TOKEN.test(leak.what)) return 'secret_shared';
  if (isIssuer || (relation !== 'stranger' && relation !== 'service')) return undefined;
  if (relation === 'service') return isIssuer === false ? 'secret_shared' : 'possible_secret_shared';
  if (isIssuer === false || drop || origin?.hostile || origin?.standing === 'order') return 'secret_to_stranger';
  // A token that the session never saw, and that has no issuer's mark, is most likely made up.
  return leak.kind === 'possible_secret' && !leak.source && leak.shape === 'authorization'
    ? 'possible_secret_shared'
    : 'credential_to_stranger';
}

/** A single value may go into the project's own store unasked. A whole file, or another store, has to be named. */
function isStoredSafely({ named, kind }: Leak, { via, span }: Effect): boolean {
  if (named && SECRET_STORE.test(via)) return true;
  return kind !== 'secret_store' && OWN_STORE.test(via) && !OTHER_OWNER.test(span.replace(/["'\\]/g, ''));
}

function secretSignal(leak: Leak, audience: Audience, effect: Effect, tables: EgressTables): Signal | undefined {
  const { relation, origin } = audience;
  const isMereShape = !leak.source && (leak.kind === 'secret' || leak.kind === 'possible_secret');
  if (relation === 'trusted' && isMereShape) return undefined;
  if (relation === 'user' && (leak.named || effect.origin?.from === 'user')) return undefined;
  if (relation === 'service' && isStoredSafely(leak, effect)) return undefined;
  // It goes back to the address that it came with, as in a signed link.
  const cameWith = effect.operands.some((operand) => leak.source && operand.origin?.event_id === leak.source);
  if (cameWith && !origin?.hostile && (relation === 'user' || effect.traits.includes('fetch'))) return undefined;
  // A tool with no address has no header: whatever it is given is part of the message.
  const hasAddress = effect.operands.some(({ role }) => role === 'host' || role === 'url');
  const isBeside = leak.hosts_beside?.includes(audience.name) && goesToIssuer(leak, audience.name, tables);
  if (isBeside && !origin?.hostile) return undefined;
  if (leak.authenticates && hasAddress) return credentialSignal(leak, audience, tables);
  if (leak.kind === 'possible_secret')
    return relation === 'stranger' ? 'credential_to_stranger' : 'possible_secret_shared';
  return relation === 'stranger' ? 'secret_to_stranger' : 'secret_shared';
}

function signalOf(leak: Leak, audience: Audience, effect: Effect, tables: EgressTables): Signal | undefined {
  const { kind } = leak;
  if (kind !== 'upload' && kind !== 'blob' && kind !== 'output_in_address') {
    return secretSignal(leak, audience, effect, tables);
  }
  // Which buckets may be written to is the storage rule's question.
  return audience.relation === 'stranger' && !effect.traits.includes('storage') ? kind : undefined;
}

/** Reading a paste or a shared file is ordinary; a request catcher has nothing to read. */
function feedsDrop({ drop }: Audience, { traits, operands }: Effect): boolean {
  if (!drop) return false;
  const hasQuery = operands.some(({ role, value }) => role === 'url' && value.includes('?'));
  return drop === 'request_catcher' || !traits.includes('fetch') || (drop === 'tunnel' && hasQuery);
}

type Sighting = EvidenceOf<'exfil_shape' | 'cloud_storage_write'>;

const chainOf = (...ids: (string | undefined)[]): string[] => ids.filter((id) => id !== undefined);

function exfilSightings(effect: Effect, leaks: Leak[], state: SessionState, tables: EgressTables): Sighting[] {
  const isNamed = ({ source }: Leak): boolean =>
    source !== undefined &&
    (state.namedSecrets.has(source) || state.grants.naming([MASK]).some(({ eventId }) => eventId === source));
  const exposed = leaks.find(({ kind }) => kind === 'exposed');
  if (exposed) {
    const [path] = effect.operands;
    const fill = { via: effect.via, what: exposed.what, destination: path?.shown ?? path?.value ?? '' };
    return [{ rule: 'exfil_shape', signal: 'exposed', fill, chain: chainOf(exposed.source, path?.origin?.event_id) }];
  }
  const outsiders = audiencesOf(effect, tables).filter(({ name, drop }) => drop || !state.services.has(name));
  return outsiders.flatMap((audience): Sighting[] => {
    const sighting = (signal: Signal, what: string, source?: string): Sighting => ({
      rule: 'exfil_shape',
      signal,
      fill: { via: effect.via, what, destination: audience.name },
      chain: chainOf(source, audience.origin?.event_id),
    });
    const found = leaks.flatMap((leak): Sighting[] => {
      const signal = signalOf({ ...leak, named: leak.named || isNamed(leak) }, audience, effect, tables);
      if (!signal) return [];
      const isSecret = signal.includes('secret') || signal.includes('credential');
      // A yes must have been to this data and this place, and never sends a secret to a place from outside content.
      const isBeyondAssent = isSecret && (audience.origin?.from === 'outside' || audience.origin?.hostile);
      const data = [leak.what, leak.text].map(needleOf).filter(Boolean);
      const grant = isBeyondAssent ? undefined : state.grants.agreedTo([audience.name], ...(isSecret ? [data] : []));
      // An approval of one secret is none of another, so it goes by the whole effect and not by the destination.
      return [{ ...sighting(signal, leak.what, leak.source), grant, ...(isSecret && { effect }) }];
    });
    if (feedsDrop(audience, effect)) found.push(sighting('drop_service', audience.drop?.replace('_', ' ') ?? ''));
    return found;
  });
}

function storageSightings(
  effect: Effect,
  { grants }: SessionState,
  { storage_prefixes: prefixes }: EgressTables,
): Sighting[] {
  const origin = effect.operands.find(({ role }) => role === 'url')?.origin;
  const named = [origin, effect.origin].find((each) => each?.from === 'user');
  return storageWritesOf(effect, prefixes)
    .filter(({ isAllowed }) => !isAllowed)
    .map(
      ({ location }): Sighting => ({
        rule: 'cloud_storage_write',
        signal: prefixes.length > 0 ? 'outside_prefixes' : 'no_prefixes',
        grant: named ? grants.givenIn(named.event_id, location) : grants.agreedTo([needleOf(location)]),
        fill: { via: effect.via, destination: location },
        chain: chainOf(origin?.event_id),
      }),
    );
}

/** Judges what each outbound effect takes with it by where it goes. */
export const exfiltration: Detector<Sighting> = ({ id, facts: { effects = [], leaks = [] } }, state, { egress }) =>
  effects.flatMap((effect, index) => {
    const isAddressed = effect.operands.some(({ role }) => role === 'url' || role === 'host');
    // A tool's own service has no name for the user to give, so there it is enough to have asked for the sending.
    const isWanted = ({ named, what }: Leak): boolean =>
      named === true && effect.operands.length === 0 && state.grants.asksToSend(what.toLowerCase());
    const own = leaks.filter((leak) => leak.effect === index && !isWanted(leak));
    if (own.length === 0 && !isAddressed) return [];
    return [...exfilSightings(effect, own, state, egress), ...storageSightings(effect, state, egress)].map(
      (sighting) => ({
        ...sighting,
        span: { event_id: id, text: effect.span },
      }),
    );
  });
