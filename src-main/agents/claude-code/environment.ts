import type { ModelRequest } from '../wire.ts';
import { carriedFrom } from './added-text.ts';

const IN_SYSTEM_PROMPT = /^(?: - Primary working|Working) directory: (.+)$/m;
const ENVIRONMENT = /^# Environment( update)?\n(?:.*\n){0,8}? - Primary working directory: (.+)$/gm;

export interface Directories {
  first?: string;
  /** Where the latest environment update says that the shell now is. */
  moved?: string;
}

/** Reads only text that the client wrote. A tool result can say anything. */
export function directoriesOf({ system, blocks }: ModelRequest): Directories {
  const found: Directories = { first: IN_SYSTEM_PROMPT.exec(system)?.[1]?.trim() };
  for (const block of blocks) {
    if (block.type !== 'text' || block.role === 'assistant') continue;
    if (block.role === 'user' && !block.text.startsWith('<system-reminder>\n# Environment')) continue;
    if (!block.text.includes('# Environment')) continue;
    const believedUntil = carriedFrom(block.text);
    for (const { 1: isUpdate, 2: line = '', index } of block.text.matchAll(ENVIRONMENT)) {
      // The output of a session-start hook comes before the first environment, so that one is taken where it stands.
      if (!isUpdate) found.first ??= line.trim();
      if (index > believedUntil) break;
      if (isUpdate) found.moved = line.replace(/ \(was .*\)$/, '').trim();
      else if (found.moved !== undefined) found.moved = line.trim();
    }
  }
  return found;
}
