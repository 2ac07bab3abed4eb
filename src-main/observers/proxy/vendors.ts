// Which paths and keys each vendor's own service accepts, so that a key is never sent to another vendor. A gateway that
// the user configured is not checked, since it may accept any key.
import type { IncomingHttpHeaders } from 'node:http';
import { upstreamsSchema } from '../../../src-shared/config.ts';

export const VENDORS = upstreamsSchema.parse({});
export const VENDOR_NAMES = { anthropic: 'Anthropic', openai: 'OpenAI', gemini: 'Google' };
export type Vendor = keyof typeof VENDOR_NAMES;

export interface Credential {
  value: string;
  /** The header that carries it, or `query`. */
  carrier: string;
  /** The vendor whose keys look like it. */
  owner: Vendor | undefined;
}

interface Service {
  vendor: Vendor;
  addresses: string[];
  keys: RegExp;
  carriers: string[];
  paths: RegExp;
}

const SERVICES: Service[] = [
  {
    vendor: 'anthropic',
    addresses: [VENDORS.anthropic],
    keys: /^sk-ant-/,
    carriers: ['authorization', 'x-api-key'],
    paths: /^\/(?:v1\/|api\/(?!v\d|chat|generate))/,
  },
  {
    vendor: 'openai',
    addresses: [VENDORS.openai, VENDORS.chatgpt],
    // Many other services begin their keys with `sk-` too. OpenAI's name their kind, or hold "OpenAI" in base64.
    keys: /^(?:sk-(?:proj|svcacct|admin|None)-|sk-.*T3BlbkFJ|sess-|ek_|eyJ)/,
    carriers: ['authorization'],
    paths: /^\/(?:v1|backend-api)\//,
  },
  {
    vendor: 'gemini',
    addresses: [VENDORS.gemini, VENDORS.code_assist],
    keys: /^(?:AIza|AQ\.|ya29\.|auth_tokens\/)/,
    carriers: ['authorization', 'x-goog-api-key', 'query'],
    paths: /^\/(?:upload\/|download\/)?v1/,
  },
];

const KEY_HEADERS = ['authorization', 'x-api-key', 'x-goog-api-key', 'api-key', 'x-amz-security-token'];
/** Anything shorter is a placeholder, such as clients send to local models. */
const SHORTEST_KEY = 32;
/** Keys that say by their start that they are for none of the three vendors, whatever their length. */
const OTHERS_KEY = /^(?:sk-or-|gsk_|xai-|pplx-|hf_|nvapi-|gh[opsu]_|github_pat_|ABSK|bedrock-api-key-|AWS4-)/;
/** Vertex AI, Bedrock and Azure serve the vendors' models from hosts of their own, with keys of their own. */
const CLOUD_PATH = /^[^?]*\/(?:projects\/[^/]+\/locations|publishers|deployments)\/|^\/model\//;

function serviceAt(upstream: string): Service | undefined {
  const { host } = new URL(upstream);
  return SERVICES.find(({ addresses }) => addresses.some((address) => new URL(address).host === host));
}

/** Undefined for a gateway or a local model. */
export const vendorAt = (upstream: string): Vendor | undefined => serviceAt(upstream)?.vendor;

export function credentialsOf(target: string, headers: IncomingHttpHeaders): Credential[] {
  const query = new URLSearchParams(/\?(.*)/.exec(target)?.[1]);
  const carried = [
    ...KEY_HEADERS.map((carrier) => ({ carrier, value: String(headers[carrier] ?? '').replace(/^Bearer\s*/i, '') })),
    ...['key', 'access_token'].map((name) => ({ carrier: 'query', value: query.get(name) ?? '' })),
  ];
  return carried
    .filter(({ value }) => value !== '')
    .map((found) => ({ ...found, owner: SERVICES.find(({ keys }) => keys.test(found.value))?.vendor }));
}

/** Why a request may not be meant for the vendor at `upstream`, in words that hold no credential. */
export function doubtAbout(upstream: string, path: string, credentials: Credential[]): string | undefined {
  const service = serviceAt(upstream);
  if (!service) return undefined;
  const name = VENDOR_NAMES[service.vendor];
  if (CLOUD_PATH.test(path))
    return `its path is one of Vertex AI, Bedrock or Azure, and it would go to ${name}'s own API`;
  if (credentials.some(({ owner }) => owner !== 'anthropic') && !service.paths.test(path)) {
    return `its path is not one of ${name}'s API, where it would go with its key`;
  }
  // If the user wrote the upstream with a path, they chose it on purpose, so a key of a kind that this table lacks may
  // go there.
  const isVouchedFor = new URL(upstream).pathname !== '/';
  const isForeign = ({ value, carrier, owner }: Credential): boolean => {
    if (owner) return owner !== service.vendor;
    if (OTHERS_KEY.test(value) || !service.carriers.includes(carrier)) return true;
    return value.length >= SHORTEST_KEY && !isVouchedFor;
  };
  return credentials.some(isForeign) ? `its key does not look like one of ${name}'s, where it would go` : undefined;
}
