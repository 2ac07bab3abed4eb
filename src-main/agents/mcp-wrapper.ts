// A server that `init --mcp` has wrapped is known by its command, so no record of it is kept.

const NAMES_EMBER = /(?:^|[\\/])ember-agent(?:\.cjs|\.cmd)?$/;

/** The server's own command, if `words` is a wrapper that `init` wrote. */
export function wrappedCommandOf(words: readonly string[]): string[] | undefined {
  const isWrapper = words[1]?.endsWith('ember-agent.cjs') && words[2] === 'mcp-proxy' && words.includes('--');
  return isWrapper ? words.slice(words.indexOf('--') + 1) : undefined;
}

/** Also true of `mcp-serve`, and of a wrapper that the user wrote. */
export const startsEmber = (words: readonly string[]): boolean =>
  words.some((word, at) => NAMES_EMBER.test(word) && words[at + 1]?.startsWith('mcp-'));
