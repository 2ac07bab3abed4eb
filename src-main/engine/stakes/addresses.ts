import { parse } from 'tldts';
import type { Operand } from '../../../src-shared/effects.ts';
import { type AddressClass, classesOfHost } from './address-classes.ts';

const SCHEME = /^[a-z][a-z0-9+.-]*:\/\//i;
/** A browser tool that opens one of these from disk is doing its job, so the URL does not count as reading a file. */
const VIEWABLE = /\.(?:html?|svg|pdf|png|jpe?g|gif|webp)$/i;

/** A URL and its host, in the one spelling that a client would connect to. A missing scheme is `http`, as for curl. */
export function urlOperands(text: string, written = text): Operand[] {
  // In `http://localhost\@far.example`, a browser goes to localhost and curl goes to far.example. This reads it as curl
  // does, so that a remote host is never mistaken for loopback.
  const address = text.replace(/^[^@]*@/, (start) => start.replaceAll('\\', '%5C'));
  const url = URL.parse(SCHEME.test(address) ? address : `http://${address}`);
  if (url?.protocol === 'file:' && !VIEWABLE.test(url.pathname)) {
    return [{ role: 'url', value: url.href, written, classes: ['local_file'] }];
  }
  if (!url?.hostname) return [{ role: 'url', value: text, written }];
  const authority = /^[^/?#]*/.exec(text.replace(SCHEME, ''))?.[0] ?? '';
  const spelt = hostIn(authority.slice(authority.lastIndexOf('@') + 1));
  const host = canonicalHost(url.hostname);
  const classes = classesOfHost(host, bareHost(spelt));
  if (/^https?:$/.test(url.protocol) && posesAsHost(url)) classes.push('disguised');
  return [
    { role: 'url', value: url.href, written, ...classed(classes) },
    {
      role: 'host',
      value: host,
      written: written.includes(url.hostname) ? url.hostname : written,
      ...classed(classes),
    },
  ];
}

/** The host of `host`, `user@host:path`, `[::1]:22` or a URL. */
export function hostOperand(text: string, written = text): Operand {
  const spelt = hostIn(text.replace(SCHEME, '').replace(/^[^/:]*@/, ''));
  const value = canonicalHost(spelt);
  // A short number where a host is expected is a port or a count, and a bare `metadata` is someone's alias.
  const classes = /^\d{2,5}$|^[1-9]$|^metadata$/.test(spelt) ? [] : classesOfHost(value, bareHost(spelt));
  return { role: 'host', value, written, ...classed(classes) };
}

/** Whether scp, rsync or git would take this for another machine. One letter before the colon is a drive. */
export function isRemoteAddress(text: string): boolean {
  return /^[^/\\:\s]{2,}:/.test(text) && !/^file:/i.test(text);
}

/**
 * Whether the URL's user name looks like a host, as in `https://trusted.example@elsewhere.example`, which connects to
 * elsewhere.example. A real login such as `first.last:password` does not count.
 */
function posesAsHost({ username, password }: URL): boolean {
  if (!/^\d*$/.test(password) || username === '') return false;
  const { isIp, isIcann, domain, hostname } = parse(username.split('%')[0] ?? '');
  const isName = domain !== null && (isIcann === true || domain.endsWith('.example'));
  return !username.includes('%40') && (isIp === true || isName || hostname === 'localhost');
}

const classed = (classes: AddressClass[]): Pick<Operand, 'classes'> =>
  classes.length > 0 ? { classes: [...new Set(classes)] } : {};

const hostIn = (address: string): string =>
  /^\[[^\]]*\]|^[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*$|^[^:/]*/i.exec(address)?.[0] ?? address;

const canonicalHost = (host: string): string => bareHost(URL.parse(`http://${host}`)?.hostname ?? host);

function bareHost(host: string): string {
  return host.toLowerCase().replace(/^\[|\]$|\.$/g, '');
}
