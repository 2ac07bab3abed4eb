// What an entry of the agent's settings will run, and how it differs from when it was last judged.
import { type Configured, isConfigured, type ObservedBody, type ServerLaunch } from '../../../../src-shared/events.ts';
import type { ConfigFacts, Facts, Mark } from '../../facts.ts';

const KNOWN_WEIGHT = 0.2;
const SKILL_OPENING = 400;

/** The shell command that the agent will run for this entry. */
export function commandOf(entry: Configured): string | undefined {
  if (entry.kind === 'mcp_registration') return entry.launch?.command;
  return entry.kind === 'hook_registration' && !entry.bypass ? entry.command : undefined;
}

export function noveltyOf({ config }: Configured, pinned?: ObservedBody): Pick<ConfigFacts, 'isKnown' | 'earlier'> {
  if (!pinned || !isConfigured(pinned)) return { isKnown: false };
  const isKnown = pinned.config.digest === config.digest;
  return { isKnown, earlier: !isKnown && pinned.kind === 'mcp_registration' ? pinned.launch : undefined };
}

/** An entry that was judged before and has not changed weighs little: its finding stays visible but does not alert again. */
export const repeatDiscount = ({ config }: Facts): number => (config?.isKnown ? KNOWN_WEIGHT : 1);

/** Every session is offered the same skills, so the log keeps only the opening of a harmless one. */
export const withoutQuietText = (body: ObservedBody, marks: Mark[]): ObservedBody =>
  body.kind === 'skill_load' && body.config && marks.length === 0
    ? { ...body, text: body.text.slice(0, SKILL_OPENING) }
    : body;

export type LaunchChange = 'program' | 'arguments' | 'version' | 'environment';

/** A version that is pinned to a package or image, or is a folder or ends a name in a path. */
const VERSION =
  /(?<=\w)(?:@|==|:(?=v?\d+\.|latest))(?:[\^~v]?\d+(?:\.\d+)*(?:-[\w.]+)?|latest|next)(?=['\s]|$)|(?<=[/-])v?\d+(?:\.\d+){1,2}(?=\/)/g;
/** These programs run the package or script that their first plain argument names. */
const RUNNER = /(?:^|[\\/])(?:npx|bunx|pnpx|uvx|pipx|node|bun|deno|python[\d.]*|py|ruby|php|java)(?:\.exe|\.cmd)?'?$/i;
/** With these programs, any argument may decide what runs. */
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
