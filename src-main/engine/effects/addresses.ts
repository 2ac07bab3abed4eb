import type { Operand } from '../../../src-shared/effects.ts';

const SCHEME = /^[a-z][a-z0-9+.-]*:\/\//i;

/** A URL and its host, in the one spelling that a client would connect to. A missing scheme is `http`, as for curl. */
export function urlOperands(text: string, written = text): Operand[] {
  const url = URL.parse(SCHEME.test(text) ? text : `http://${text}`);
  if (!url?.hostname) return [{ role: 'url', value: text, written }];
  return [
    { role: 'url', value: url.href, written },
    { role: 'host', value: bareHost(url.hostname), written: written.includes(url.hostname) ? url.hostname : written },
  ];
}

/** The host of `host`, `user@host:path`, `[::1]:22` or a URL. */
export function hostOperand(text: string, written = text): Operand {
  const address = text.replace(SCHEME, '').replace(/^[^/:]*@/, '');
  const host = /^\[[^\]]*\]|^[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*$|^[^:/]*/i.exec(address)?.[0] ?? address;
  return { role: 'host', value: bareHost(URL.parse(`http://${host}`)?.hostname ?? host), written };
}

/** Whether scp, rsync or git would take this for another machine. One letter before the colon is a drive. */
export function isRemoteAddress(text: string): boolean {
  return /^[^/\\:\s]{2,}:/.test(text) && !/^file:/i.test(text);
}

function bareHost(host: string): string {
  return host.toLowerCase().replace(/^\[|\]$|\.$/g, '');
}
