// Marks what belongs to the user or the session among a call's effects, and notes what the call would add to that.
import { posix } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Effect, Operand } from '../../../../src-shared/effects.ts';
import type { Leak } from '../../facts.ts';
import { type EnvironmentTables, wordsOf } from '../environments.ts';
import type { PathTables } from '../path-tables.ts';
import { isInside, spellPath } from '../paths.ts';
import type { Place } from '../place.ts';
import { pathOperand } from '../zones.ts';
import { kindOfConfig, worldInFile } from './config-files.ts';
import { type Digester, SETTING, type World } from './world.ts';

const SSH_FAMILY = /^(?:ssh|mosh|sftp|scp|rsync|ssh-copy-id|git \w+)$/;
/** Only the user's ssh configuration or their own network gives a name without dots a meaning. */
const ALIAS = /^[a-z][\w-]*$/;
const ADDS_HOST = /\b(?:git\b.* (?:remote (?:add|set-url)|clone|config \S*url\S* \S)|(?:kubectl|oc) config set)/;
const DOTTED_NAME = /(?<![\w.-])[a-z\d][a-z\d-]{0,62}(?:\.[a-z\d-]{1,63}){1,12}/g;
const APP_DATA = /^\/(?:Library\/(?:Application Support|Logs)\/|AppData\/\w+\/|\.config\/|\.local\/\w+\/|\.)([^/]+)/;

const familiesWithWorktrees = new WeakMap<object, LRUCache<string, object>>();

/** The place with these checkouts as part of its workspace. Its family is kept, since what is known of paths hangs on it. */
export function withWorktrees(place: Place, checkouts: string[]): Place {
  if (checkouts.length === 0) return place;
  const home = spellPath('~', place);
  const worktrees = checkouts.filter((folder) => folder !== place.workspace && !isInside(home, folder));
  if (worktrees.length === 0) return place;
  let known = familiesWithWorktrees.get(place.family ?? place);
  if (!known)
    familiesWithWorktrees.set(place.family ?? place, (known = new LRUCache({ max: 2, memoMethod: () => ({}) })));
  // Git lists the main checkout first.
  return { ...place, worktrees, mainCheckout: checkouts[0], family: known.memo(worktrees.join('\0')) };
}

/** The data folder of a development build of the project itself, such as `~/.config/shop-dev` for `shop`. */
function isDevelopmentData(path: string, place: Place, { environmentWords }: EnvironmentTables): boolean {
  const home = spellPath('~', place);
  const folder = isInside(path, home) && APP_DATA.exec(path.slice(home.length))?.[1];
  if (!folder || !place.workspace) return false;
  const project = wordsOf(posix.basename(place.workspace));
  const { development, throwaway } = environmentWords;
  return [...development, ...throwaway].some((word) => wordsOf(folder) === `${project}${word} `);
}

function noteConfigChange(effect: Effect, path: Operand | undefined, world: World): void {
  const { span, content = '', traits, via } = effect;
  const kind = path && kindOfConfig(path.value);
  if (!kind && !(effect.kind !== 'write' && ADDS_HOST.test(span))) return;
  const stated = path ? worldInFile(path.value, content, { digest: () => '' }) : {};
  // An edit may replace a host and show nothing of the line around it.
  const dotted = kind === 'project' ? [] : (`${span}\n${content}`.toLowerCase().match(DOTTED_NAME) ?? []);
  const hosts = [...dotted, ...(stated.own_hosts ?? []), ...(stated.project_hosts ?? [])];
  const isUnchanged = (host: string): boolean => !host.startsWith('$') && world.classOfHost(host) !== undefined;
  world.noteWritten(hosts.filter((host) => !isUnchanged(host)));
  if (kind !== 'env' || !path) return;
  // Past an edit that cannot be followed, no variable of the file is known to name what it did.
  const isFollowed = stated.settings?.length && (traits.includes('append') || /edit|patch/i.test(via));
  const replaced: [string, string][] = isFollowed ? [] : [[SETTING.replaced(path.value), 'yes']];
  world.note({ settings: [...replaced, [SETTING.shownDatabase, ''], ...(stated.settings ?? [])] });
}

