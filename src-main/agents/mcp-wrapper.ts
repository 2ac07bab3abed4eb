// A server that `init --mcp` has wrapped is known by its command, so no record of it is kept.

const NAMES_EMBER = /(?:^|[\\/])ember-agent(?:\.cjs|\.cmd)?$/;

/** Runs the launcher. If that is gone or cannot start Ember, the server starts all the same, unwatched. */
export const WRAPPER_SHELL = [
  '/bin/sh',
  '-c',
  '[ -r "$0" ] && . "$0"; echo "Ember is not watching this server. Run: ember-agent doctor" >&2; ' +
    'until [ "$1" = -- ]; do shift; done; shift; exec "$@"',
];

/** The words from `mcp-proxy` on, if `words` is a wrapper that `init` wrote, with the launcher or with Node itself. */
export function proxyWordsOf(words: readonly string[]): string[] | undefined {
  const hasShell = WRAPPER_SHELL.every((word, at) => words[at] === word);
  const [program = '', ...rest] = words.slice(hasShell ? WRAPPER_SHELL.length : 1);
  const isOurs = program.endsWith(hasShell ? '/bin/ember-agent' : 'ember-agent.cjs');
  return isOurs && rest[0] === 'mcp-proxy' && rest.includes('--') ? rest : undefined;
}

/** The server's own command, if `words` is such a wrapper. */
export function wrappedCommandOf(words: readonly string[]): string[] | undefined {
  const proxy = proxyWordsOf(words);
  return proxy?.slice(proxy.indexOf('--') + 1);
}

/** Also true of `mcp-serve`, and of a wrapper that the user wrote. */
export const startsEmber = (words: readonly string[]): boolean =>
  words.some((word, at) => NAMES_EMBER.test(word) && words[at + 1]?.startsWith('mcp-'));
