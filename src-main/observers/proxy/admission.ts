import type { IncomingMessage } from 'node:http';

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

export const NOT_A_FORWARD_PROXY =
  'Ember is not a forward proxy: set it as the base URL, not as HTTP_PROXY or HTTPS_PROXY.';

/** Why a request may not use the proxy, if it may not. */
export function objectionTo({ url, headers }: IncomingMessage): { status: number; message: string } | undefined {
  if (!url?.startsWith('/')) return { status: 400, message: NOT_A_FORWARD_PROXY };
  // A page can point a name of its own at 127.0.0.1, but cannot change the Host that its browser sends.
  if (!LOOPBACK_HOST.test(headers.host ?? '')) {
    return { status: 403, message: 'Ember answers only to the host names 127.0.0.1 and localhost.' };
  }
  // Sec-Fetch-Mode proves nothing, as Node's fetch sends it. The site is "none" when no page made the request.
  if (headers.origin !== undefined || (headers['sec-fetch-site'] ?? 'none') !== 'none') {
    return { status: 403, message: 'Ember does not take requests from web pages.' };
  }
  // This status makes a client fall back to HTTP at once.
  if (/websocket/i.test(headers.upgrade ?? ''))
    return { status: 426, message: 'Ember does not carry WebSockets: use HTTP.' };
  return undefined;
}