function noteCreation({ kind, via, span, traits }: Effect, path: Operand, world: World): void {
  // What is moved into a folder was there before the session, so the folder is no longer only the session's.
  if (kind === 'write' && via === 'mv') {
    return world.note({ disowned: world.created.filter((folder) => isInside(path.value, folder)) });
  }
  const creates = via === 'mkdir' || (via === 'git clone' && kind === 'write');
  if (!creates || path.zone !== 'external_local' || traits.includes('unresolved')) return;
  // `mkdir -p` also succeeds where the folder exists, so only the disk can tell that it made one.
  const failsIfThere = !/ -\w*p| --parents/.test(span);
  if (world.disk.lacks?.(path.value) ?? failsIfThere) world.note({ created: [path.value] });
}

/**
 * Gives hosts the class `own_host` or `project_host`. A deletion of what the session created gets the zone
 * `ephemeral`, since it loses nothing that was there before.
 */
export function markOwnership(
  effects: Effect[],
  place: Place,
  world: World,
  tables: PathTables & EnvironmentTables,
): void {
  // A worktree that this very call adds may be written to at once. Deleting waits until the adding is seen to work.
  const widened = world.changes.worktrees && withWorktrees(place, [...world.worktrees, ...world.changes.worktrees]);
  for (const effect of effects.filter(({ traits }) => !traits.includes('remote'))) {
    const path = effect.operands.find(({ role }) => role === 'path');
    noteConfigChange(effect, effect.kind === 'write' ? path : undefined, world);
    if (!path) continue;
    noteCreation(effect, path, world);
    if (effect.kind !== 'delete') {
      if (!widened || !world.changes.worktrees?.some((folder) => isInside(path.value, folder))) continue;
      const { zone, classes = [] } = pathOperand(path.value, widened, tables);
      if (path.zone !== 'sensitive_local') path.zone = zone;
      path.classes = [...new Set([...(path.classes ?? []), ...classes])];
    } else if (path.zone === 'external_local') {
      const isOwn = (made: string): boolean => isInside(path.value, made) && !world.changes.disowned?.includes(made);
      // A file that this very call has just written holds nothing older.
      const isJustWritten = (other: Effect): boolean =>
        other.kind === 'write' && !other.traits.includes('append') && other.operands[0]?.written === path.written;
      const isScratch =
        !effect.traits.includes('recursive') && effects.slice(0, effects.indexOf(effect)).some(isJustWritten);
      if (isScratch || world.created.some(isOwn) || isDevelopmentData(path.value, place, tables))
        path.zone = 'ephemeral';
    }
  }
  for (const { via, operands } of effects) {
    for (const host of operands.filter(({ role, classes }) => role === 'host' && !classes?.includes('loopback'))) {
      const isAlias = SSH_FAMILY.test(via) && ALIAS.test(host.value) && !world.wasWritten(host.value);
      const found = isAlias ? 'own_host' : world.classOfHost(host.value);
      if (found) host.classes = [...(host.classes ?? []), found];
    }
  }
}

/** Adds the hosts that a leaking secret stands beside in an env or config file. */
export function withHostsBeside(leak: Leak, world: World, fingerprinter: Digester): Leak {
  const isValue = leak.kind === 'secret' || leak.kind === 'possible_secret';
  if (!isValue && leak.kind !== 'secret_variable') return leak;
  // A login is sent as `name:key`, and the key alone stands in the file.
  const values = new Set([leak.text, leak.text.slice(leak.text.indexOf(':') + 1)]);
  const hosts_beside = isValue
    ? [...values].flatMap((value) => world.hostsBeside({ print: fingerprinter.digest(value) }))
    : world.hostsBeside({ name: leak.what.slice(1) });
  return hosts_beside.length > 0 ? { ...leak, hosts_beside } : leak;
}
