import { moduleName } from './actions.ts';
import type { Token } from './tokens.ts';
import { memberName } from './values.ts';

const MAX_TOKENS = 120;

/** The local names that a statement starting at `at` gives to modules and their members. */
export function importsAt(tokens: Token[], at: number): [local: string, name: string][] {
  const ahead = tokens.slice(at, at + MAX_TOKENS);
  const isPython = ahead[0]?.text === 'from' || ahead[1]?.text !== '{';
  const end = ahead.findIndex(({ type, text }) => type === 'string' || text === ';' || (isPython && text === '\n'));
  const words = ahead.slice(0, end < 0 ? undefined : end).map(({ text }) => text);
  const line = words.join(' ').replaceAll(' . ', '.');
  const quoted = ahead[end]?.type === 'string' ? moduleName(ahead[end].text) : undefined;
  const owner = quoted ?? /^from (\S+) import /.exec(line)?.[1]?.toLowerCase();
  // `import fs from 'fs'` names the module itself, and `const { exec } = require(…)` its members.
  const isWhole = quoted !== undefined && !line.includes('{');
  const names = line.replace(/^(?:from \S+ )?import | from$| = require \($/g, '').replace(/[{}()\n]/g, '');
  return names.split(',').flatMap((item): [string, string][] => {
    const [name = '', local = name] = item.trim().split(/ as | : /);
    if (isWhole) return [[local, quoted]];
    return owner || local !== name ? [[local, owner ? memberName(owner, name) : name.toLowerCase()]] : [];
  });
}
