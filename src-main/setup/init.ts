import { listOf } from '../agents/json.ts';
import { findOurHooks, type HookWiring, type Surroundings } from '../agents/wiring.ts';
import { WIRINGS } from '../agents/wirings.ts';
import { Draft } from './draft.ts';
import { hookCommand, isInstalled, type SetupHost, surroundingsOf, wiringsNamed } from './host.ts';
import { type Plan, planEach } from './plan.ts';
import { addProxy } from './proxy-setting.ts';

export interface InitChoices {
  /** By default, every installed agent. */
  agents?: readonly string[];
  proxy?: boolean;
}

function addHooks(hooks: HookWiring, agentId: string, command: string, at: Surroundings, draft: Draft): void {
  const file = hooks.file(at);
  const present = findOurHooks(at.read(file), agentId);
  for (const old of present) {
    if (old.command !== command) draft.setHook({ file, keys: [...old.keys, 'command'], value: command });
  }
  for (const event of hooks.events) {
    if (present.some((hook) => hook.event === event)) continue;
    // Last in the list, because Codex knows the user's trusted hooks by their place.
    const keys = ['hooks', event, listOf(at.read(file, 'hooks', event)).length];
    draft.setHook({ file, keys, value: hooks.entry(command, event) });
  }
  for (const setting of hooks.enable?.(at, findOurHooks(at.read(file), agentId)) ?? []) draft.set(setting);
}

/** What connecting would change, for each agent. It writes nothing. */
export function planInit(host: SetupHost, { agents = [], proxy = false }: InitChoices = {}): Plan[] {
  const wirings = agents.length > 0 ? wiringsNamed(agents) : WIRINGS.filter((wiring) => isInstalled(wiring, host));
  return planEach(host, wirings, (wiring, textOf, ledger) => {
    const { id, name, hooks } = wiring;
    const draft = new Draft(textOf);
    const at = surroundingsOf(host, draft.textOf);
    const notes = proxy ? addProxy(host, wiring, at, draft, ledger) : [];
    if (hooks) {
      addHooks(hooks, id, hookCommand(host, id), at, draft);
      notes.push(...hooks.notes);
    } else if (!proxy) {
      notes.push(
        `${name} has no hooks. To watch it, start it with "ember-agent run -- ${id}", ` +
          `or connect it for good with "ember-agent init ${id} --proxy".`,
      );
    }
    return {
      writes: draft.writes(),
      steps: [...ledger.filter(({ agent }) => agent === id), ...draft.steps(id)],
      notes,
    };
  });
}
