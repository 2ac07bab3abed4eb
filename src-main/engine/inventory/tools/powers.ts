import type { ToolDefinition } from '../../../../src-shared/events.ts';
import type { EffectTables, ToolAction } from '../../effects/tables.ts';
import { isCodeKey, isCommandKey, isPathKey, isUrlKey, keyOf } from '../../effects/tools/arguments.ts';
import { onlyReads, parametersOf, purposeOf } from '../../effects/tools/purpose.ts';
import type { ToolTables, WordList } from '../../effects/tools/tables.ts';
import type { Power } from '../../facts.ts';

/** Git runs a repository's filters on these. */
const RUNS_FILTERS = new Set(['add', 'checkout', 'commit', 'stash', 'merge', 'reset', 'restore']);

function powersOfAction({ does, traits }: ToolAction): Power[] {
  if (does === 'shell' || does === 'keys' || does === 'powershell') return ['shell_exec', 'code_execute'];
  if (does === 'write' || does === 'patch') return ['file_write'];
  if (does === 'read') return traits.includes('listing') ? ['list_directory'] : ['file_read', 'private_data'];
  if (does === 'fetch') return ['network_out', 'untrusted_input'];
  return does === 'search' ? ['untrusted_input'] : [];
}

export const speaksOfSecrets = (words: string[], { has }: ToolTables): boolean =>
  has('secret', [...words, ...words.map((word, at) => word + (words[at + 1] ?? ''))]);

function powersOfUnknown(tool: ToolDefinition, tables: ToolTables, given: string[]): Power[] {
  const { does, verb = '', name, summary, isRemote } = purposeOf(tool.name, tool, tables, given);
  const keys = [...parametersOf(tool).map(([key]) => key), ...given].map(keyOf);
  const named = (list: WordList): boolean => tables.has(list, name);
  const about = (list: WordList): boolean => named(list) || tables.has(list, summary);
  const reads = onlyReads(does);
  const acts = !reads && does !== 'inward';
  const onRepository = named('repository') || keys.includes('repo_path');
  const onFiles = !isRemote && !onRepository && (keys.some(isPathKey) || (named('file') && keys.length === 0));
  const opensUrls = keys.some((key) => isUrlKey(key) && !key.includes('host'));
  const shell = (does === 'run' && named('shell')) || (keys.some(isCommandKey) && (does === 'run' || about('shell')));
  const lists = does === 'list' || verb === 'search' || name.includes('info');
  const secrets = reads && speaksOfSecrets(name, tables);

  const holds: Record<Power, boolean> = {
    file_read: onFiles && ((reads && !lists) || does === 'send'),
    file_write: onFiles && (does === 'write' || does === 'delete' || (does === 'change' && named('file'))),
    file_write_via_filter: onRepository && !isRemote && RUNS_FILTERS.has(verb) && acts,
    list_directory: onFiles && reads && lists,
    repo_init: onRepository && !isRemote && (verb === 'init' || name.includes('clone')),
    repo_read: onRepository && reads,
    repo_write: onRepository && acts,
    code_execute: shell || (tables.verbs.get(verb) === 'run' && (named('code') || keys.some(isCodeKey))),
    shell_exec: shell,
    credential_access: secrets,
    email_send: does === 'send' && (about('mail') || keys.includes('bcc')),
    network_out: does === 'send' || opensUrls,
    private_data:
      secrets || (reads && (onFiles || onRepository || named('personal') || named('message') || named('database'))),
    untrusted_input: !acts && (opensUrls || isRemote || about('web') || named('message') || named('browser')),
  };
  return Object.keys(holds).filter((power): power is Power => Reflect.get(holds, power) === true);
}

/** What a tool lets the agent do. `given` are the names of a call's arguments, for a tool with no definition. */
export function powersOf(
  tool: ToolDefinition,
  { tables, tools }: ToolKnowledge,
  given: string[] = [],
  agent?: string,
): Power[] {
  const actions = tables.actionsOf(tool.name, agent);
  return actions ? [...new Set(actions.flatMap(powersOfAction))] : powersOfUnknown(tool, tools, given);
}

/** The tables of the agents' own tools, and the words by which any other tool is known. */
export interface ToolKnowledge {
  tables: EffectTables;
  tools: ToolTables;
}
