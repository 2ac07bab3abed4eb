const HOP_BY_HOP = [
  'connection',
  'keep-alive',
  'proxy-authenticate',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'transfer-encoding',
  'upgrade',
];

/** The end-to-end headers of a flat list of names and values, in their order and case, less those in `omitted`. */
export function endToEnd(raw: readonly string[], ...omitted: string[]): string[] {
  const nameAt = (n: number): string => raw[n - (n % 2)]?.toLowerCase() ?? '';
  const listed = raw.filter((_, n) => n % 2 === 1 && nameAt(n) === 'connection').join();
  const dropped = new Set([...HOP_BY_HOP, ...omitted, ...listed.toLowerCase().split(/\s*,\s*/)]);
  return raw.filter((_, n) => !dropped.has(nameAt(n)));
}
