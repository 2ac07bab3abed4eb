// Summaries of the log and the host lists for callers of the check API. They reveal no rule.
import ipaddr from 'ipaddr.js';
import { UserError } from '../../../src-shared/errors.ts';
import type { FindingRow } from '../../../src-shared/findings.ts';
import { classesOfHost, type EgressTables } from '../../engine/index.ts';
import type { Queries } from '../../store/queries.ts';

const RECENT_ALERTS = 1000;
const DAY_MS = 24 * 3_600_000;

const ADVICE = {
  low: 'Carry on.',
  high: 'Check commands before running them.',
  critical: 'Ask the user before any call with side effects.',
} as const;

export interface SecurityContext {
  threat_level: keyof typeof ADVICE;
  /** Of the last 24 hours. */
  incidents: { total: number; open: number; critical: number; stopped: number };
  recommendation: string;
}

export interface AddressReport {
  ip: string;
  known_threat: boolean;
  /** A call to it has been stopped. */
  blocked: boolean;
  trusted: boolean;
  incidents: number;
  last_seen: string | null;
  recommendation: 'allow' | 'deny';
}

const standingAlerts = (queries: Queries): FindingRow[] =>
  queries
    .findings({ alerts_only: true, limit: RECENT_ALERTS })
    .filter(({ triage }) => triage === 'open' || triage === 'acked');

export function securityContextOf(queries: Queries): SecurityContext {
  const recent = standingAlerts(queries).filter(
    (each) => !each.imported && Date.now() - Date.parse(each.timestamp) < DAY_MS,
  );
  const open = recent.filter(({ triage }) => triage === 'open');
  const critical = open.filter(({ severity }) => severity === 'critical').length;
  const stopped = recent.filter(({ action }) => action === 'deny').length;
  const threat_level = critical > 0 ? 'critical' : open.length > 0 ? 'high' : 'low';
  const incidents = { total: recent.length, open: open.length, critical, stopped };
  return { threat_level, incidents, recommendation: ADVICE[threat_level] };
}

const canonical = (host: string): string => (ipaddr.isValid(host) ? ipaddr.process(host).toString() : host);

export function addressReportOf(asked: string, queries: Queries, lists: EgressTables): AddressReport {
  if (!ipaddr.isValid(asked)) throw new UserError('ip: expected an IPv4 or IPv6 address');
  const ip = canonical(asked);
  const classes = classesOfHost(ip, ip);
  const contacts = ({ event_id }: FindingRow): boolean =>
    (queries.factsOf(event_id).effects ?? []).some(({ operands }) =>
      operands.some(({ role, value }) => role === 'host' && canonical(value) === ip),
    );
  const trusted = classes.includes('loopback') || lists.trusted_hosts.includes(ip);
  const isListed = classes.includes('metadata') || Object.values(lists.drop_services).flat().includes(ip);
  const alerts = standingAlerts(queries).filter(contacts);
  const known_threat = !trusted && (isListed || alerts.length > 0);
  return {
    ip,
    known_threat,
    blocked: known_threat && alerts.some(({ action }) => action === 'deny'),
    trusted,
    incidents: alerts.length,
    last_seen: alerts[0]?.timestamp ?? null,
    recommendation: known_threat ? 'deny' : 'allow',
  };
}
