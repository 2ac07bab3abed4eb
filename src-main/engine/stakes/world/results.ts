// What a call's result shows of the user's world. It is all that is known in imported history.
import type { Effect } from '../../../../src-shared/effects.ts';
import type { ToolResult } from '../../../../src-shared/events.ts';
import type { Facts, WorldFacts } from '../../facts.ts';
import type { EnvironmentTables } from '../environments.ts';
import { isInside, resolvePath, spellPath } from '../paths.ts';
import type { Place } from '../place.ts';
import { kindOfConfig, worldInFile, worldInGitRemotes, worldInKubeConfig } from './config-files.ts';
import { databaseShownBy, variablesFoundBySearch } from './database-evidence.ts';
import { type Digester, mergeWorlds, SETTING, World } from './world.ts';

const MAX_TEXT = 64 * 1024;
/** A line of `git worktree list`, in its porcelain form or its plain one. */
const LISTED_WORKTREE =
  /^(?:worktree ((?:[a-z]:)?\/.*)|((?:[a-z]:)?\/\S*(?: \S+)*?) +(?:[\da-f]{7,40} +[[(].*|\S+))$/gim;
const SHOWN_BRANCH =
  /^(?:On branch (\S+)|Switched to (?:a new )?branch '(\S+)'|Successfully rebased and updated refs\/heads\/(\S+)\.$|\[(\S+) [\da-f]{7,}\] )/gm;

const SETS_NO_VARIABLE = /(?:\/package\.json|\.(?:prisma|sql|[jt]s))$/;

interface ResultContext {
  /** The shell command that was run, if the call was one. */
  command: string;
  place: Place;
  world: World;
  tables: EnvironmentTables;
  fingerprinter: Digester;
}

const pathOf = ({ operands }: Effect): Effect['operands'][number] | undefined =>
  operands.find(({ role }) => role === 'path');

const showsContent = ({ kind, traits }: Effect): boolean =>
  kind === 'read' && !traits.some((trait) => trait === 'listing' || trait === 'uses' || trait === 'assumed');

/** Git marks what a server says with `remote:`, so fetching and pushing cannot forge a line of its own output. */
const bringsOutsideContent = (effect: Effect): boolean =>
  effect.traits.includes('remote') ||
  (effect.kind === 'send' && !effect.via.startsWith('git ')) ||
  (showsContent(effect) && (pathOf(effect)?.classes?.includes('downloaded') ?? true));

function worldInShownFiles(reads: Effect[], text: string, { place, fingerprinter }: ResultContext): WorldFacts {
  const shown = reads.flatMap((read) => pathOf(read) ?? []);
  const isProjects = shown.every(
    ({ classes = [] }) => classes.includes('in_workspace') && !classes.includes('rebuildable'),
  );
  const [first] = shown.filter(({ value }) => kindOfConfig(value));
  if (isProjects && reads.every(({ via }) => /grep|^rg$/i.test(via))) {
    const settings = variablesFoundBySearch(text, place);
    if (settings.length > 0) return { settings };
  }
  if (!first) return {};
  const kind = kindOfConfig(first.value);
  if (kind === 'env' || kind === 'project') {
    const found = isProjects ? worldInFile(first.value, text, fingerprinter) : {};
    // Where several files that may set a variable were shown at once, it is not known which of them did.
    const isOnly = shown.every((file) => file === first || SETS_NO_VARIABLE.test(file.value));
    return isOnly ? found : { project_hosts: found.project_hosts };
  }
  const isUsers = kind === 'git' ? isProjects : isInside(first.value, `${spellPath('~', place)}/.${kind}`);
  return isUsers && shown.every(({ value }) => kindOfConfig(value) === kind)
    ? worldInFile(first.value, text, fingerprinter)
    : {};
}

function worldInGitOutput(ran: (pattern: RegExp) => boolean, text: string, checkout: string, place: Place): WorldFacts {
  const listed = ran(/ worktree list/) ? [...text.matchAll(LISTED_WORKTREE)] : [];
  const worktrees = listed.map(([, porcelain, plain]) => resolvePath(porcelain ?? plain ?? '', place));
  const branch = [...text.matchAll(SHOWN_BRANCH)].at(-1)?.slice(1).find(Boolean);
  const settings: [string, string][] = branch ? [[SETTING.branch(checkout), branch]] : [];
  if (branch && ran(/^git .*(?:rebase|commit .*--amend)/)) settings.push([SETTING.rewritten(branch), 'yes']);
  return mergeWorlds({ worktrees, settings }, ran(/^git .*(?:remote|config .*url)/) ? worldInGitRemotes(text) : {});
}

/** `call` holds the facts of the call that is answered. Nothing is learned from a result that may hold outside content. */
export function worldShownBy(result: ToolResult, call: Facts, context: ResultContext): WorldFacts {
  const { effects = [] } = call;
  if (effects.some(bringsOutsideContent)) return {};
  const reads = effects.filter(showsContent);
  if (reads.length > 0) return mergeWorlds(worldInShownFiles(reads, result.text, context));

  const text = result.text.slice(0, MAX_TEXT).replaceAll('\r\n', '\n');
  const [only] = effects.length === 1 && !result.is_error ? effects : [];
  const written = only?.kind === 'write' && /^File created\b/.test(text) ? pathOf(only) : undefined;
  if (written) return written.zone === 'external_local' ? mergeWorlds({ created: [written.value] }) : {};

  const commands = effects.map(({ span }) => span.replace(/["']/g, ''));
  const ran = (pattern: RegExp): boolean => commands.some((command) => pattern.test(command));
  const { place, world, tables } = context;
  // Another repository, such as a fresh clone, has remotes that are not the user's.
  const checkout = new World(call.world).setting(SETTING.reportedCheckout) ?? '';
  const isOwnRepository = [place.workspace, ...world.worktrees].includes(checkout);
  const wholeOutput = /^[\w.:/@-]{1,200}$/.exec(text.trim())?.[0];
  const printed = wholeOutput ?? /^\S{1,200}(?=\n)/.exec(text)?.[0];
  // One word in all is also the last command's answer, since those before it printed nothing.
  const printers = [commands[0], wholeOutput && commands.at(-1)];
  const settings = Object.entries(tables.currentSettings).flatMap(([name, { shown_by }]): [string, string][] =>
    printed && !result.is_error && printers.some((command) => shown_by?.test(command ?? '')) ? [[name, printed]] : [],
  );
  return mergeWorlds(
    { settings },
    databaseShownBy(context.command, text, tables),
    isOwnRepository ? worldInGitOutput(ran, text, checkout, place) : {},
    ran(/^(?:kubectl|oc) config view/) ? worldInKubeConfig(text) : {},
  );
}
