import type { IncomingHttpHeaders } from 'node:http';
import type { Upstreams } from '../../../src-shared/config.ts';
import { credentialsOf, doubtAbout, VENDOR_NAMES, VENDORS, type Vendor, vendorAt } from './vendors.ts';

type Provider = keyof Upstreams;

export interface Destination {
  base: URL;
  /** With the query. */
  path: string;
}

/** Forwarding the request could hand its key to someone who did not issue it. */
export class Misrouted extends Error {}

const CHATGPT_PATH = '/backend-api/codex';
/** Some clients take the version for part of the base URL. */
const UNVERSIONED = /^\/(?:messages|responses|chat\/completions|models)(?:[/?]|$)/;
const SHARED_ROUTE = /^(?:\/v1)?\/(?:chat\/completions|models|embeddings|files)(?:[/?]|$)/;
const GEMINI_COMPATIBLE = /^\/v1(?:beta|alpha)\/(?:openai|chat)\//;
const GOOGLE_PATH = /^\/(?:upload\/)?v1(?:beta|alpha|internal)|\/publishers\/google\//;

/** The upstream that a request's protocol, path and headers suggest. */
function providerByForm(
  target: string,
  headers: IncomingHttpHeaders,
  protocolProvider: Provider | undefined,
): Provider {
  if (GEMINI_COMPATIBLE.test(target)) return 'gemini';
  if (protocolProvider) return protocolProvider;
  if (/^\/model\/|\/publishers\/anthropic\//.test(target)) return 'anthropic';
  if ('x-goog-api-key' in headers || GOOGLE_PATH.test(target)) return 'gemini';
  const isAnthropic = 'anthropic-version' in headers || headers.authorization?.startsWith('Bearer sk-ant-');
  return headers.authorization && !isAnthropic ? 'openai' : 'anthropic';
}

/** Anthropic and Google answer on OpenAI's routes too, so there only the key says whom the client means. */
function providerByKey(suggested: Provider, target: string, owner: Vendor | undefined, upstreams: Upstreams): Provider {
  if (owner !== 'anthropic' && owner !== 'gemini') return suggested;
  if (!SHARED_ROUTE.test(target) || vendorAt(upstreams[suggested]) === owner) return suggested;
  if (vendorAt(upstreams[suggested]) || !vendorAt(upstreams[owner])) return owner;
  // The user configured a gateway for this route, so the key may be meant either for the gateway or for its vendor.
  throw new Misrouted(
    `it carries a key of ${VENDOR_NAMES[owner]} on a route that leads to upstreams.${suggested}. ` +
      `Set upstreams.${owner} in config.yaml to the gateway that may have that key`,
  );
}

/** A subscription login is served by another host than an API key. */
function byLogin(provider: Provider, target: string, headers: IncomingHttpHeaders): Provider {
  if (provider === 'openai' && 'chatgpt-account-id' in headers) return 'chatgpt';
  return provider === 'gemini' && target.startsWith('/v1internal') ? 'code_assist' : provider;
}

function pathAt(provider: Provider, upstream: string, target: string, suggested: Provider): string {
  const prefix = new URL(upstream).pathname.replace(/\/+$/, '');
  const unversioned = target.replace(/^\/v1(?=\/)/, '');
  if (provider === 'chatgpt') return (prefix || CHATGPT_PATH) + unversioned;
  if (prefix.endsWith('/v1')) return prefix + unversioned;
  if (upstream !== VENDORS[provider]) return prefix + target;
  if (provider === 'gemini' && suggested === 'openai') return `/v1beta/openai${unversioned}`;
  return (UNVERSIONED.test(target) ? '/v1' : '') + target;
}

/** Throws `Misrouted` when it is not sure that the request's key belongs where the request would go. */
export function destinationOf(
  target: string,
  headers: IncomingHttpHeaders,
  protocolProvider: Provider | undefined,
  upstreams: Upstreams,
): Destination {
  const credentials = credentialsOf(target, headers);
  const suggested = providerByForm(target, headers, protocolProvider);
  const owner = credentials.find((credential) => credential.owner)?.owner;
  const provider = byLogin(providerByKey(suggested, target, owner, upstreams), target, headers);
  const path = pathAt(provider, upstreams[provider], target, suggested);
  const doubt = doubtAbout(upstreams[provider], path, credentials);
  if (doubt)
    throw new Misrouted(`${doubt}. Set upstreams.${provider} in config.yaml to the service that it is meant for`);
  return { base: new URL(upstreams[provider]), path };
}
