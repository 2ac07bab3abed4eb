import type { RunHooks } from '../launcher.ts';
import { isObject, stringOf } from '../json.ts';
import { statusDuring } from '../wiring.ts';
import { wiring } from './wiring.ts';

/** Codex's name for the place of a hook that is given on its command line. */
const FLAGS_FILE = '/<session-flags>/config.toml';

/** A value on one line, as `-c` takes it. */
function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(',')}]`;
  if (!isObject(value)) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([key, inner]) => `${JSON.stringify(key)}=${inlineToml(inner)}`)
    .join(',')}}`;
}

/** The overrides that add and trust Ember's hooks. Those that `init` installed rest for this run, or both would fire. */
export function hookOverrides({ at, added, installed }: RunHooks): string[] {
  const { hooks } = wiring;
  if (!hooks?.enable) return [];
  const first = added.map((hook) => ({
    ...hook,
    keys: ['hooks', hook.event, 0, 'hooks', 0],
    statusMessage: statusDuring(hook.event),
  }));
  const state = [
    ...hooks.enable(at, installed).map(({ keys: [, , place] }) => [place, { enabled: false }]),
    ...hooks
      .enable(at, first)
      .map(({ keys: [, , place], value }) => [
        stringOf(place)?.replace(hooks.file(at), FLAGS_FILE),
        { enabled: true, trusted_hash: value },
      ]),
  ];
  return [
    'features.hooks=true',
    ...added.map(({ event, command }) => `hooks.${event}=${inlineToml([hooks.entry(command, event)])}`),
    `hooks.state=${inlineToml(Object.fromEntries(state))}`,
  ];
}
