import { isInside } from './paths.ts';
import type { Place } from './place.ts';

const WINDOWS_PATH = /^(?:[A-Za-z]:[\\/]|\\\\)/;
const USUAL_HOME = /^(?:\/home\/[^/]+|\/Users\/[^/]+|\/root|[A-Za-z]:\/Users\/[^/]+)(?=\/|$)/;

const withSlashes = (path: string): string => (WINDOWS_PATH.test(path) ? path.replaceAll('\\', '/') : path);

/** Guesses the home folder from the workspace: clients seldom name it, and a transcript may be from another machine. */
export function homeOf(workspace: string | null, monitorHome: string): string {
  const home = withSlashes(monitorHome);
  if (workspace === null || isInside(withSlashes(workspace), home)) return home;
  return USUAL_HOME.exec(withSlashes(workspace))?.[0] ?? home;
}

export function placeOf(
  session: { home: string; workspace: string | null },
  cwd: string | undefined,
  followLinks: Place['followLinks'],
): Place {
  const workspace = session.workspace && withSlashes(session.workspace);
  return {
    platform: WINDOWS_PATH.test(session.workspace ?? session.home) ? 'windows' : 'posix',
    home: withSlashes(session.home),
    workspace,
    // A placeholder keeps a relative path from being taken for one in the home folder.
    cwd: withSlashes(cwd ?? workspace ?? '/unknown-directory'),
    followLinks,
    family: {},
  };
}
