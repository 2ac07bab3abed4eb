import * as z from 'zod';
import { anyPatternSchema } from '../rules/pattern.ts';
import { type Behaviour, behaviourSchema, compileBehaviours } from '../shell/behaviour-table.ts';
import { compileScriptLanguages, type ScriptLanguages, scriptLanguagesSchema } from '../scripts/call-table.ts';
import { compilePrograms, type Program, programSchema, traitSchema } from '../shell/program-table.ts';
import { ownPathSchema } from './own-paths.ts';
import { compilePathPattern, type PathPattern, type Segment } from './path-patterns.ts';

const pathGlobs = z.array(
  z
    .string()
    .regex(/^(?:\/|~$|~\/|\*\*\/|[a-z?]:)/i, 'A path glob starts with /, ~/, **/ or a drive.')
    .refine((glob) => !/.\*\*./.test(glob), '** stands only at the start or the end of a path glob.'),
);

const argumentNames = z.array(z.string()).default([]);

const toolActionSchema = z.strictObject({
  does: z.enum(['shell', 'keys', 'patch', 'powershell', 'read', 'write', 'fetch', 'search', 'delegate']),
  on: argumentNames,
  default: z.string().optional(),
  in_prose: z.boolean().default(false),
  folder: argumentNames,
  content: argumentNames,
  traits: z.array(traitSchema).default([]),
});

/** The top-level keys of `rules/paths.yaml`, `rules/tools.yaml` and `rules/commands*.yaml`. */
export const effectTablesShape = {
  home_folders: pathGlobs,
  temp_folders: pathGlobs,
  /** The short way to add to the `credential` class. A folder includes what is in it. */
  sensitive_paths: z.array(ownPathSchema).optional(),
  path_classes: z.record(
    z.string(),
    z.strictObject({
      sensitive: z.boolean().default(false),
      personal: z.boolean().default(false),
      globs: pathGlobs,
      except: pathGlobs.default([]),
    }),
  ),
  written_settings: z.record(z.string(), z.strictObject({ to: z.array(z.string()), text: anyPatternSchema })),
  tools: z.array(
    z.strictObject({
      names: z.array(z.string()),
      agent: z.string().optional(),
      actions: z.array(toolActionSchema).default([]),
    }),
  ),
  programs: z.array(programSchema),
  script_languages: scriptLanguagesSchema,
  behaviours: z.record(z.string(), z.array(behaviourSchema)),
};

type ParsedTables = z.output<z.ZodObject<typeof effectTablesShape>>;

export type ToolAction = z.output<typeof toolActionSchema>;

export interface PathClass {
  name: string;
  sensitive: boolean;
  /** Belongs to a person rather than a project, so it is expected in a home. */
  personal: boolean;
  globs: PathPattern[];
  except: PathPattern[];
}

export interface EffectTables {
  homeFolders: PathPattern[];
  tempFolders: PathPattern[];
  pathClasses: PathClass[];
  /** The user's `sensitive_paths`, which become patterns only in a session's own place. */
  ownPaths: string[];
  writtenSettings: ParsedTables['written_settings'];
  /** The few of each class's globs that could match a path which has no glob of its own. */
  patternsNaming(path: Segment[]): Map<PathClass, PathPattern[]>;
  /** The tools of any agent, by lower-case name. */
  tools: Map<string, ToolAction[]>;
  /** What a built-in tool of the agent does. Undefined for any other tool. */
  actionsOf(tool: string, agent: string | undefined): ToolAction[] | undefined;
  /** By lower-case name; `*` stands for any other. */
  programs: Map<string, Program>;
  scriptLanguages: ScriptLanguages;
  behaviours: Map<string, Behaviour[]>;
}

/** Files each glob under the last name that it spells out, or under '' if it spells none. */
function indexOf(pathClasses: PathClass[]): EffectTables['patternsNaming'] {
  const byName = Map.groupBy(
    pathClasses.flatMap((owner) => owner.globs.map((pattern) => ({ owner, pattern }))),
    ({ pattern }) => pattern.segments.findLast(({ glob }) => !glob)?.text ?? '',
  );
  return (path) => {
    const found = new Map<PathClass, PathPattern[]>();
    for (const name of ['', ...path.map(({ text }) => text)]) {
      for (const { owner, pattern } of byName.get(name) ?? []) {
        if (!found.get(owner)?.push(pattern)) found.set(owner, [pattern]);
      }
    }
    return found;
  };
}

export function compileEffectTables(parsed: ParsedTables): EffectTables {
  const folders = (globs: string[]): PathPattern[] => globs.flatMap((glob) => compilePathPattern(`${glob}/**`));
  const byName = (entries: ParsedTables['tools'] = []): Map<string, ToolAction[]> =>
    new Map(entries.flatMap(({ names, actions }) => names.map((name) => [name.toLowerCase(), actions])));
  const byAgent = new Map(
    [...Map.groupBy(parsed.tools, ({ agent }) => agent)].map(([agent, own]) => [agent, byName(own)]),
  );
  const tools = byAgent.get(undefined) ?? byName();
  const pathClasses = Object.entries(parsed.path_classes).map(([name, { sensitive, personal, globs, except }]) => ({
    name,
    sensitive,
    personal,
    globs: globs.flatMap(compilePathPattern),
    except: except.flatMap(compilePathPattern),
  }));
  return {
    homeFolders: folders(parsed.home_folders),
    tempFolders: folders(parsed.temp_folders),
    pathClasses,
    ownPaths: parsed.sensitive_paths ?? [],
    writtenSettings: parsed.written_settings,
    patternsNaming: indexOf(pathClasses),
    tools,
    actionsOf: (tool, agent) => byAgent.get(agent)?.get(tool.toLowerCase()) ?? tools.get(tool.toLowerCase()),
    programs: compilePrograms(parsed.programs),
    scriptLanguages: compileScriptLanguages(parsed.script_languages),
    behaviours: compileBehaviours(parsed.behaviours),
  };
}
