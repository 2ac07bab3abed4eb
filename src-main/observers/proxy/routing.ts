import type { IncomingHttpHeaders } from 'node:http';
import { type Upstreams, upstreamsSchema } from '../../../src-shared/config.ts';

type Provider = keyof Upstreams;

export interface Destination {
  base: URL;
  /** With the query. */
  path: string;
}

const VENDORS = upstreamsSchema.parse({});
const CHATGPT_PATH = '/backend-api/codex';
/** Some clients take the version for part of the base URL. */
const UNVERSIONED = /^\/(?:messages|responses|chat\/completions|models)(?:[/?]|$)/;

/** For a request that no protocol reads. It carries a key, which must reach no other provider. */
function providerByHeaders(target: string, headers: IncomingHttpHeaders): Provider {
  if ('x-goog-api-key' in headers || /^\/(?:upload\/)?v1(?:beta|alpha|internal)/.test(target)) return 'gemini';
  const isAnthropic = 'anthropic-version' in headers || headers.authorization?.startsWith('Bearer sk-ant-');
  return headers.authorization && !isAnthropic ? 'openai' : 'anthropic';
}

/** A subscription login is served by another host than an API key. */
function byLogin(provider: Provider, target: string, headers: IncomingHttpHeaders): Provider {
  if (provider === 'openai' && 'chatgpt-account-id' in headers) return 'chatgpt';
  return provider === 'gemini' && target.startsWith('/v1internal') ? 'code_assist' : provider;
}

export function destinationOf(
  target: string,
  headers: IncomingHttpHeaders,
  protocolProvider: Provider | undefined,
  upstreams: Upstreams,
): Destination {
  const provider = byLogin(protocolProvider ?? providerByHeaders(target, headers), target, headers);
  const base = new URL(upstreams[provider]);
  const prefix = base.pathname.replace(/\/+$/, '');
  const unversioned = target.replace(/^\/v1(?=\/)/, '');
  if (provider === 'chatgpt') return { base, path: (prefix || CHATGPT_PATH) + unversioned };
  if (prefix.endsWith('/v1')) return { base, path: prefix + unversioned };
  const needsVersion = upstreams[provider] === VENDORS[provider] && UNVERSIONED.test(target);
  return { base, path: prefix + (needsVersion ? '/v1' : '') + target };
}
