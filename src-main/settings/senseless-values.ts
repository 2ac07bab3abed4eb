// Values of the right type that cannot do what their writer meant. Each is refused alone, and the rest of its file holds.
import { parse } from 'tldts';
import { type Config, isOwnAddress, MIN_HOLD_SECONDS } from '../../src-shared/config.ts';
import { faultOfSensitivePath, type RuleFile } from '../engine/index.ts';

const MIN_JUDGE_SECONDS = 0.1;

export interface Refusal {
  keys: [string, ...PropertyKey[]];
  cause: string;
  /** What Ember does while the value stands. */
  instead: string;
}

function faultOfTrustedHost(host: string): string | undefined {
  if (/^\d+(?:\.\d+){0,2}$/.test(host)) return `${host} is only part of an address; give all four numbers`;
  const { publicSuffix, isIcann, isPrivate } = parse(host, { allowPrivateDomains: true });
  if (publicSuffix !== host || !(isIcann || isPrivate)) return undefined;
  return `anyone can have a name under ${host}; give your own, such as company.${host}`;
}

/** The settings of one file without their senseless values, and why each was refused. */
export function withoutSenseless<T extends RuleFile & Partial<Config>>(given: T): { data: T; refusals: Refusal[] } {
  const data = { ...given };
  const refusals: Refusal[] = [];
  for (const [name, faultOf] of [
    ['sensitive_paths', faultOfSensitivePath],
    ['trusted_hosts', faultOfTrustedHost],
  ] as const) {
    const kept = given[name]?.filter((entry, index) => {
      const cause = faultOf(entry);
      if (cause) refusals.push({ keys: [name, index], cause, instead: 'this entry is ignored' });
      return !cause;
    });
    if (kept) data[name] = kept;
  }

  const { hold_seconds, notifications, judge } = given;
  if (hold_seconds !== undefined && hold_seconds < MIN_HOLD_SECONDS) {
    const cause = `nobody can answer in ${hold_seconds} seconds; give at least ${MIN_HOLD_SECONDS}`;
    refusals.push({ keys: ['hold_seconds'], cause, instead: `Ember waits ${MIN_HOLD_SECONDS} second` });
    data.hold_seconds = MIN_HOLD_SECONDS;
  }
  if (judge && judge.timeout_seconds < MIN_JUDGE_SECONDS) {
    const cause = `no model answers in ${judge.timeout_seconds} seconds; give at least ${MIN_JUDGE_SECONDS}`;
    refusals.push({ keys: ['judge', 'timeout_seconds'], cause, instead: `Ember waits ${MIN_JUDGE_SECONDS} seconds` });
    data.judge = { ...judge, timeout_seconds: MIN_JUDGE_SECONDS };
  }
  const { quiet_hours, ...others } = notifications ?? {};
  if (quiet_hours && quiet_hours.from === quiet_hours.to) {
    const cause = `quiet hours that begin and end at ${quiet_hours.from} have no length; give two different times`;
    refusals.push({ keys: ['notifications', 'quiet_hours'], cause, instead: 'they are ignored' });
    data.notifications = others;
  }
  return { data, refusals };
}

/** Such an address stays in force, because the vendor's in its place would get a key that was meant for a gateway. */
export function loopsOf({ upstreams, https_proxy }: Config, port: number): Refusal[] {
  const addresses: [Refusal['keys'], string | undefined][] = [[['https_proxy'], https_proxy]];
  for (const [name, url] of Object.entries(upstreams)) addresses.push([['upstreams', name], url]);
  return addresses
    .filter(([, url]) => url && isOwnAddress(new URL(url), port))
    .map(([keys]) => ({
      keys,
      cause: `port ${port} is Ember's own, so requests would come straight back; give the address that they should go on to`,
      instead: 'requests that need it are refused',
    }));
}
