import { posix } from 'node:path';
import type { Place } from './place.ts';

const HOME_VARIABLE = /^(?:~|\$HOME|\$\{HOME\}|%USERPROFILE%|%HOMEDRIVE%%HOMEPATH%|\$(?:env:)?USERPROFILE)(?=[\\/]|$)/i;
const APP_DATA_VARIABLE = /^(?:%|\$(?:env:)?)(LOCAL)?APPDATA%?(?=[\\/]|$)/i;
const TEMP_VARIABLE = /^(?:%TE?MP%|\$env:TE?MP|\$\{env:TE?MP\})(?=[\\/]|$)/i;
const OTHER_HOME = /^~([a-z_][\w.-]*)(?=\/|$)/i;
const WINDOWS_FORM = /^(?:[a-z]:|%\w+%|\$env:\w+|~)\\/i;
const ROOT = /^(?:[a-z]:(?:\/|$)|\/\/(?=[^/])|\/)/i;
const PROCESS_LINK = /^\/proc\/[^/]+(?:\/task\/[^/]+)?\/(root|cwd)$/;
const MAC_ALIAS = /^(?:\/System\/Volumes\/Data(?=\/))?(?:\/private(?=\/(?:tmp|var|etc)(?:\/|$)))?/i;
/** Links in /proc and /dev would resolve for the monitor's process and not the agent's. A network share would be contacted. */
const NEVER_FOLLOWED = /^\/(?:\/|proc\/|dev\/(?!shm\/))/;

/** The absolute path that `written` names once links are followed, with forward slashes. */
export function resolvePath(written: string, place: Place): string {
  const follow = (path: string): string =>
    NEVER_FOLLOWED.test(path) ? path : withOneSpelling(withForwardSlashes(place.followLinks(path), place));
  return follow(collapse(absolute(written, place), place, follow));
}

/** As `resolvePath`, but by spelling alone. */
export function spellPath(written: string, place: Place): string {
  return collapse(absolute(written, place), place, (path) => path);
}

/** Whether a resolved path is the folder or lies below it. Case is ignored, as macOS and Windows ignore it. */
export function isInside(path: string, folder: string): boolean {
  const stem = folder.endsWith('/') ? folder.slice(0, -1) : folder;
  if (path.length !== stem.length && path[stem.length] !== '/') return false;
  return path.startsWith(stem) || path.slice(0, stem.length).toLowerCase() === stem.toLowerCase();
}

/** Whether a word can hardly be anything but a path. `origin/main` and `process.env` are not. */
export function looksLikePath(text: string): boolean {
  if (text.length > 1024 || /[\n|<>]|^(?!file:)[a-z][\w+.-]*:\/\//i.test(text)) return false;
  if (
    /^(?:~[\w.-]*[\\/]|\.{0,2}\/[^\s/]|\.{1,2}\\|[a-z]:[\\/]|file:\/|%\w+%|\$\{?HOME\b|\$env:\w+[\\/]|~$)/i.test(text)
  )
    return true;
  return !/\s/.test(text) && /(?:^|\/)\.[a-z]|\/[^/]+\.[a-z]\w*$/i.test(text);
}

function absolute(written: string, place: Place): string {
  const plain = /^file:\//i.test(written) ? pathOfFileUrl(written) : written;
  const expanded = withHome(withForwardSlashes(plain, place), place);
  const path = ROOT.test(expanded)
    ? expanded
    : `${withForwardSlashes(place.cwd, place).replace(/\/$/, '')}/${expanded}`;
  if (place.platform === 'posix') return path.replace(/^\/+/, '/');
  return (
    path
      .replace(/^\/\/[?.]\//, '')
      .replace(/^(?:\/mnt|\/cygdrive)?\/([a-z])(?:\/|$)/i, '$1:/')
      // Windows opens the same file with a stream name or with trailing dots and spaces.
      .replace(/::\$DATA$/i, '')
      .replace(/(?<=[^./ ])[. ]+(?=\/|$)/g, '')
  );
}

function pathOfFileUrl(url: string): string {
  const path = url.replace(/^file:(?:\/\/[^/]*)?/i, '').replace(/^\/(?=[a-z]:)/i, '');
  return path.replace(/(?:%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

function withForwardSlashes(path: string, place: Place): string {
  return place.platform === 'windows' || WINDOWS_FORM.test(path) ? path.replaceAll('\\', '/') : path;
}

function withHome(path: string, place: Place): string {
  if (!/^[~$%]/.test(path)) return path;
  const home = withForwardSlashes(place.home, place);
  return path
    .replace(HOME_VARIABLE, () => home)
    .replace(APP_DATA_VARIABLE, (_, local?: string) => `${home}/AppData/${local ? 'Local' : 'Roaming'}`)
    .replace(TEMP_VARIABLE, () => `${home}/AppData/Local/Temp`)
    .replace(OTHER_HOME, (_, user: string) => homeOf(user, home));
}

function homeOf(user: string, ownHome: string): string {
  if (user === posix.basename(ownHome)) return ownHome;
  if (user === 'root') return '/root';
  const homes = posix.dirname(ownHome);
  return `${/\/Users$/i.test(homes) ? homes : '/home'}/${user}`;
}

/** Removes `.` and `..`. After a link, `..` leads to the parent of the link's target, so links are followed first. */
function collapse(path: string, place: Place, follow: (path: string) => string): string {
  if (!/\/\.{0,2}(?:\/|$)|\/proc\//.test(path)) return withOneSpelling(path);
  const root = ROOT.exec(path)?.[0] ?? '';
  let current = root.endsWith(':') ? `${root}/` : root;
  let endsInName = false;
  for (const segment of path.slice(root.length).split('/')) {
    if (segment === '' || segment === '.') continue;
    if (segment === '..') current = parentOf(follow(current));
    else current += endsInName || !current.endsWith('/') ? `/${segment}` : segment;
    const link = ['root', 'cwd', '..'].includes(segment) ? PROCESS_LINK.exec(current)?.[1] : undefined;
    if (link) current = link === 'root' ? '/' : place.cwd;
    // This flag saves calling `endsWith`, which would copy the growing string at every segment.
    endsInName = segment !== '..' && !link;
  }
  return withOneSpelling(current);
}

function parentOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf('/'), ROOT.exec(path)?.[0].length ?? 0));
}

function withOneSpelling(path: string): string {
  if (path[1] !== ':') return path.replace(MAC_ALIAS, '');
  return `${path.charAt(0).toUpperCase()}:${path.slice(2) || '/'}`;
}
