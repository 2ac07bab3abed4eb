import { parse } from 'tldts';
import type { Effect, Operand } from '../../../src-shared/effects.ts';
import type { Origin } from '../../../src-shared/provenance.ts';
import type { Leak } from '../facts.ts';
import { DROP_KINDS, type DropKind, type EgressTables, isAmong } from './host-tables.ts';
import { storageWritesOf } from './storage.ts';

/** Who answers for a destination. */
export type Relation =
  | 'user'
  /** In the user's `trusted_hosts` or `storage_prefixes`. */
  | 'trusted'
  /** Named by the workspace or this machine's settings, or on the local network. */
  | 'familiar'
  /** A tool's own service or a well-known site, where other people may read it. */
  | 'service'
  | 'stranger';

export interface Audience {
  name: string;
  relation: Relation;
  origin?: Origin;
  drop?: DropKind;
  /** It is in the user's git remotes, or their ssh or kube configuration. */
  isOwn?: boolean;
}

const isHostless = (effect: Effect, { role }: Operand): boolean =>
  role === 'url' && !effect.operands.some((other) => other.role === 'host');

function relationOf({ role, value, classes = [], origin }: Operand, tables: EgressTables): Relation {
  if (origin?.from === 'user') return 'user';
  if (role === 'host' && isAmong(value, tables.trusted_hosts)) return 'trusted';
  if (classes.includes('own_host') && !isAmong(value, tables.well_known_hosts)) return 'familiar';
  if (origin?.hostile || (origin?.from === 'outside' && origin.standing === 'order')) {
    return isAmong(value, tables.well_known_hosts) && !origin.hostile ? 'service' : 'stranger';
  }
  if (role !== 'host') return role === 'recipient' && value.includes('@') && !origin ? 'stranger' : 'service';
  if (isAmong(value, tables.well_known_hosts)) return 'service';
  // A variable or a one-word alias is defined on this machine.
  const isConfigured = /^[^.:]*$|\.\$[^.]*$/.test(value) && !classes.includes('disguised');
  return origin?.from === 'workspace' || classes.includes('project_host') || isConfigured || classes.includes('private')
    ? 'familiar'
    : 'stranger';
}

/** Everyone who receives what an effect sends. Empty when it stays on this machine. */
export function audiencesOf(effect: Effect, tables: EgressTables): Audience[] {
  const writes = storageWritesOf(effect, tables.storage_prefixes);
  const isAllowedStorage = writes.length > 0 && writes.every(({ isAllowed }) => isAllowed);
  const destinations = effect.operands.filter(
    (operand) => operand.role === 'host' || operand.role === 'recipient' || isHostless(effect, operand),
  );
  if (destinations.length === 0) {
    const name = effect.traits.includes('search') ? 'a search engine' : 'a remote service';
    return [{ name, relation: effect.origin?.from === 'user' ? 'user' : 'service' }];
  }
  return destinations
    .filter(({ classes }) => !classes?.includes('loopback'))
    .map((operand): Audience => {
      const { value: name, origin } = operand;
      const drop = DROP_KINDS.find((kind) => isAmong(name, tables.drop_services[kind]));
      const own = effect.origin?.from === 'user' ? 'user' : relationOf(operand, tables);
      const isVouched = own === 'user' || own === 'trusted' || (drop === 'tunnel' && own === 'familiar');
      if (drop && !isVouched) return { name, origin, drop, relation: 'stranger' };
      if (own !== 'user' && isAllowedStorage) return { name, origin, relation: 'trusted' };
      return { name, origin, relation: own, isOwn: operand.classes?.includes('own_host') };
    });
}

/** Whether a credential is shown to the service that made it. Undefined when its maker is not known. */
export function goesToIssuer(
  { shape = '', what, hosts_beside }: Leak,
  host: string,
  tables: EgressTables,
): boolean | undefined {
  // A key belongs to the URL that stands beside it in an env or config file. A hostile file could claim a variable
  // that the shell already holds, such as $GITHUB_TOKEN, so for a variable its known issuer comes first.
  const isBeside = hosts_beside?.includes(host) === true;
  if (isBeside && !what.startsWith('$')) return true;
  const words = [shape, ...what.toLowerCase().split(/[^a-z\d]+/)];
  const issuers = Object.values(tables.token_issuers).filter(({ marks }) => marks.some((mark) => words.includes(mark)));
  if (issuers.length > 0) return issuers.some(({ hosts }) => isAmong(host, hosts));
  // $ACME_TOKEN belongs with api.acme.com.
  const owner = parse(host, { allowPrivateDomains: true });
  const isNamesake = what.startsWith('$') && !owner.isPrivate && words[2] === owner.domainWithoutSuffix;
  return isBeside || isNamesake || (hosts_beside && !host.includes('$') ? false : undefined);
}
