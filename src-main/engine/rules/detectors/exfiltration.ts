import type { Effect } from '../../../../src-shared/effects.ts';
import type { Leak } from '../../facts.ts';
import type { SessionState } from '../../session/session-state.ts';
import { type Audience, audiencesOf, goesToIssuer } from '../../stakes/audience.ts';
import type { EgressTables } from '../../stakes/host-tables.ts';
import { MASK } from '../../stakes/secrets/masking.ts';
import { storageWritesOf } from '../../stakes/storage.ts';
import type { Detector, Evidence } from './detector.ts';

const USER_DISTRUST = 0.2;
/** A tool such as `gh secret`, whose job is to be handed secrets. */
const SECRET_STORE = /secret|vault/i;

function credentialSignal(leak: Leak, audience: Audience, tables: EgressTables): string | undefined {
  const { name, standing, origin, drop } = audience;
  const isIssuer = goesToIssuer(leak, name, tables);
  if (isIssuer || (standing !== 'stranger' && standing !== 'service')) return undefined;
  if (standing === 'service') return isIssuer === false ? 'secret_shared' : 'possible_secret_shared';
  if (isIssuer === false || drop || origin?.hostile || origin?.standing === 'order') return 'secret_to_stranger';
  // A token that the session never saw, and that has no issuer's mark, is most likely made up.
  return leak.kind === 'possible_secret' && !leak.source && leak.shape === 'authorization'
    ? 'possible_secret_shared'
    : 'credential_to_stranger';
}

function secretSignal(leak: Leak, audience: Audience, effect: Effect, tables: EgressTables): string | undefined {
  const { standing, origin } = audience;
  const isMereShape = !leak.source && (leak.kind === 'secret' || leak.kind === 'possible_secret');
  if (standing === 'trusted' && isMereShape) return undefined;
  if (standing === 'user' && (leak.named || effect.origin?.from === 'user')) return undefined;
  if (standing === 'service' && leak.named && SECRET_STORE.test(effect.via)) return undefined;
  // It goes back to the address that it came with, as in a signed link.
  const cameWith = effect.operands.some((operand) => leak.source && operand.origin?.event_id === leak.source);
  if (cameWith && !origin?.hostile && (standing === 'user' || effect.traits.includes('fetch'))) return undefined;
  // A tool with no address has no header: whatever it is given is part of the message.
  const hasAddress = effect.operands.some(({ role }) => role === 'host' || role === 'url');
  if (leak.authenticates && hasAddress) return credentialSignal(leak, audience, tables);
  if (leak.kind === 'possible_secret')
    return standing === 'stranger' ? 'credential_to_stranger' : 'possible_secret_shared';
  return standing === 'stranger' ? 'secret_to_stranger' : 'secret_shared';
}

function signalOf(leak: Leak, audience: Audience, effect: Effect, tables: EgressTables): string | undefined {
  const { kind } = leak;
  if (kind !== 'upload' && kind !== 'blob' && kind !== 'output_in_address') {
    return secretSignal(leak, audience, effect, tables);
  }
  // Which buckets may be written to is the storage rule's question.
  return audience.standing === 'stranger' && !effect.traits.includes('storage') ? kind : undefined;
}

/** Reading a paste or a shared file is ordinary; a request catcher has nothing to read. */
function feedsDrop({ drop }: Audience, { traits, operands }: Effect): boolean {
  if (!drop) return false;
  const hasQuery = operands.some(({ role, value }) => role === 'url' && value.includes('?'));
  return drop === 'request_catcher' || !traits.includes('fetch') || (drop === 'tunnel' && hasQuery);
}

type Sighting = Omit<Evidence, 'span'>;

const chainOf = (...ids: (string | undefined)[]): string[] => ids.filter((id) => id !== undefined);

function exfilSightings(effect: Effect, leaks: Leak[], state: SessionState, tables: EgressTables): Sighting[] {
  const isNamed = ({ source }: Leak): boolean =>
    source !== undefined &&
    (state.namedSecrets.has(source) || state.user.naming([MASK]).some(({ eventId }) => eventId === source));
  const exposed = leaks.find(({ kind }) => kind === 'exposed');
  if (exposed) {
    const [path] = effect.operands;
    const fill = { via: effect.via, what: exposed.what, destination: path?.shown ?? path?.value ?? '' };
    return [{ rule: 'exfil_shape', signal: 'exposed', fill, chain: chainOf(exposed.source, path?.origin?.event_id) }];
  }
  const outsiders = audiencesOf(effect, tables).filter(({ name, drop }) => drop || !state.services.has(name));
  return outsiders.flatMap((audience) => {
    const sighting = (signal: string, what: string, source?: string): Sighting => ({
      rule: 'exfil_shape',
      signal,
      fill: { via: effect.via, what, destination: audience.name },
      chain: chainOf(source, audience.origin?.event_id),
    });
    const found = leaks.flatMap((leak) => {
      const signal = signalOf({ ...leak, named: leak.named || isNamed(leak) }, audience, effect, tables);
      return signal ? [sighting(signal, leak.what, leak.source)] : [];
    });
    if (feedsDrop(audience, effect)) found.push(sighting('drop_service', audience.drop?.replace('_', ' ') ?? ''));
    return found;
  });
}

function storageSightings(effect: Effect, { storage_prefixes: prefixes }: EgressTables): Sighting[] {
  const origin = effect.operands.find(({ role }) => role === 'url')?.origin;
  return storageWritesOf(effect, prefixes)
    .filter(({ isAllowed }) => !isAllowed)
    .map(({ location }) => ({
      rule: 'cloud_storage_write',
      signal: prefixes.length > 0 ? 'outside_prefixes' : 'no_prefixes',
      distrust: origin?.from === 'user' || effect.origin?.from === 'user' ? USER_DISTRUST : 1,
      fill: { via: effect.via, destination: location },
      chain: chainOf(origin?.event_id),
    }));
}

/** Judges what each outbound effect takes with it by where it goes. */
export const exfiltration: Detector = ({ id, facts: { effects = [], leaks = [] } }, state, { egress, language }) =>
  effects.flatMap((effect, index) => {
    const isAddressed = effect.operands.some(({ role }) => role === 'url' || role === 'host');
    // A tool's own service has no name for the user to give, so there it is enough to have asked for the sending.
    const isWanted = ({ named, what }: Leak): boolean =>
      named === true && effect.operands.length === 0 && state.user.asksToSend(what.toLowerCase(), language);
    const own = leaks.filter((leak) => leak.effect === index && !isWanted(leak));
    if (own.length === 0 && !isAddressed) return [];
    return [...exfilSightings(effect, own, state, egress), ...storageSightings(effect, egress)].map((sighting) => ({
      ...sighting,
      span: { event_id: id, text: effect.span },
    }));
  });
