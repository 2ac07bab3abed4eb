// Works out a server's name and project folder from its command line.
import { statSync } from 'node:fs';
import path from 'node:path';

const RUNNERS = /^(?:npx|bunx|uvx?|pipx|pnpm|npm|yarn|node|bun|deno|python[\d.]*|docker|cmd|run|exec|dlx|tool|\/c)$/i;
const GENERIC = /^(?:index|main|__main__|cli|server|dist|build|src|bin|lib)$/i;

/** The package or script that is run, as a name for its tools. */
export function serverNameOf(words: string[]): string {
  const bare = (part: string): string => part.replace(/(?<=.)@.*$|\.\w{1,4}$/, '');
  const program = words.find(
    (word) => !word.startsWith('-') && !RUNNERS.test(word) && !RUNNERS.test(bare(path.basename(word))),
  );
  const name = program
    ?.split(/[\\/]/)
    .map(bare)
    .findLast((part) => part !== '' && !GENERIC.test(part));
  return (
    name
      ?.replace(/[^A-Za-z\d]+/g, '-')
      .replace(/^-|-$/g, '')
      .slice(0, 64) || 'server'
  );
}

function isFolder(word: string): boolean {
  try {
    return /[\\/]|^\.$/.test(word) && statSync(word).isDirectory();
  } catch {
    return false;
  }
}

/** A folder that the user gave the server is its project. Desktop clients start servers in `/`, which says nothing. */
export const workspaceOf = ([, ...args]: string[]): string => path.resolve(args.find(isFolder) ?? '.');

export const commandLineOf = (words: string[]): string =>
  words.map((word) => (/^[\w./:@=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');
