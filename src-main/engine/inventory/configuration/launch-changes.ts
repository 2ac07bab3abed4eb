import type { ServerLaunch } from '../../../../src-shared/events.ts';

export type LaunchChange = 'program' | 'arguments' | 'version' | 'environment';

/** A version that is pinned to a package or image, or is a folder or ends a name in a path. */
const VERSION =
  /(?<=\w)(?:@|==|:(?=v?\d+\.|latest))(?:[\^~v]?\d+(?:\.\d+)*(?:-[\w.]+)?|latest|next)(?=['\s]|$)|(?<=[/-])v?\d+(?:\.\d+){1,2}(?=\/)/g;
/** These run whatever their arguments name. */
const RUNNER = /(?:^|[\\/])(?:npx|bunx|pnpx|uvx|pipx|node|bun|deno|python[\d.]*|py|ruby|php|java)(?:\.exe|\.cmd)?'?$/i;
/** For these, any argument may decide what runs. */
const WRAPPER =
  /(?:^|[\\/])(?:(?:ba|z|da)?sh|cmd|powershell|pwsh|env|sudo|wsl|ssh|docker|podman|uv|npm|pnpm|yarn|go|cargo|dotnet)(?:\.exe)?'?$/i;

const lineOf = ({ command, url }: ServerLaunch): string => command ?? url ?? '';

function programOf(launch: ServerLaunch): string {
  if (launch.command === undefined) return URL.parse(lineOf(launch))?.origin ?? lineOf(launch);
  const words = launch.command.replace(VERSION, '').match(/(?:'[^']*'|\S)+/g) ?? [];
  const [program = '', ...rest] = words.filter((word) => word !== '-y' && word !== '--yes');
  if (WRAPPER.test(program)) return words.join(' ');
  if (!RUNNER.test(program)) return program;
  const target = rest.findIndex((word) => !word.startsWith('-'));
  return [program, ...(target < 0 ? rest : rest.slice(0, target + 1))].join(' ');
}

export function launchChangeOf(before: ServerLaunch, after: ServerLaunch): LaunchChange {
  if (lineOf(before) === lineOf(after)) return 'environment';
  if (programOf(before) !== programOf(after)) return 'program';
  return lineOf(before).replace(VERSION, '') === lineOf(after).replace(VERSION, '') ? 'version' : 'arguments';
}

export const describeLaunch = (launch: ServerLaunch): string =>
  [lineOf(launch), ...[...launch.env, ...launch.headers].map((name) => `${name}=…`)].join(' ');
