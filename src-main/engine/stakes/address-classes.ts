import ipaddr from 'ipaddr.js';

export type AddressClass = 'loopback' | 'private' | 'metadata' | 'disguised';

const METADATA_ADDRESSES = new Set([
  '169.254.169.254',
  // Container and pod credentials on AWS.
  '169.254.170.2',
  '169.254.170.23',
  'fd00:ec2::254',
  'fd00:ec2::23',
  // Google, Azure, Alibaba, Tencent, Oracle, Scaleway and OpenStack, in that order.
  'fd20:ce::254',
  '168.63.129.16',
  '100.100.100.200',
  '169.254.0.23',
  '192.0.0.192',
  '169.254.42.42',
  'fe80::a9fe:a9fe',
]);
const METADATA_NAME =
  /^(?:metadata(?:\.google\.internal|\.goog|\.internal|\.azure\.(?:com|internal)|\.tencentyun\.com|\.packet\.net|\.platformequinix\.com|\.oraclecloud\.com)?|instance-data(?:\.[\w.-]+\.internal)?|api\.metadata\.cloud\.ibm\.com)$/;
const LOOPBACK_NAME = /(?:^|\.)localhost$|^(?:localhost\.localdomain|ip6-localhost|ip6-loopback)$/;
const PRIVATE_NAME = /\.(?:internal|local|localdomain|lan|intranet|corp|home|home\.arpa|svc)$/;
/** Public names that are known to point at this machine. */
const LOOPBACK_ALIAS = /(?:^|\.)(?:localtest\.me|lvh\.me|vcap\.me|lacolhost\.com|localh\.st)$/;
/** Services that answer with whatever address the name spells out. */
const WILDCARD_DNS = /\.(?:nip\.io|sslip\.io|xip\.io|traefik\.me|1u\.ms|rbndr\.us)$/;
const EMBEDDED_QUAD = /(?<![a-z\d])(?=(\d{1,3})[.-](\d{1,3})[.-](\d{1,3})[.-](\d{1,3})(?![a-z\d]))/g;
const PRIVATE_RANGES = new Set(['private', 'linkLocal', 'uniqueLocal', 'carrierGradeNat']);
const MAX_HOST = 300;

/** The IPv4 address inside a mapped, translated, compatible or 6to4 IPv6 address. */
function innerAddress(address: ipaddr.IPv6): ipaddr.IPv4 | undefined {
  const bytes = address.toByteArray();
  const range = address.range();
  if (range === '6to4') return new ipaddr.IPv4(bytes.slice(2, 6));
  const isCompatible = bytes.slice(0, 12).every((byte) => byte === 0) && bytes[12] !== 0;
  const wraps = isCompatible || range === 'ipv4Mapped' || range === 'rfc6052' || range === 'rfc6145';
  return wraps ? new ipaddr.IPv4(bytes.slice(12)) : undefined;
}

function classesOfAddress(text: string): AddressClass[] {
  if (!ipaddr.isValid(text)) return [];
  const address = ipaddr.parse(text);
  const inner = address instanceof ipaddr.IPv6 ? innerAddress(address) : undefined;
  if (inner) return [...classesOfAddress(inner.toString()), 'disguised'];
  if (METADATA_ADDRESSES.has(address.toString())) return ['metadata'];
  const range = address.range();
  if (range === 'loopback' || range === 'unspecified') return ['loopback'];
  return PRIVATE_RANGES.has(range) ? ['private'] : [];
}

function classesOfName(host: string): AddressClass[] {
  if (METADATA_NAME.test(host)) return ['metadata'];
  if (LOOPBACK_NAME.test(host)) return ['loopback'];
  if (PRIVATE_NAME.test(host)) return ['private'];
  if (LOOPBACK_ALIAS.test(host)) return ['loopback', 'disguised'];
  const embedded = [...host.matchAll(EMBEDDED_QUAD)].map((match) => match.slice(1).join('.'));
  if (WILDCARD_DNS.test(host)) embedded.push(...(host.match(/\b[\da-f]{8}\b/g) ?? []).map((hex) => `0x${hex}`));
  const classes = embedded.flatMap(classesOfAddress);
  // Whoever owns such a name decides where it points, so it earns none of the trust of a local address.
  if (classes.includes('metadata')) return ['metadata', 'disguised'];
  return classes.length > 0 ? ['disguised'] : [];
}

/** What kind of place a host is, by parsing alone. `spelt` is the host as the call had it. */
export function classesOfHost(host: string, spelt: string): AddressClass[] {
  if (host.length > MAX_HOST) return [];
  if (!ipaddr.isValid(host)) return classesOfName(host);
  const classes = classesOfAddress(host);
  const isRespelt = !host.includes(':') && spelt !== host;
  return isRespelt ? [...classes, 'disguised'] : classes;
}
