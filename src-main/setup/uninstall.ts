import { applyPatch } from 'diff';
import { listOf } from '../agents/json.ts';
import { findOurHooks, type Keys } from '../agents/wiring.ts';
import { MCP_CLIENTS } from '../agents/registry.ts';
import { configFileOf } from '../settings/config-file.ts';
import { editSettings, isSame, parseSettings } from './formats.ts';
import { type SetupHost, surroundingsOf, wiringsNamed } from './host.ts';
import type { FileChange } from './ledger.ts';
import { unwrapServers } from './mcp-servers.ts';
import { type Plan, planEach } from './plan.ts';
import { isPluginFile, removePlugin } from './plugin-file.ts';
import { isEmpty, valueAt } from './values.ts';

/** Takes our values out one by one. A value that the user has changed since is theirs. */
function withoutOurValues(file: string, saved: string, agentId: string, newestFirst: FileChange[]): string {
  let text = saved;
  const read = (keys: Keys): unknown => valueAt(parseSettings(file, text), keys);
  for (const { keys } of findOurHooks(read([]), agentId).toReversed()) {
    const isAloneInGroup = keys.length > 3 && listOf(read(keys.slice(0, -1))).length === 1;
    text = editSettings(file, text, isAloneInGroup ? keys.slice(0, -2) : keys, undefined);
  }
  for (const { values, newContainers } of newestFirst) {
    for (const { keys, value, previous } of values) {
      if (!isSame(read(keys), value)) continue;
      const isAloneInNew = (parent: Keys): boolean =>
        isSame(parent, keys.slice(0, -1)) && Object.keys(read(parent) ?? {}).length === 1;
      text = editSettings(file, text, newContainers.find(isAloneInNew) ?? keys, previous);
    }
    for (const keys of newContainers.toReversed()) {
      if (isEmpty(read(keys))) text = editSettings(file, text, keys, undefined);
    }
  }
  return text;
}

/** Puts the old lines back, which also restores their layout. Undefined if they no longer fit. */
function withOldLines(file: string, saved: string, newestFirst: FileChange[], expected: string): string | undefined {
  let text: string | false = saved;
  for (const { undo } of newestFirst) {
    if (text !== false) text = applyPatch(text, undo, { autoConvertLineEndings: false });
  }
  try {
    return text !== false && isSame(parseSettings(file, text), parseSettings(file, expected)) ? text : undefined;
  } catch {
    return undefined;
  }
}

function restored(file: string, saved: string, agentId: string, steps: FileChange[]): string | null {
  const newestFirst = steps.toReversed();
  const stripped = withoutOurValues(file, saved, agentId, newestFirst);
  const text = withOldLines(file, saved, newestFirst, stripped) ?? stripped;
  return steps.some(({ isNewFile }) => isNewFile) && /^[\s{}]*$/.test(text) ? null : text;
}

/** What disconnecting would change, for each agent that is connected. It needs no monitor and writes nothing. */
export function planUninstall(host: SetupHost, agents: readonly string[] = []): Plan[] {
  const wirings = agents.length > 0 ? wiringsNamed(agents) : MCP_CLIENTS.toReversed();
  const connected = new Set<string>();
  const plans = planEach(host, wirings, (wiring, textOf, ledger) => {
    const { id, hooks, plugin } = wiring;
    const steps = ledger.filter(({ agent }) => agent === id);
    const files = new Set(steps.flatMap(({ file }) => (isPluginFile(file) ? [] : file)).toReversed());
    const at = surroundingsOf(host, textOf);
    const notes: string[] = [];
    if (hooks && textOf(hooks.file(at))?.includes('ember-agent')) {
      files.add(hooks.file(at));
      notes.push(...(hooks.partingNotes?.(at, findOurHooks(at.read(hooks.file(at)), id)) ?? []));
    }
    const unwrapped = unwrapServers(host, wiring, textOf, []);
    const unplugged = plugin ? removePlugin(host, plugin, steps, textOf) : [];
    if (steps.length + files.size + unwrapped.length + unplugged.length > 0) connected.add(id);

    // Another agent that goes through the same gateway takes over its upstream, and the duty to remove it.
    const providers = steps.flatMap(({ values }) => values.flatMap(({ provider }) => provider ?? []));
    const heir = ledger.find(
      ({ agent, values }) => agent !== id && values.some(({ provider }) => provider && providers.includes(provider)),
    );
    const configFile = configFileOf(host.dataDir);
    const isLeft = heir !== undefined && files.delete(configFile);
    const left = isLeft ? steps.filter(({ file }) => file === configFile) : [];
    if (isLeft) notes.push(`The upstream in ${configFile} stays, because ${heir.agent} uses it.`);

    const writes = [...files].map((file) => {
      const before = textOf(file);
      const own = steps.filter((step) => step.file === file);
      const text = unwrapped.find((write) => write.file === file)?.after ?? before;
      return { file, before, after: text === null ? null : restored(file, text, id, own) };
    });
    return {
      writes: [...writes, ...unwrapped.filter(({ file }) => !files.has(file)), ...unplugged],
      steps: left.map((step) => ({ ...step, agent: heir?.agent ?? id })),
      notes,
    };
  });
  return plans.filter(({ view }) => view.error !== undefined || connected.has(view.agent));
}
