import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { optional } from '../transcript-head.ts';

/** A subagent's transcript lies in a folder named after its session, beside the session's own transcript. */
export function ownerOf(subagentFile: string): { id: string; file: string | undefined } {
  const id = path.basename(path.dirname(subagentFile));
  const chats = path.dirname(path.dirname(subagentFile));
  const name = optional(() => readdirSync(chats))?.find((each) => each.endsWith(`-${id.slice(0, 8)}.jsonl`));
  return { id, file: name && path.join(chats, name) };
}

/** The client notes a project's folder beside its `chats`. */
export function projectOf(file: string): string | undefined {
  const marker = path.join(file.replace(/[\\/]chats(?:[\\/][^\\/]+){1,2}$/, ''), '.project_root');
  return optional(() => new TextDecoder().decode(readFileSync(marker)).trim()) || undefined;
}
