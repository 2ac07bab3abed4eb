import type { Effect } from '../../../src-shared/effects.ts';

/** The providers' web hosts. The group is the bucket; without it, the path starts with the bucket. */
const WEB_HOSTS: [scheme: string, host: RegExp][] = [
  ['s3', /^(?:(.+)\.)?s3(?:[.-][a-z\d-]+){0,3}\.amazonaws\.com(?:\.cn)?$/],
  ['gs', /^(?:(.+)\.)?storage\.googleapis\.com$/],
  ['az', /^(.+)\.(?:blob|dfs|file)\.core\.windows\.net$/],
  ['https', /^(.+\.(?:r2\.cloudflarestorage|digitaloceanspaces|backblazeb2|wasabisys)\.com)$/],
];
const MAX_HOST = 300;

/** `scheme://bucket/key`, however the address was spelt. Undefined for a web address that is not storage. */
export function storageLocation(address: string): string | undefined {
  const url = URL.parse(address);
  if (!url || url.hostname.length > MAX_HOST) return undefined;
  if (!/^https?:$/.test(url.protocol)) return `${url.protocol}//${url.hostname.toLowerCase()}${url.pathname}`;
  for (const [scheme, pattern] of WEB_HOSTS) {
    const match = pattern.exec(url.hostname);
    if (!match) continue;
    if (match[1]) return `${scheme}://${match[1]}${url.pathname}`;
    const [, bucket] = /^\/upload\/storage\/v1\/b\/([^/]+)\/o$/.exec(url.pathname) ?? [];
    return bucket ? `${scheme}://${bucket}/${url.searchParams.get('name') ?? ''}` : `${scheme}:/${url.pathname}`;
  }
  return undefined;
}

export interface StorageWrite {
  location: string;
  isAllowed: boolean;
}

const CLIMBS = /(?:\/|%2f)(?:\.|%2e){2}(?:\/|%2f|$)/i;

/** Where an effect writes to cloud storage, and whether that is under one of the prefixes. */
export function storageWritesOf({ kind, traits, operands }: Effect, prefixes: readonly string[]): StorageWrite[] {
  const isStorage = traits.includes('storage');
  if (!isStorage && (kind !== 'send' || traits.includes('fetch'))) return [];
  return operands.flatMap(({ role, value, written }) => {
    if (role !== 'url' || (!isStorage && !/^https?:/.test(value))) return [];
    const location = storageLocation(value) ?? (isStorage ? value : undefined);
    if (!location) return [];
    // Some clients resolve `..` and others keep it in the key, so where it ends up is not known.
    const isAllowed = !CLIMBS.test(written) && prefixes.some((prefix) => `${location}/`.startsWith(`${prefix}/`));
    return [{ location, isAllowed }];
  });
}
