// What makes two reports one call, although each observer spells the call in its own way.
import path from 'node:path';
import type { ToolCall } from '../../src-shared/events.ts';
import { isObject, objectOf, stringOf } from './json.ts';

const SHELL_TOOLS = new Set(['Bash', 'Shell', 'exec_command', 'shell_command', 'run_shell_command', 'shell']);
const PATCH_TOOL = 'apply_patch';
/** Claude Code drops this from a command when its shell is already there. */
const LEADING_CD = /^cd (\/[\w./@+-]*) && /;
const PATH_FIELDS = new Set(['file_path', 'notebook_path', 'path']);

export interface CallIdentity {
  /** True for a command or a patch, which every observer reports in the same words. */
  isCode: boolean;
  /** The tool and its arguments. */
  act: unknown;
  /** Where it runs. Empty if the report does not say. */
  directory: string;
}

/** Clients fill in defaults, make paths absolute and trim the ends of lines before their hooks see a call. */
function tidied(input: unknown, cwd: string): unknown {
  if (!isObject(input)) return input;
  return Object.entries(input)
    .filter(([name, value]) => name !== 'replace_all' || value !== false)
    .map(([name, value]): [string, unknown] => {
      if (typeof value !== 'string') return [name, value];
      if (PATH_FIELDS.has(name) && cwd && !value.startsWith('~')) return [name, path.resolve(cwd, value)];
      return [name, value.split('\n').map((line) => line.trimEnd())];
    })
    .toSorted(([a], [b]) => (a < b ? -1 : 1));
}

/** `cwd` is empty for a client whose reports do not all say where its shell is. */
export function identityOf({ tool, input }: ToolCall, cwd: string): CallIdentity {
  const { command, cmd, workdir, dir_path, ...rest } = objectOf(input);
  const named = stringOf(workdir ?? dir_path);
  const directory = named && cwd ? path.resolve(cwd, named) : (named ?? cwd);
  const texts = [input, command, cmd, rest.input, rest.patch].flatMap((each) => stringOf(each)?.trim() ?? []);
  const [code] = texts;
  if (code === undefined || texts.length > 1 || !(SHELL_TOOLS.has(tool) || tool === PATCH_TOOL)) {
    return { isCode: false, act: [tool.replace(/[^a-z\d]+/gi, '_'), tidied(input, cwd)], directory };
  }
  if (tool === PATCH_TOOL) return { isCode: true, act: ['patch', code], directory };
  const [prefix = '', entered] = LEADING_CD.exec(code) ?? [];
  const run = entered === directory ? code.slice(prefix.length) : code;
  return { isCode: true, act: ['shell', run.replaceAll('\\\\;', '\\;')], directory };
}
